from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from cali_nav.errors import InputError
from cali_nav.perception.decoding import decode_compressed, decode_raw

RGB = np.full((8, 12, 3), (200, 90, 30), np.uint8)


def raw(pixels, encoding, padding=0, **changes):
    rows = np.pad(pixels.reshape(len(pixels), -1), ((0, 0), (0, padding)))
    fields = {"height": 8, "width": 12, "step": rows.shape[1], "is_bigendian": 0}
    return SimpleNamespace(encoding=encoding, data=rows.tobytes(), **fields | changes)


def encoded(encoding):
    if encoding.startswith("bayer"):
        tile = np.array([RGB[0, 0, "rgb".index(colour)] for colour in encoding[6:10]])
        return np.tile(tile.reshape(2, 2), (4, 6))
    if encoding == "nv12":
        planes = cv2.cvtColor(RGB, cv2.COLOR_RGB2YUV_I420)
        return np.vstack([planes[:8], planes[8:].reshape(2, -1).T.reshape(4, 12)])
    codes = {
        "bgr8": "BGR",
        "rgba8": "RGBA",
        "bgra8": "BGRA",
        "yuv422": "YUV_UYVY",
        "yuv422_yuy2": "YUV_YUY2",
    }
    return (
        RGB
        if encoding == "rgb8"
        else cv2.cvtColor(RGB, getattr(cv2, f"COLOR_RGB2{codes[encoding]}"))
    )


@pytest.mark.parametrize("padding", [0, 1])
@pytest.mark.parametrize(
    "encoding",
    ["rgb8", "bgr8", "rgba8", "bgra8", "yuv422", "yuv422_yuy2", "nv12"]
    + [f"bayer_{order}8" for order in ("rggb", "bggr", "gbrg", "grbg")],
)
def test_every_colour_encoding_gives_the_same_picture(encoding, padding):
    assert decode_raw(raw(encoded(encoding), encoding, padding)) == pytest.approx(
        RGB.astype(int), abs=3
    )


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (raw(RGB, "rgb8", step=24), "step of 24"),
        (raw(RGB[:5], "rgb8"), "do not fit"),
        (raw(RGB[..., 0], "mono8"), "grey"),
        (raw(RGB[..., :2], "16UC1"), "depth"),
        (raw(RGB, "plaid"), "plaid"),
    ],
)
def test_a_frame_that_cannot_be_used_is_refused_with_the_cause(frame, cause):
    with pytest.raises(InputError, match=cause):
        decode_raw(frame)


@pytest.mark.parametrize("label", ["rgb8; jpeg compressed bgr8", "jpeg", "png", ""])
def test_red_stays_red_and_a_cut_off_file_is_refused(label):
    data = cv2.imencode(".png" if label == "png" else ".jpg", RGB[..., ::-1])[1].tobytes()
    assert decode_compressed(SimpleNamespace(format=label, data=data)) == pytest.approx(
        RGB.astype(int), abs=3
    )
    with pytest.raises(InputError):
        decode_compressed(SimpleNamespace(format=label, data=data[: len(data) // 2]))
