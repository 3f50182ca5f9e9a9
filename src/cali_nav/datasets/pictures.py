"""Image files."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels

SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm"}
MAX_PIXELS = 64_000_000


def is_litter(path: Path) -> bool:
    return path.name.startswith(".") or path.name == "__MACOSX"


def pictures_in(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [p for p in paths if p.suffix.lower() in SUFFIXES and not is_litter(p) and p.is_file()]


def read_rgb(path: Path | BytesIO, allow_grey: bool = True) -> Pixels:
    """A photograph the way up that a viewer shows it."""
    with _opened(path) as image:
        if image.mode.startswith(("I", "F")) or (image.mode == "L" and not allow_grey):
            raise InputError(f"{_name(path)} is grey or a depth image. It must be in colour.")
        ImageOps.exif_transpose(image, in_place=True)
        return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def read_ids(path: Path) -> Pixels:
    """Class ids from a palette, grey, 16-bit or grey-as-RGB picture."""
    with _opened(path) as image:
        ids = np.asarray(image)
        if image.mode in ("RGB", "RGBA") and (ids[..., :3] != ids[..., :1]).any():
            raise InputError(f"{path} holds colours. Labels must hold class ids as grey values.")
    return ids[..., 0] if ids.ndim == 3 else ids


@contextmanager
def _opened(path: Path | BytesIO) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(f"{_name(path)} has more than the limit of {MAX_PIXELS:,} pixels.")
            yield image
    except Image.UnidentifiedImageError:
        raise InputError(f"{_name(path)} is not a picture in any known format.") from None
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{_name(path)} cannot be read as a picture: {error}") from None


def _name(path: Path | BytesIO) -> str:
    return str(path) if isinstance(path, Path) else "A compressed frame"
