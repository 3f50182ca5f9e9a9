"""Camera messages as RGB. They may come from rclpy or from a bag: only their fields are used."""

from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
from rosbags.image.image import ImageError, convert_color, image_to_cvimage, to_cvtype

from cali_nav.datasets.pictures import MAX_PIXELS, InMemory, read_rgb
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels, Size

LOSS_REMEDY = (
    "Large best-effort frames overrun DDS's buffers. Have the driver publish compressed or "
    "reliably, or start it with FASTRTPS_DEFAULT_PROFILES_FILE set to our params/fastdds.xml."
)
_PLANAR = ("nv12", "nv21")


def decode(message: Any, enough: Size | None = None) -> Pixels:
    """An Image or a CompressedImage. It may come out smaller, down to `enough`."""
    if hasattr(message, "encoding"):
        return decode_raw(message)
    return decode_compressed(message, enough)


def decode_raw(image: Any) -> Pixels:
    encoding, width = image.encoding, image.width
    if encoding.startswith("mono") or encoding[:1].isdigit():
        raise InputError(f"The frames are {encoding}: grey, depth or unnamed. Use a colour topic.")
    if width * image.height > MAX_PIXELS:
        raise InputError(f"The frames have more than the limit of {MAX_PIXELS:,} pixels.")
    try:
        depth, _, _, channels = to_cvtype(encoding)
        rows = image.height * 3 // 2 if encoding in _PLANAR else image.height
        row_bytes = width * channels * depth // 8
        if not 0 < row_bytes <= image.step or not 0 < rows * image.step <= len(image.data):
            raise InputError(
                f"A {width}×{image.height} {encoding} frame has a step of {image.step} and "
                f"{len(image.data)} bytes, which do not fit. Check the driver's pixel format."
            )
        # The library ignores `step`, and takes a planar image for one plane.
        padded = np.frombuffer(image.data, np.uint8, rows * image.step).reshape(rows, -1)
        data = np.ascontiguousarray(padded[:, :row_bytes])
        tight: Any = SimpleNamespace(
            height=rows,
            width=width,
            encoding=encoding,
            data=data,
            is_bigendian=image.is_bigendian and depth > 8,
        )
        return convert_color(image_to_cvimage(tight), encoding, "rgb8")
    except (ImageError, cv2.error) as error:
        raise InputError(f"A {encoding} frame cannot be decoded: {error}") from None


def decode_compressed(image: Any, enough: Size | None = None) -> Pixels:
    """The file inside says how it is coded, which is more than `format` reliably does."""
    if "mono" in image.format or "bayer" in image.format or "Depth" in image.format:
        raise InputError(f"The frames are '{image.format}'. Use a colour topic.")
    return read_rgb(InMemory(image.data, "A compressed frame"), allow_grey=False, enough=enough)
