"""A camera's calibration, from its message or from the file that camera_calibration writes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from cali_nav.declarations import read_yaml, validate, write_yaml
from cali_nav.errors import InputError
from cali_nav.geometry.lens import Lens

_MODELS = ("", "plumb_bob", "rational_polynomial")


class _Matrix(BaseModel):
    data: list[float] = []


class _CameraMatrix(BaseModel):
    data: list[float] = Field(min_length=9, max_length=9)


class _File(BaseModel):
    """The keys that we use. P is left out: frames are projected with K and D."""

    image_width: int
    image_height: int
    camera_matrix: _CameraMatrix
    distortion_model: str | None = None
    distortion_coefficients: _Matrix = _Matrix()


def lens_of_message(info: Any) -> Lens:
    """From rclpy or from a bag: ROS 1 spells the matrices in capitals."""
    k, d = (info.K, info.D) if hasattr(info, "K") else (info.k, info.d)
    try:
        lens = _lens(info.width, info.height, list(k), list(d), info.distortion_model)
        # K is for the whole sensor, of which the frames may be a window.
        if (roi := info.roi).width and roi.height:
            centre = {"cx": lens.cx - roi.x_offset, "cy": lens.cy - roi.y_offset}
            return replace(lens, width=roi.width, height=roi.height, **centre)
        return lens
    except InputError as error:
        raise InputError(
            f"camera_info has {error}. Set calibration_file, or run camera_calibration."
        ) from None


def load_calibration(path: Path) -> Lens:
    content = read_yaml(path)
    if not isinstance(content, Mapping) or "camera_matrix" not in content:
        raise InputError(
            f"{path} is not in the format of ROS's camera_calibration: it has no camera_matrix."
        )
    file = validate(_File, content, path)
    size, model = (file.image_width, file.image_height), file.distortion_model or ""
    try:
        return _lens(*size, file.camera_matrix.data, file.distortion_coefficients.data, model)
    except InputError as error:
        raise InputError(f"{path} has {error}. Run camera_calibration.") from None


def save_calibration(lens: Lens, path: Path) -> None:
    def matrix(rows: int, values: list[float]) -> dict[str, Any]:
        return {"rows": rows, "cols": len(values) // rows, "data": values}

    content = {
        "image_width": lens.width,
        "image_height": lens.height,
        "camera_matrix": matrix(3, lens.matrix.ravel().tolist()),
        "distortion_model": _MODELS[1 + (len(lens.distortion) == 8)],
        "distortion_coefficients": matrix(1, list(lens.distortion or [0.0] * 5)),
    }
    write_yaml(path, content)


def _lens(width: int, height: int, k: list[float], d: list[float], model: str) -> Lens:
    # A fisheye's rays differ from a pinhole's even where its coefficients are all zero.
    if model not in _MODELS and (any(d) or model in ("equidistant", "fisheye")):
        raise InputError(f"the distortion model '{model}', not plumb_bob or rational_polynomial")
    fx, _, cx, _, fy, cy, *_ = map(float, k)
    return Lens(width, height, fx, fy, cx, cy, tuple(map(float, d)) if any(d) else ())
