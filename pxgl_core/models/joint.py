"""`Branch.vectors` of many branches in one pass over a few tensors, which is how they train."""

import copy
from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from pxgl_core.models.batch import merged
from pxgl_core.models.config import Config
from pxgl_core.models.inputs import PatternInput
from pxgl_core.models.network import GCN_GAIN, Branch
from pxgl_core.models.sparse import Sparse


class Joint(nn.Module):
    """Its parameters are copies of the branches', stacked."""

    def __init__(
        self, branches: Sequence[Branch], inputs: Sequence[PatternInput], config: Config
    ) -> None:
        super().__init__()
        tables = [table for branch in branches for table in (branch.own, branch.cell_vectors)]
        self.table = nn.Parameter(torch.cat([*tables]).detach())
        self.origins = [tables]  # per parameter
        gcns = [branch.gcn for branch, given in zip(branches, inputs, strict=True) if given.batch]
        batches = [given.batch for given in inputs if given.batch]
        self.gcn = copy.deepcopy(gcns[0]) if gcns else None
        if self.gcn:
            self.batch = merged(batches, config.depth, config.device)
            for stacked, *own in zip(*(gcn.parameters() for gcn in (self.gcn, *gcns)), strict=True):
                stacked.data = torch.cat(own).detach()
                self.origins.append(own)
        self.picks = Sparse(_picks(branches, inputs, len(self.table)), config.device)

    def forward(self) -> Tensor:
        """Branch after branch: `[subgraphs and cells, width]`."""
        sources = torch.cat([self.table, self.gcn(self.batch)]) if self.gcn else self.table
        return self.picks @ sources

    @torch.no_grad()
    def hand_back(self) -> None:
        """Copy what was learned into the branches."""
        for stacked, parameters in zip(self.parameters(), self.origins, strict=True):
            learned = stacked.split([len(parameter) for parameter in parameters])
            for parameter, rows in zip(parameters, learned, strict=True):
                parameter.copy_(rows)


def _picks(
    branches: Sequence[Branch], inputs: Sequence[PatternInput], table_rows: int
) -> sparse.csr_array:
    """How each vector is made from rows of the table and, after those, of the GCNs' output."""
    entries, vector, table_row, output_row = [], 0, 0, table_rows
    for branch, given in zip(branches, inputs, strict=True):
        subgraphs, cells = np.arange(len(given.slots)), np.arange(len(branch.cell_vectors))
        if given.batch:
            gains = np.full(len(subgraphs), GCN_GAIN if branch.looks_up else 1.0)
            entries.append((gains, vector + subgraphs, output_row + subgraphs))
            output_row += len(subgraphs)
        if branch.looks_up:
            slots = table_row + np.concatenate([given.slots, len(branch.own) + cells])
            entries.append((np.ones(len(slots)), vector + np.arange(len(slots)), slots))
        vector += len(subgraphs) + len(cells)
        table_row += len(branch.own) + len(cells)
    values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    return sparse.csr_array((values, (rows, columns)), (vector, output_row))
