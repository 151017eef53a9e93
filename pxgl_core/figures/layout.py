"""Where a graph's nodes go on the page, and which of them to show when there are too many."""

from collections import deque
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

STRESS_STEPS = 60
FAN = 12  # neighbours taken from a node in one visit, so that one hub does not fill the picture


def place(size: int, edges: np.ndarray) -> np.ndarray:
    """Positions `[size, 2]` whose distances follow those in the graph, the long side across."""
    return _place(size, np.asarray(edges, np.int64).tobytes())


@lru_cache(maxsize=512)
def _place(size: int, edge_bytes: bytes) -> np.ndarray:
    if size < 2:
        return np.zeros((size, 2))
    lengths = _adjacency(size, np.frombuffer(edge_bytes, np.int64).reshape(-1, 2))
    degrees = np.diff(lengths.indptr)
    # Edges at a hub are longer, which makes room for its neighbours.
    busiest = np.maximum(np.repeat(degrees, degrees), degrees[lengths.indices])
    lengths.data = np.sqrt(np.maximum(busiest / 3, 1))
    distances = shortest_path(lengths)
    apart = np.isinf(distances)
    distances[apart] = 0.6 * distances[~apart].max() + 1.5
    centring = np.eye(size) - 1 / size
    values, vectors = np.linalg.eigh(-0.5 * centring @ distances**2 @ centring)
    # Classical scaling puts twins on one spot; the jitter lets stress majorisation part them.
    points = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    points += np.random.default_rng(0).normal(scale=0.1, size=points.shape)
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / size)
    for _ in range(STRESS_STEPS):
        spots = points[:, 0] + 1j * points[:, 1]
        pull = weights * distances / np.abs(spots[:, None] - spots).clip(1e-6)
        points = inverse @ (pull.sum(axis=1)[:, None] * points - pull @ points)
    return points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]


def excerpt(size: int, edges: np.ndarray, focus: Iterable[int], most: int) -> np.ndarray:
    """At most `most` nodes, ascending: `focus`, then what lies around it, best joined first."""
    if size <= most:
        return np.arange(size)
    adjacency = _adjacency(size, edges)
    degrees = np.diff(adjacency.indptr)
    shown = dict.fromkeys(list(focus)[: most // 2] or [int(degrees.argmax())])
    queue = deque(shown)
    while len(shown) < most:
        if not queue:  # the focus lies in a small piece
            queue.append(next(int(n) for n in np.argsort(-degrees) if n not in shown))
            shown[queue[0]] = None
            continue
        node = queue.popleft()
        around = adjacency.indices[slice(*adjacency.indptr[node : node + 2])]
        new = [n for n in around[np.argsort(-degrees[around])].tolist() if n not in shown]
        taken = new[: min(FAN, most - len(shown))]
        shown |= dict.fromkeys(taken)
        queue += taken + [node] * (len(new) > len(taken))
    return np.sort(list(shown))


def _adjacency(size: int, edges: np.ndarray) -> sparse.csr_array:
    both = np.vstack([edges, edges[:, ::-1]]).astype(np.int32)
    return sparse.csr_array((np.ones(len(both)), (both[:, 0], both[:, 1])), (size, size))
