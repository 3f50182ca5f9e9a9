"""Cheapest paths over a grid of costs."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cali_nav.geometry.arrays import Floats, Indices

# With knight's moves a path in any direction is within 3% of straight; with eight moves, 8%.
_MOVES = np.array(
    [(i, j) for i in range(-2, 3) for j in range(-2, 3) if np.gcd(i, j) == 1], np.int32
)


def cheapest_path(costs: Floats, start: tuple[int, int], remaining: Floats) -> Indices | None:
    """The cells (N, 2) from `start` that minimise the path's cost plus `remaining` at its end.

    Costs are for a step of one cell, and infinite where impassable. A wall must be two cells
    thick. `remaining` is infinite where a path may not end.
    """
    targets, firsts, lengths = _moves(costs.shape)
    weights = costs.astype(np.float64).ravel()[targets]
    weights *= lengths
    graph = csr_array((weights, targets, firsts), (costs.size, costs.size))
    source = np.ravel_multi_index(start, costs.shape)
    spent, previous = dijkstra(graph, indices=source, return_predecessors=True)
    totals = spent + remaining.ravel()
    cells = [int(totals.argmin())]
    if not np.isfinite(totals[cells[0]]):
        return None
    while cells[-1] != source:
        cells.append(previous[cells[-1]])
    return np.column_stack(np.unravel_index(cells[::-1], costs.shape))


@lru_cache(maxsize=2)
def _moves(shape: tuple[int, int]) -> tuple[Indices, Indices, Floats]:
    """Every move from every cell, as the parts of a sparse matrix."""
    xs, ys = (
        np.arange(side, dtype=np.int32)[:, None] + _MOVES[:, axis]
        for axis, side in enumerate(shape)
    )
    inside = ((xs >= 0) & (xs < shape[0]))[:, None] & ((ys >= 0) & (ys < shape[1]))
    targets = (xs[:, None] * shape[1] + ys)[inside]
    firsts = np.concatenate([[0], inside.sum(axis=2).cumsum()]).astype(np.int32)
    return (
        targets,
        firsts,
        np.broadcast_to(np.hypot(*_MOVES.T), inside.shape)[inside],
    )
