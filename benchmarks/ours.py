"""PXGL's side of the comparisons. Nothing here reads the census cache."""

from functools import cache

import numpy as np

from pxgl_core.data.dataset import Dataset
from pxgl_core.data.teaching import generate
from pxgl_core.models.config import Config, configure
from pxgl_core.models.views import compare, views_of
from pxgl_core.patterns.counted import Counted, count_patterns
from pxgl_core.training.fold import Fold
from pxgl_core.training.parallel import fit_folds
from pxgl_core.training.plan import Plan, make_plan
from pxgl_core.training.splits import Split
from pxgl_core.training.trained import Trained


def census(dataset: Dataset, config: Config) -> Counted:
    return count_patterns(dataset, config.patterns, budget=config.budget, cache=False)


def splits_of(dataset: Dataset, fits: int = 1) -> tuple[Split, ...]:
    return make_plan(dataset, configure(repeats=fits)).splits


def census_and_fit(dataset: Dataset, config: Config, split: Split) -> Trained:
    """One fold as a run makes it: with its controls and its test predictions."""
    plan, folds = Plan(dataset, config, (split,), np.arange(len(dataset))), dict[int, Fold]()
    fit_folds(plan, census(dataset, config), [0], folds.__setitem__)
    return Trained(dataset, config, (folds[0],), plan.groups)


def kernel_matrices(dataset: Dataset, config: Config) -> None:
    """The census, then every view of every pattern between all pairs of graphs."""
    views = views_of(census(dataset, config), np.arange(len(dataset)), config, None)
    for view in views.values():
        if len(view.keys):
            compare(view, view, config)


@cache
def warm_up() -> None:
    """Load the compiled code and the libraries, which no timing is meant to include."""
    dataset = generate("planted-cycle", graphs=40)
    for method in ("gnn", "egk"):
        census_and_fit(dataset, configure(method=method, epochs=2), *splits_of(dataset))
