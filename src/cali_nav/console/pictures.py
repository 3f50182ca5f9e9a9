"""The camera's view and the ground memory, as pictures for the page."""

import base64
import io
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal

import numpy as np
from PIL import Image

from cali_nav.console.lookout import Lookout
from cali_nav.console.state import places_of
from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.nodes import topics
from cali_nav.nodes.class_table import ClassTable
from cali_nav.nodes.messages import MARKER_COLOURS, from_image
from cali_nav.perception.classes import colours_for

Layer = Literal["labels", "entropy", "cost"]
Colour = tuple[int, int, int, int]
Legend = list[tuple[str, Colour]]

LAYER_PATIENCE = 0.06
"""How long (s) a frame waits for its layer and its arcs, before it is shown without."""
_TOPICS = {"labels": topics.LABELS, "entropy": topics.ENTROPY, "cost": topics.COST_IMAGE}
_BLOCKED, _UNKNOWN = 254, 255
_DOUBT: Legend = [
    ("sure", (40, 10, 90, 0)),
    ("", (190, 40, 130, 170)),
    ("unsure", (255, 235, 90, 235)),
]
_COSTS: Legend = [
    ("free", (40, 190, 120, 30)),
    ("", (250, 210, 60, 140)),
    ("costly", (250, 110, 30, 200)),
]
_BEYOND_COSTS: Legend = [("blocked", (150, 20, 50, 190)), ("unknown", (125, 130, 140, 220))]
_GROUND: Legend = [
    ("trail", (150, 126, 84, 255)),
    ("grass", (78, 122, 62, 255)),
    ("", (54, 88, 50, 255)),
    ("costly", (40, 62, 42, 255)),
]
_BEYOND_GROUND: Legend = [("blocked", (255, 85, 70, 255)), ("unseen", (0, 0, 0, 0))]


@dataclass(frozen=True)
class View:
    heard_at: float
    age: float
    frame: str
    layer: str | None
    """Like the frame, a picture file in base 64."""
    legend: Legend
    arcs: dict[str, list[list[float]]]
    """Ends of segments, in the layer's pixels."""


@dataclass(frozen=True)
class Ground:
    heard_at: float
    picture: str
    """Its rows run along x, from the corner at `origin`."""
    origin: tuple[float, float]
    cell: float
    legend: Legend


def view_after(lookout: Lookout, layer: Layer, after: float) -> View | None:
    """The newest frame, if it came after the one that the page has, and is ready."""
    frame, layers = lookout.latest(topics.PREVIEW), lookout.recent(_TOPICS[layer])
    markers, table = lookout.recent(topics.IMAGE_MARKERS), lookout.latest(topics.CLASSES)
    if frame is None or frame.at <= after:
        return None
    stamp = frame.message.header.stamp
    image = next((m for m, _ in layers if m.header.stamp == stamp), None)
    arcs = next((m for m, _ in markers if m.header.stamp == stamp), None)
    if frame.age < LAYER_PATIENCE and not (image and arcs):
        return None
    classes = ClassTable.from_message(table.message).classes if table else ()
    painted, legend = _painted(layer, image, classes) if image else (None, [])
    ends = _by_colour(arcs) if arcs else {}
    return View(frame.at, frame.age, _text(frame.message.data), painted, legend, ends)


def ground_after(lookout: Lookout, after: float) -> Ground | None:
    heard = lookout.latest(topics.GROUND_MAP)
    if heard is None or heard.at <= after:
        return None
    info = heard.message.info
    cells = np.frombuffer(heard.message.data, np.int8).reshape(info.height, info.width)
    picture = _scaled(np.where(cells < 0, np.nan, cells / 100), _GROUND, _BEYOND_GROUND)
    origin = info.origin.position.x, info.origin.position.y
    return Ground(heard.at, picture, origin, info.resolution, _GROUND + _BEYOND_GROUND)


def _by_colour(marker: Any) -> dict[str, list[list[float]]]:
    runs = groupby(zip(marker.outline_colors, marker.points, strict=False), key=itemgetter(0))
    return {
        name: places_of([point for _, point in run], 1)
        for colour, run in runs
        for name, known in MARKER_COLOURS.items()
        if colour == known
    }


def _painted(layer: Layer, image: Any, classes: tuple[str, ...]) -> tuple[str, Legend]:
    if layer == "cost":
        return _scaled(from_image(image, "32FC1"), _COSTS, _BEYOND_COSTS), _COSTS + _BEYOND_COSTS
    if layer == "entropy":
        return _png(from_image(image, "mono8"), _blend(_DOUBT, 256)), _DOUBT
    legend = [(name, (*rgb, 110)) for name, rgb in zip(classes, colours_for(classes), strict=True)]
    return _png(from_image(image, "mono8"), np.array([colour for _, colour in legend])), legend


def _scaled(costs: Floats, scale: Legend, beyond: Legend) -> str:
    """`beyond` gives the colours of 1 and of NaN."""
    indices = np.fmin(costs * _BLOCKED, _UNKNOWN).astype(np.uint8)
    return _png(indices, np.vstack([_blend(scale, _BLOCKED), *(colour for _, colour in beyond)]))


def _blend(legend: Legend, count: int) -> Floats:
    places, stops = np.linspace(0, len(legend) - 1, count), range(len(legend))
    channels = zip(*(colour for _, colour in legend), strict=True)
    return np.column_stack([np.interp(places, stops, channel) for channel in channels])


def _png(indices: Pixels, palette: Floats) -> str:
    picture, file = Image.fromarray(indices), io.BytesIO()
    picture.putpalette(palette.astype(np.uint8).tobytes().ljust(4 * 256, b"\0"), "RGBA")
    picture.save(file, "PNG", compress_level=1)
    return _text(file.getvalue())


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()
