import sys
import time

import numpy as np

from pxgl_core.explain.projections import separation
from pxgl_core.runs.plots import projections
from tests.kinds import trained


def test_umap_runs_in_a_worker_and_keeps_the_classes_apart():
    run, deadline = trained("gnn"), time.monotonic() + 300
    spaces = run.embeddings()
    assert projections(run, method="umap") == {}
    while len(ready := projections(run, method="umap")) < len(spaces.names):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    assert "umap" not in sys.modules
    assert ready["g"].method == "umap"
    assert separation(ready["g"].coordinates, run.dataset.targets) > 0.8
    for name, plane in ready.items():
        assert len(np.unique(plane.coordinates, axis=0)) <= len(np.unique(spaces[name], axis=0))
