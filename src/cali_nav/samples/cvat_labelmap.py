"""CVAT's labelmap.txt, which gives the colour of each label."""

import re
from collections.abc import Mapping

from cali_nav.datasets.pictures import packed
from cali_nav.errors import InputError
from cali_nav.perception.classes import Colour
from cali_nav.samples.archives import Entry, content_of

LABELMAP = "labelmap.txt"
BACKGROUND = "background"
BACKGROUND_CLASS = "background class"
"""What a model's own class of that name is called in CVAT, where it would mean "not painted"."""
_LINE = re.compile(r"(?P<name>.+?)\s*:\s*(\d{1,3})\s*,\s*(\d{1,3})\s*,\s*(\d{1,3})\s*(:.*)?")

Legend = dict[int, list[str]]
"""The labels that have each packed colour."""


def label_of(class_name: str) -> str:
    return BACKGROUND_CLASS if class_name == BACKGROUND else class_name


def class_of(label: str) -> str:
    return BACKGROUND if label == BACKGROUND_CLASS else label


def labelmap_text(colours: Mapping[str, Colour]) -> str:
    """From the colour of each class."""
    # CVAT refuses a mask that holds an undeclared colour, even black.
    labels = {BACKGROUND: (0, 0, 0)} | {label_of(name): colours[name] for name in colours}
    lines = [f"{label}:{r},{g},{b}::\n" for label, (r, g, b) in labels.items()]
    return "# label:color_rgb:parts:actions\n" + "".join(lines)


def read_legend(labelmap: Entry) -> Legend:
    try:
        lines = [line.strip() for line in content_of(labelmap).decode("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise InputError(f"{labelmap} is not UTF-8 text. Save it as UTF-8.") from None
    lines = [line for line in lines if line and not line.startswith("#")]
    if BACKGROUND + ":::" in lines and all(line.endswith(":::") for line in lines):
        # Datumaro gives no colours for labels that have none, and paints them in Pascal VOC's.
        names = [line.partition(":")[0] for line in lines]
        names.sort(key=lambda name: name != BACKGROUND)
        return {_voc_colour(index): [name.lower()] for index, name in enumerate(names)}
    legend: Legend = {}
    for line in lines:
        parts = _LINE.fullmatch(line)
        if not parts or max(colour := [int(parts[index]) for index in (2, 3, 4)]) > 255:
            raise InputError(f"{labelmap} has the line '{line}'. It must be name:R,G,B::")
        names = legend.setdefault(packed((colour[0], colour[1], colour[2])), [])
        if (name := parts["name"].lower()) not in names:
            names.append(name)
    # CVAT leaves what is not painted black, unless `background` has a colour.
    if not any(BACKGROUND in names for names in legend.values()):
        legend.setdefault(0, []).append(BACKGROUND)
    return legend


def _voc_colour(index: int) -> int:
    """The index's bits are dealt to red, green and blue in turn, from each one's highest down."""
    return sum((index >> bit & 1) << (23 - 8 * (bit % 3) - bit // 3) for bit in range(8))
