"""The one way in: a name, a path or Python objects become a `Dataset`."""

from pxgl_core.data.catalogue import local_sets
from pxgl_core.data.dataset import Dataset
from pxgl_core.data.opening import open_source
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.targets import choose_target, with_target
from pxgl_core.data.teaching import TEACHING_SETS, generate
from pxgl_core.progress import Progress, silent
from pathlib import Path


def load(
    source,
    *,
    target=None,
    threshold=None,
    options=None,
    unlabelled=False,
    progress: Progress = silent,
) -> Dataset:
    if isinstance(source, Dataset):
        return source
    if source in TEACHING_SETS:
        return generate(source)
    opened = open_source(
        local_sets().get(str(source).lower(), Path(source)),
        options or ImportOptions(target=target, threshold=threshold),
    )
    column = choose_target(opened, unlabelled)
    dataset, records = opened.read(progress)
    return with_target(dataset, records, opened, column, unlabelled) if column else dataset
