"""Names for the kinds of array that signatures mention."""

from typing import Any

from numpy.typing import NDArray

Floats = NDArray[Any]
Indices = NDArray[Any]
Mask = NDArray[Any]
Pixels = NDArray[Any]
"""uint8: RGB of shape (height, width, 3), or one channel of shape (height, width)."""
Size = tuple[int, int]
"""Width and height."""
