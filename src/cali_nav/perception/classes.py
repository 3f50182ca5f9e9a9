"""The classes of the shipped model."""

from collections.abc import Iterable

CLASSES = ("trail", "grass", "vegetation", "obstacle", "water", "sky")
TRAIL, GRASS, VEGETATION, OBSTACLE, WATER, SKY = range(len(CLASSES))
IGNORE = 255
"""The id of pixels without a label."""

Colour = tuple[int, int, int]
_COLOURS: dict[str, Colour] = {
    "trail": (230, 190, 110),
    "grass": (140, 215, 80),
    "vegetation": (20, 105, 60),
    "obstacle": (225, 50, 60),
    "water": (170, 70, 220),
    "sky": (110, 175, 250),
}


def in_usual_order(names: Iterable[str]) -> tuple[str, ...]:
    """Each name once, the shipped classes first."""
    present = dict.fromkeys(names)
    return tuple(name for name in dict.fromkeys([*CLASSES, *present]) if name in present)


def colours_for(classes: tuple[str, ...]) -> tuple[Colour, ...]:
    """The usual colour for each known name, and a distinct one for any other."""
    return tuple(
        _COLOURS.get(name, ((60 + 97 * i) % 256, (200 + 57 * i) % 256, (30 + 151 * i) % 256))
        for i, name in enumerate(classes)
    )
