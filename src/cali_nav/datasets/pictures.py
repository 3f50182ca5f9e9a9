"""Image files."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Indices, Pixels, Size
from cali_nav.perception.classes import Colour

SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm"}
MAX_PIXELS = 64_000_000


class InMemory(BytesIO):
    """A picture file that is not on disk, with what errors are to call it."""

    def __init__(self, content: bytes, title: str) -> None:
        super().__init__(content)
        self._title = title

    def __str__(self) -> str:
        return self._title


File = Path | str | InMemory


def is_litter(path: Path) -> bool:
    return path.name.startswith(".") or path.name == "__MACOSX"


def lies_in_litter(relative: Path) -> bool:
    """Whether it, or any folder on the way to it, is litter."""
    return any(is_litter(Path(part)) for part in relative.parts)


def pictures_in(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [p for p in paths if p.suffix.lower() in SUFFIXES and not is_litter(p) and p.is_file()]


def pictures_under(folder: Path) -> list[Path]:
    """Those in its subfolders too, at any depth, but for those that hold labels or overlays."""
    children = sorted(folder.iterdir()) if folder.is_dir() else []
    folders = [p for p in children if p.is_dir() and not p.is_symlink() and not is_litter(p)]
    folders = [child for child in folders if child.name not in ("labels", "overlays")]
    return pictures_in(folder) + [picture for child in folders for picture in pictures_under(child)]


def read_rgb(path: File, allow_grey: bool = True, enough: Size | None = None) -> Pixels:
    """A photograph the way up that a viewer shows it.

    A JPEG may be decoded at a fraction of its size, which is faster, if that is still `enough`.
    """
    with _opened(path) as image:
        if image.mode.startswith(("I", "F")) or (image.mode == "L" and not allow_grey):
            raise InputError(f"{path} is grey or a depth image. It must be in colour.")
        image.draft(None, enough)
        ImageOps.exif_transpose(image, in_place=True)
        return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def jpeg_of(rgb: Pixels, quality: int) -> bytes:
    file = BytesIO()
    Image.fromarray(rgb).save(file, "JPEG", quality=quality)
    return file.getvalue()


def read_ids(path: Path) -> Pixels:
    """Class ids from a palette, grey, 16-bit or grey-as-RGB picture."""
    with _opened(path) as image:
        ids = np.asarray(image)
        if image.mode in ("RGB", "RGBA") and (ids[..., :3] != ids[..., :1]).any():
            raise InputError(f"{path} holds colours. Labels must hold class ids as grey values.")
    return ids[..., 0] if ids.ndim == 3 else ids


def read_colours(path: File) -> Indices:
    """Each pixel's colour, packed into one number."""
    with _opened(path) as image:
        return np.asarray(image.convert("RGBX")).view(">u4")[..., 0] >> 8


def packed(colour: Colour) -> int:
    return int.from_bytes(bytes(colour))


def unpacked(value: int) -> Colour:
    red, green, blue = value.to_bytes(3)
    return red, green, blue


def size_of(path: File) -> tuple[int, int]:
    with _opened(path) as image:
        return image.size


def note_of(path: Path, key: str) -> str | None:
    """Text that a PNG carries."""
    with _opened(path) as image:
        return image.info.get(key)


def palette_of(path: Path) -> dict[int, tuple[int, ...]]:
    with _opened(path) as image:
        return dict(enumerate(map(tuple, np.reshape(image.getpalette() or [], (-1, 3)).tolist())))


@contextmanager
def _opened(path: File) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(f"{path} has more than the limit of {MAX_PIXELS:,} pixels.")
            yield image
    except Image.UnidentifiedImageError:
        raise InputError(f"{path} is not a picture in any known format.") from None
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} cannot be read as a picture: {error}") from None
