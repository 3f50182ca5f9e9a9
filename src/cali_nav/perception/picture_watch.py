"""Notices a camera that is blind, or whose picture stands still."""

import cv2
import numpy as np

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.resizing import shrink

THUMBNAIL = (80, 60)
LEAST_CONTRAST = 12
"""Grey levels between the darkest and the brightest fiftieth of a usable picture."""
CHANGED_LEVELS, CHANGED_SHARE = 8, 0.02


class PictureWatch:
    def __init__(self) -> None:
        self._anchor: Pixels | None = None

    def has_changed(self, rgb: Pixels) -> bool:
        """Whether the view differs, by more than noise, from the last one that did."""
        grey = cv2.cvtColor(shrink(rgb, THUMBNAIL), cv2.COLOR_RGB2GRAY)
        shares = np.bincount(grey.ravel(), minlength=256).cumsum() / grey.size
        dark, bright = np.searchsorted(shares, [0.02, 0.98])
        if bright - dark < LEAST_CONTRAST:
            look = "black" if bright < 40 else "white" if dark > 215 else "blank"
            raise InputError(f"The picture is {look}. Check the lens and the exposure.")
        if self._anchor is not None:
            differing = cv2.absdiff(grey, self._anchor) > CHANGED_LEVELS
            if np.count_nonzero(differing) < CHANGED_SHARE * grey.size:
                return False
        self._anchor = grey
        return True
