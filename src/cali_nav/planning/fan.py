"""The primitives as a person is shown them."""

from dataclasses import dataclass

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.planning.primitives import arc_poses
from cali_nav.planning.steering import SHORTEST_ARC, Situation

ARCS_SHOWN = 21
_ALONG = np.linspace(0, 1, 7)


@dataclass(frozen=True)
class Fan:
    """Line segments (N, 2, 2) in the body's frame."""

    open: Floats
    vetoed: Floats
    """From where the body would leave the ground that is known to be free."""
    chosen: Floats


def fan_of(now: Situation, chosen: Floats) -> Fan:
    """`chosen` is the plan's arc."""
    primitives = now.primitives
    shown = np.unique(np.linspace(0, len(primitives.curvatures) - 1, ARCS_SHOWN).round()).astype(
        int
    )
    curvatures, whole = primitives.curvatures[shown], primitives.lengths[shown]
    free = primitives.free_lengths(now.veto.frontier)[shown]
    free[(free < SHORTEST_ARC) | now.veto.facing_a_wall] = 0

    def between(starts: Floats, ends: Floats) -> Floats:
        distances = starts[:, None] + (ends - starts)[:, None] * _ALONG
        return segments_of(arc_poses(curvatures[:, None], distances)[ends > starts])

    path = np.vstack([np.zeros(3), chosen])
    return Fan(between(0 * free, free), between(free, whole), segments_of(path))


def segments_of(lines: Floats) -> Floats:
    """Of lines (..., points, 2 or more)."""
    return np.stack([lines[..., :-1, :2], lines[..., 1:, :2]], axis=-2).reshape(-1, 2, 2)
