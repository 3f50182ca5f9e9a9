"""Values over time, for the reports."""

import math
from dataclasses import dataclass

from cali_nav.geometry.arrays import Floats


@dataclass(frozen=True)
class Chart:
    title: str
    top: float
    points: str
    """SVG points, in a box of 1000 by 100."""


def chart(title: str, samples: Floats, duration: float) -> Chart:
    """`samples` are rows of a time and a value."""
    highest = max(samples[:, 1].max(initial=0), 1e-3)
    unit = 10 ** math.floor(math.log10(highest))
    top = unit * math.ceil(highest / unit)
    points = (0, 100) + samples * (1000 / max(duration, 1e-3), -100 / top)
    return Chart(title, top, " ".join(f"{x:.1f},{y:.1f}" for x, y in points))
