"""A selection of graphs: made on a plot, and short enough to travel in an address."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from pxgl_core.data.dataset import Dataset
from pxgl_core.explain.colouring import colouring
from pxgl_core.explain.projections import Projection, Spaces
from pxgl_core.training.trained import Trained


def enclosed(
    spaces: Spaces, plane: Projection, xs: Sequence[float], ys: Sequence[float]
) -> np.ndarray:
    """The graphs inside an outline on one plot, by the even-odd rule."""
    (x, y), inside = plane.coordinates.T.astype(float), np.zeros(len(spaces.graphs), bool)
    corners = list(zip(xs, ys, strict=True))
    for (x0, y0), (x1, y1) in pairwise(corners + corners[:1]):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return spaces.graphs[inside]


def encode_selection(graphs: np.ndarray) -> str:
    bits = np.packbits(np.bincount(graphs) > 0).tobytes()
    return urlsafe_b64encode(zlib.compress(bits)).decode().rstrip("=")


def decode_selection(text: str, size: int) -> np.ndarray:
    """The graphs below `size` that the text names; none if it is damaged."""
    try:
        bits = zlib.decompressobj().decompress(urlsafe_b64decode(text + "=="), size // 8 + 1)
    except (ValueError, zlib.error):
        bits = b""
    return np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8))[:size])


def graph_groups(trained: Trained, selection: np.ndarray) -> dict[str, np.ndarray]:
    """Sets of graphs worth leafing through, by name. None is empty."""
    groups = {"All graphs": np.arange(len(trained.dataset)), "The selection": selection}
    if trained.config.supervised:
        groups["Wrong predictions"] = np.flatnonzero(colouring(trained, "Error").values == 1)
    for number, outcome in enumerate(trained.outcomes):
        groups[f"Only “{outcome}”"] = np.flatnonzero(trained.assigned == number)
    return {name: graphs for name, graphs in groups.items() if len(graphs)}


def typical_graph(trained: Trained) -> int:
    """One to show first: of the last class, of middling size, and predicted as surely as any."""
    sizes, last = trained.dataset.node_counts, trained.assigned.max()
    members = trained.assigned == last
    low, high = np.quantile(sizes[members], [0.25, 0.6], method="nearest")
    sure = np.nan_to_num(trained.probabilities[:, last])
    return int(np.argmax((1 + sure) * (members & (low <= sizes) & (sizes <= high))))


def sample_by_class(dataset: Dataset, most: int) -> list[int]:
    """A few graphs, taken from each class in turn and then put in the order of their classes."""
    order = np.random.default_rng(0).permutation(len(dataset))
    turns = pd.Series(order).groupby(dataset.targets[order]).cumcount()
    return sorted(order[turns.argsort(kind="stable")[:most]].tolist(), key=dataset.targets.item)
