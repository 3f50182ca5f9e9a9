"""A camera's height and tilt, from marks on flat ground."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.camera import rays_through
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.mount import CameraMount

WORST_MISS = 0.015
"""As a share of the picture's width."""
LEAST_SPREAD = 1.5
"""How many times as far ahead as the nearest mark the farthest must be."""


@dataclass(frozen=True)
class Mark:
    column: float
    row: float
    ahead: float
    left: float
    """Metres from the body's centre."""


@dataclass(frozen=True)
class MountFit:
    mount: CameraMount
    misses: Floats
    """Pixels between each mark and where the fit puts it."""


def fit_mount(lens: Lens, guess: CameraMount, marks: Sequence[Mark]) -> MountFit:
    """How far ahead the lens is stays as in `guess`."""
    pixels = np.array([(mark.column, mark.row) for mark in marks]).reshape(-1, 2)
    ahead, left = (
        np.array([(mark.ahead - guess.ahead, mark.left) for mark in marks]).reshape(-1, 2).T
    )
    if len(marks) < 3 or ahead.min() <= 0 or ahead.max() < LEAST_SPREAD * ahead.min():
        raise InputError(
            "Give three marks or more, all ahead of the lens, and the farthest at least "
            f"{LEAST_SPREAD:g} times as far as the nearest."
        )
    if not ((pixels >= 0) & (pixels < (lens.width, lens.height))).all():
        raise InputError(f"A mark lies outside the {lens.width}×{lens.height} picture.")
    rays = rays_through(pixels, lens)

    def misses(values: Floats) -> Floats:
        height, tilt = values
        depth = ahead * np.cos(tilt) + height * np.sin(tilt)
        down = height * np.cos(tilt) - ahead * np.sin(tilt)
        return (np.column_stack([-left, down]) / depth[:, None] - rays) * (lens.fx, lens.fy)

    best = least_squares(lambda values: misses(values).ravel(), [guess.height, guess.tilt]).x
    found = np.hypot(*misses(best).T)
    if found.max() > WORST_MISS * lens.width:
        raise InputError(
            f"The marks do not fit one camera over flat ground: mark {found.argmax() + 1} is "
            f"{found.max():.0f} pixels off. Check that distances are in metres from the body's "
            "centre, that left is positive, and that the camera faces straight ahead."
        )
    field_of_view = 2 * np.arctan(lens.width / 2 / lens.fx)
    values = zip(("height", "tilt", "field_of_view"), (*best, field_of_view), strict=True)
    return MountFit(guess.changed({name: round(float(value), 4) for name, value in values}), found)
