"""Image files."""

from collections.abc import Iterator
from contextlib import contextmanager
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


def read_rgb(path: Path) -> Pixels:
    """A photograph the way up that a viewer shows it."""
    with _opened(path) as image:
        if image.mode.startswith(("I", "F")):
            raise InputError(f"{path} has one deep channel, like a depth image. It must be colour.")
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
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(f"{path} has more than the limit of {MAX_PIXELS:,} pixels.")
            yield image
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} cannot be read as a picture: {error}") from None
