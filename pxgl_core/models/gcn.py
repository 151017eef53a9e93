"""F_m: a GCN over a batch of small graphs, written as products with fixed sparse matrices."""

from itertools import cycle

import torch
from torch import Tensor, nn

from pxgl_core.models.batch import Batch


def random_matrix(rows: int, columns: int, scale: float, random: torch.Generator) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, columns, generator=random) * scale)


class Gcn(nn.Module):
    """Bias-free GCN layers with mean pooling.

    Plain:     H ← ReLU(Â H W), starting from X; the output is the mean of H.
    Residual:  H ← H + ReLU(Â H W), starting from X E; the output is ReLU(mean(H) U) V.

    With the matrices of several GCNs one below the other, it runs each on its part of a batch.
    """

    def __init__(
        self, features: int, width: int, depth: int, residual: bool, random: torch.Generator
    ) -> None:
        super().__init__()
        self.residual = residual
        self.embedding = random_matrix(features, width, 0.5, random)  # the first W, if plain
        gain = (0.5 if residual else 2.0) / width
        self.layers = nn.ParameterList(
            random_matrix(width, width, gain**0.5, random) for _ in range(depth - (not residual))
        )
        self.readout = nn.ParameterList(
            random_matrix(width, width, width**-0.5, random) for _ in range(2 * residual)
        )

    def states(self, batch: Batch) -> list[Tensor]:
        """The nodes' states `[nodes, width]` before each of `layers`, and after the last."""
        state, rounds = batch.features @ self.embedding, cycle(batch.rounds)
        states = [state if self.residual else torch.relu(next(rounds).adjacency @ state)]
        for matrix, (adjacency, own, parts) in zip(self.layers, rounds, strict=False):
            state = torch.relu_(adjacency @ _times(states[-1], matrix, parts))
            if self.residual:
                state = (own @ states[-1]).add_(state) if own else states[-1] + state
            states.append(state)
        return states

    def forward(self, batch: Batch) -> Tensor:
        pooled = batch.pooling @ self.states(batch)[-1]
        if not self.residual:
            return pooled
        hidden = torch.relu_(_times(pooled, self.readout[0], batch.parts))
        return _times(hidden, self.readout[1], batch.parts)


def _times(rows: Tensor, matrices: Tensor, parts: list[int]) -> Tensor:
    """Each part of the rows times its own square of `matrices`."""
    if len(parts) == 1:
        return rows @ matrices
    return torch.cat(list(map(torch.mm, rows.split_with_sizes(parts), matrices.chunk(len(parts)))))
