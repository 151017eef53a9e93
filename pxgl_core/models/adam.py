"""Adam through torch's function. Its class imports torch's compiler, which takes a second."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam


class Adam:
    def __init__(self, parameters: Iterable[Tensor], rate: float, beta2: float = 0.999) -> None:
        self.rate, self.beta2 = rate, beta2
        self.states = [
            (p, torch.zeros_like(p), torch.zeros_like(p), torch.zeros((), device=p.device))
            for p in parameters
        ]

    @torch.no_grad()
    def step(self) -> None:
        """Move the parameters that have a gradient, and clear it."""
        moved = (state for state in self.states if state[0].grad is not None)
        parameters, means, squares, steps = map(list, zip(*moved, strict=True))
        adam(
            parameters,
            [parameter.grad for parameter in parameters],
            means,
            squares,
            [],
            steps,
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=self.beta2,
            lr=self.rate,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )
        for parameter in parameters:
            parameter.grad = None
