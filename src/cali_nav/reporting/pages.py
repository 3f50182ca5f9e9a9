"""HTML pages that need no other file and no network."""

import base64
import io
from pathlib import Path

import jinja2
from PIL import Image

from cali_nav.geometry.arrays import Pixels

THUMBNAIL_WIDTH = 320


def _embedded(rgb: Pixels) -> str:
    picture, file = Image.fromarray(rgb), io.BytesIO()
    picture.thumbnail((THUMBNAIL_WIDTH, 2 * THUMBNAIL_WIDTH))
    picture.save(file, "JPEG", quality=80)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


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
