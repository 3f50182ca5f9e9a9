"""Resizing pictures."""

import cv2

from cali_nav.geometry.arrays import Pixels, Size


def shrink(picture: Pixels, size: Size) -> Pixels:
    """Resizes without aliasing. Halving is fast, where averaging by any other ratio is not."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return picture if picture.shape[1::-1] == size else cv2.resize(picture, size)


def no_wider(picture: Pixels, width: int) -> Pixels:
    """In its own proportions."""
    width = min(width, picture.shape[1])
    return shrink(picture, (width, max(1, width * picture.shape[0] // picture.shape[1])))
