import numpy as np
import pytest

import pxgl_core as pxgl
from pxgl_core.data.teaching import TEACHING_SETS, generate_with_truth


@pytest.mark.parametrize("name", [name for name in TEACHING_SETS if TEACHING_SETS[name].plants])
def test_decoys_are_as_large_as_what_they_replace(name):
    for plant in TEACHING_SETS[name].plants:
        sides = ((plant.motif, *plant.filler), plant.decoys)
        sizes = [np.sum([(m.size, len(m.edges) + 1) for m in side], axis=0) for side in sides]
        assert sizes[0].tolist() == sizes[1].tolist()


@pytest.mark.parametrize("pattern", ["cycle:6", "clique:4", "wheel:6", "star:6"])
def test_only_one_class_holds_the_planted_shape(pattern):
    dataset, planted = generate_with_truth(f"planted-{pattern[:-2]}", graphs=100)
    assert pxgl.count(dataset, pattern)[pattern].tolist() == dataset.targets.tolist()
    marked = np.bincount(dataset.graph_of_node, planted)
    assert marked.tolist() == (dataset.targets * int(pattern[-1])).tolist()


def test_noise_redraws_that_share_of_the_classes():
    clean, noisy = (pxgl.generate("planted-star", graphs=1000, noise=noise) for noise in (0, 0.4))
    assert clean.fingerprint == noisy.fingerprint
    assert np.mean(clean.targets != noisy.targets) == pytest.approx(0.2, abs=0.04)
