"""HTML pages that need no other file and no network."""

import base64
from pathlib import Path

import jinja2
import numpy as np
from PIL import Image

from cali_nav.datasets.pictures import jpeg_of
from cali_nav.geometry.arrays import Pixels

THUMBNAIL_WIDTH = 320


def _embedded(rgb: Pixels) -> str:
    picture = Image.fromarray(rgb)
    picture.thumbnail((THUMBNAIL_WIDTH, 2 * THUMBNAIL_WIDTH))
    jpeg = jpeg_of(np.asarray(picture), quality=80)
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["embedded"] = _embedded


def write_page(template: str, path: Path, **values: object) -> None:
    """Written as it is made, so that `values` may stream more pictures than memory holds."""
    page = _TEMPLATES.get_template(f"{template}.html.jinja").stream(**values)
    page.dump(str(path), encoding="utf-8", errors="replace")
