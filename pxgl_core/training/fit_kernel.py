"""Fit PXGL-EGK: λ on a sample of the training graphs, then a least-squares SVM or kernel PCA."""

import numpy as np
from scipy import linalg
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from pxgl_core.models.config import Config
from pxgl_core.models.ensemble_kernel import CHUNK_GRAPHS, KernelEncoder, principal_axes
from pxgl_core.models.kernel_weights import centred, descent_weights, evidence_weights
from pxgl_core.models.model import Head, Model, Readout, ensemble
from pxgl_core.models.views import VIEWS, Views, compare, take, views_of, weighted_kernels
from pxgl_core.training.task import Epoch, Fitted, Task

SAMPLE = 1000  # graphs that λ is learned on
DESCENT_SAMPLE = 500  # the same for Eq 4 and Eq 5, which take many more steps
MOST_EXACT = 7000  # past this many graphs the kernel is approximated through landmarks
LANDMARKS = 3000
LEAST_VARIANCE = 0.02  # a nearly constant kernel is not blown up to match the others


def fit_kernel(task: Task) -> Fitted:
    config, count = task.config, len(task.train)
    order = _spread_over_classes(task)
    graphs, cells = task.graphs[order], task.cells
    views = views_of(task.counted, graphs, config, cells)
    views = {key: view.compact() for key, view in views.items()}
    classes = task.classes[order] if config.supervised else None
    sample = min(count, SAMPLE)
    weights, view_weights, kernel = _learn_weights(
        task, take(views, slice(sample)), None if classes is None else classes[:sample]
    )
    if classes is None:
        from pxgl_core.training.clustering import cluster_head

        axes = principal_axes(kernel, config.width)
        encoder = KernelEncoder(config, task.counted, graphs[:sample], view_weights, axes, cells)
        parts = encoder.parts(task.counted, task.train)
        head = cluster_head(ensemble(parts, weights), task.outputs, task.seed)
        return Fitted(Model(encoder, Readout(weights, parts.mean(axis=1), head)), None)

    targets = np.eye(task.outputs or 0)[classes]
    variance = max(float(centred(kernel).diagonal().mean()), 1e-9)
    (signal,), noise = evidence_weights(centred(kernel)[None] / variance, targets[:sample])
    mix = weights[:, None] * view_weights / variance
    solve = _solve_exactly if len(graphs) <= MOST_EXACT else _solve_with_landmarks
    prior = targets[:count].mean(axis=0)
    margins, duals = solve(views, mix, config, targets - prior, count, noise / signal)
    # With imbalanced classes a graph goes to the class that it makes more likely than usual.
    offset = np.zeros_like(prior) if task.imbalanced else prior
    held = (classes[count:], task.graph_weights[order][count:])
    sharpness = _sharpness(margins + offset, prior, *held)
    score = float(np.average((margins + offset).argmax(axis=1) == held[0], weights=held[1]))
    references = graphs[: len(duals)]
    encoder = KernelEncoder(config, task.counted, references, view_weights, duals / variance, cells)
    typical = np.random.default_rng(task.seed).permutation(task.train)[:SAMPLE]
    resting = encoder.parts(task.counted, typical).mean(axis=1)
    head = Head(((sharpness * np.eye(len(prior)), sharpness * (offset + duals.sum(axis=0))),))
    return Fitted(Model(encoder, Readout(weights, resting, head)), score)


def _spread_over_classes(task: Task) -> np.ndarray:
    """The training graphs in random order, then the validation graphs.

    With imbalanced classes they take turns, so that any leading sample holds the rare ones.
    """
    count = len(task.train)
    order = np.random.default_rng(task.seed).permutation(count)
    if task.imbalanced:
        turn = np.empty(count, int)
        for label in np.unique(task.classes):
            members = task.classes[order] == label
            turn[members] = np.arange(members.sum())
        order = order[np.argsort(turn, kind="stable")]
    return np.concatenate([order, np.arange(count, len(task.graphs))])


def _learn_weights(
    task: Task, views: Views, classes: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """λ, the mix of views inside each K_m, and K(λ) among the sampled graphs."""
    config, present = task.config, task.present()
    keys = [key for key, view in views.items() if len(view.keys) and present[key[0]]]
    pattern_of, kinds = np.array(keys).T
    kernels = np.stack([compare(views[key], views[key], config) for key in keys])
    variances = np.einsum("kii->k", kernels) / kernels.shape[1] - kernels.mean(axis=(1, 2))
    scales = 1 / np.maximum(variances, LEAST_VARIANCE) if config.standardise else np.ones(len(keys))
    kernels *= scales.astype(kernels.dtype)[:, None, None]

    def per_pattern(shares: np.ndarray) -> np.ndarray:
        return np.bincount(pattern_of, shares, len(present)) / shares.sum(dtype=float)

    def report(loss: float, shares: np.ndarray) -> None:
        task.on_epoch(Epoch(loss, None, per_pattern(shares).tolist()))

    even = 1 / np.bincount(pattern_of)[pattern_of]
    if config.objective == "uniform":
        shares = even
    elif config.objective != "default" or classes is None:
        views_in = (np.unique(pattern_of)[:, None] == pattern_of) * even
        few = slice(DESCENT_SAMPLE)
        shares = views_in.T @ descent_weights(
            np.tensordot(views_in, kernels[:, few, few], axes=1),
            classes[few] if classes is not None and config.objective == "contrastive" else None,
            config.mu,
            config.epochs,
            lambda loss, weights: report(loss, weights @ views_in),
        )
    else:
        for kernel in kernels:
            kernel[:] = centred(kernel)
        unit = np.ones(len(keys)) if config.standardise else np.maximum(variances, 1e-9)
        alike = kernels if config.standardise else kernels / unit[:, None, None]
        targets = np.eye(task.outputs or 0)[classes]
        shares = evidence_weights(alike, targets, lambda e, w: report(e, w / unit))[0] / unit
    shares = shares / shares.sum()
    weights, view_weights = per_pattern(shares), np.zeros((len(present), len(VIEWS)))
    view_weights[pattern_of, kinds] = scales * shares / weights[pattern_of]
    return weights, view_weights, np.tensordot(shares.astype(kernels.dtype), kernels, axes=1)


def _mixed(views: Views, references: Views, mix: np.ndarray, config: Config) -> np.ndarray:
    """K(λ) plus one, which stands for the intercept."""
    kernels = (kernel for _, kernel in weighted_kernels(views, references, mix, config))
    total = next(kernels) + 1
    for kernel in kernels:
        total += kernel
    return total


def _solve_exactly(
    views: Views, mix: np.ndarray, config: Config, targets: np.ndarray, count: int, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    """Validation margins from the first `count` graphs, and dual coefficients from all."""
    kernel = _mixed(views, views, mix, config).astype(np.float64)
    kernel.flat[:: len(kernel) + 1] += ridge
    # The factor's leading block is the training graphs' own, so one factorisation serves both.
    factor = linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    forward = linalg.solve_triangular(factor, targets, lower=True, check_finite=False)
    duals = linalg.solve_triangular(factor, forward, lower=True, trans="T", check_finite=False)
    return factor[count:, :count] @ forward[:count], duals


def _solve_with_landmarks(
    views: Views, mix: np.ndarray, config: Config, targets: np.ndarray, count: int, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    """The same through Nyström's approximation, in memory that does not grow with the graphs."""
    landmarks = take(views, slice(min(LANDMARKS, count)))
    normal = ridge * _mixed(landmarks, landmarks, mix, config).astype(np.float64)
    moment = np.zeros((len(normal), targets.shape[1]))

    def blocks(start: int, stop: int) -> list[slice]:
        return [slice(i, min(i + CHUNK_GRAPHS, stop)) for i in range(start, stop, CHUNK_GRAPHS)]

    def absorb(rows: slice) -> np.ndarray:
        block = _mixed(take(views, rows), landmarks, mix, config).astype(np.float64)
        normal[:] += block.T @ block
        moment[:] += block.T @ targets[rows]
        return block

    def solve() -> np.ndarray:
        jitter = 1e-8 * normal.diagonal().mean() * np.eye(len(normal))  # duplicates are singular
        return linalg.cho_solve(linalg.cho_factor(normal + jitter), moment)

    for rows in blocks(0, count):
        absorb(rows)
    duals = solve()
    margins = np.vstack([absorb(rows) @ duals for rows in blocks(count, len(targets))])
    return margins, solve()


def _sharpness(
    margins: np.ndarray, prior: np.ndarray, classes: np.ndarray, weights: np.ndarray
) -> float:
    """The factor that turns margins into logits, fitted on validation data.

    A margin estimates a probability, which suggests a factor; a few graphs cannot move it far.
    """
    guess = np.log(1.5 * np.sqrt(len(prior) - 1) / max(prior @ (1 - prior), 1e-3))

    def loss(log_factor: float) -> float:
        fits = log_softmax(np.exp(log_factor) * margins, axis=1)[np.arange(len(classes)), classes]
        return float(-weights @ fits + (log_factor - guess) ** 2)

    return float(np.exp(minimize_scalar(loss, bounds=(guess - 5, guess + 3), method="bounded").x))
