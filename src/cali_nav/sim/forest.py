"""Seeded forests: a winding trail with obstacles on it, among trees."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.polyline import distance_to_line, distance_to_segments, points_along
from cali_nav.sim.scene import SEASONS, Scene, Season, Trail

TRAIL_LENGTH = 36.0
TRAIL_OVERRUN = 5.0
"""The trail goes on (m) past start and goal, as a real one would."""
FOREST_DEPTH = 7.0
PASSAGE = 0.9
"""The gap (m) left round each obstacle on the trail, so that every forest can be crossed."""
PER_SQUARE_METRE = {"trunks": 0.22, "bushes": 0.09, "rocks": 0.04, "logs": 0.02, "water": 0.006}


def generate_forest(seed: int, season: Season | None = None, length: float = TRAIL_LENGTH) -> Scene:
    """The layout depends on `seed` alone. Without a season, the seed chooses that too."""
    rng = np.random.default_rng(seed)
    line = _winding_line(rng, length + 2 * TRAIL_OVERRUN)
    start, ahead, goal = points_along(line, TRAIL_OVERRUN + np.array([0, 0.5, length]))
    line, ahead, goal = line - start, ahead - start, goal - start
    planting = _Planting(rng, line, width=rng.uniform(1.3, 1.9), clearings=[np.zeros(2), goal])
    planting.obstruct_trail(TRAIL_OVERRUN + 3, TRAIL_OVERRUN + length - 2)
    planting.fill_forest()
    return Scene.model_validate(
        {
            "start": (0, 0, round(float(np.arctan2(ahead[1], ahead[0])), 3)),
            "goals": [goal.round(2).tolist()],
            "time_limit": round(30 + 7 * length),
            "reference_length": length,
            "season": season or SEASONS[seed % len(SEASONS)],
            "seed": seed,
            "trails": [Trail(width=round(planting.width, 2), points=line.round(2).tolist())],
            **planting.items,
        }
    )


def with_stockades(scene: Scene, rng: np.random.Generator) -> Scene:
    """Adds rows of touching trunks, as in a fence or an obstacle course."""
    trunks = list(scene.trunks)
    for root in rng.uniform(*scene.bounds(), (45, 2)):
        radius, heading = rng.uniform(0.05, 0.11), rng.uniform(0, np.pi)
        step = 2 * radius * np.array([np.cos(heading), np.sin(heading)])
        row = root + step * np.arange(rng.integers(2, 22))[:, None]
        trunks += [(x, y, radius) for x, y in row]
    return scene.changed({"trunks": trunks})


def with_bystanders(scene: Scene, rng: np.random.Generator) -> Scene:
    """Adds people who stand about near the trail."""
    line = np.array(scene.trails[0].points)
    places = line[rng.integers(len(line), size=10)] + rng.normal(0, 1.2, (10, 2))
    return scene.changed({"people": [(x, y, x, y, 0) for x, y in places]})


def as_track(scene: Scene, rng: np.random.Generator) -> Scene:
    """A wider trail that is kept clear, through woods or open country, with scrub on its verges."""
    line, width = np.array(scene.trails[0].points), rng.uniform(1.6, 4)
    wooded = rng.uniform(0.05, 1)

    def beside(items: tuple[tuple[float, ...], ...], share: float = 1) -> list[tuple[float, ...]]:
        gaps = distance_to_line(np.reshape([item[:2] for item in items], (-1, 2)), line) - width / 2
        return list(compress(items, (gaps > 0.4) & (rng.random(len(items)) < share)))

    places = line[rng.integers(len(line), size=260)] + rng.normal(0, 2.6, (260, 2))
    scrub = tuple((x, y, rng.uniform(0.4, 0.9), rng.uniform(0.4, 1.6)) for x, y in places)
    return scene.changed(
        {
            "trails": [Trail(width=width, points=scene.trails[0].points)],
            "trunks": beside(scene.trunks, wooded),
            "bushes": beside(scene.bushes) + beside(scrub, rng.random()),
            "logs": beside(scene.logs),
        }
    )


def _winding_line(rng: np.random.Generator, length: float) -> Floats:
    step = 0.5
    along = np.arange(0, length + step, step)
    heading = sum(
        rng.uniform(*swing) * np.sin(2 * np.pi * (along / rng.uniform(*period) + rng.random()))
        for swing, period in [((0.5, 0.7), (16, 24)), ((0.1, 0.22), (7, 11))]
    )
    return np.cumsum(step * np.column_stack([np.cos(heading), np.sin(heading)]), axis=0)


@dataclass(frozen=True)
class Item:
    """Something on the ground, as a segment with a radius."""

    kind: str
    ends: Floats
    sizes: list[float]
    """The radius, and the height where the kind has one."""

    @property
    def row(self) -> list[float]:
        """As a scene lists it."""
        place = self.ends.ravel() if self.kind == "logs" else self.ends[0]
        return np.round([*place, *self.sizes], 3).tolist()

    def gaps_to(self, starts: Floats, ends: Floats) -> Floats:
        spine = np.linspace(self.ends[0], self.ends[1], 7)
        return distance_to_segments(spine, starts, ends).min(axis=0) - self.sizes[0]


def random_item(
    rng: np.random.Generator, kind: str, centre: Floats, heading: float, wildness: float
) -> Item:
    """Things grow up to twice as large as `wildness` goes from 0 to 1."""
    size = rng.random()
    growth = 1 + wildness * size
    sizes = {
        "trunks": [(0.045 + 0.15 * size**2) * growth],
        "bushes": [(0.22 + 0.2 * size) * growth, rng.uniform(0.35, 0.6) * growth],
        "rocks": [(0.12 + 0.14 * size) * growth, rng.uniform(0.11, 0.24) * growth],
        "logs": [0.08 + 0.05 * size * growth],
        "water": [(0.25 + 0.2 * size) * growth],
    }[kind]
    half_length = rng.uniform(0.6, 0.85) * growth if kind == "logs" else 0
    reach = half_length * np.array([np.cos(heading), np.sin(heading)])
    return Item(kind, np.array([centre - reach, centre + reach]), sizes)


class _Planting:
    """Places items one at a time, keeping them apart."""

    def __init__(
        self, rng: np.random.Generator, line: Floats, width: float, clearings: list[Floats]
    ) -> None:
        self.rng, self.line, self.width = rng, line, width
        self.items: dict[str, list[list[float]]] = {kind: [] for kind in PER_SQUARE_METRE}
        self._taken = np.array([[*centre, *centre, 1.2] for centre in clearings])

    def obstruct_trail(self, first: float, last: float) -> None:
        kinds = self.rng.permutation(list(PER_SQUARE_METRE))
        for index, along in enumerate(np.arange(first, last, 3.6)):
            here, on = points_along(self.line, along + self.rng.uniform(0, 0.7) + np.array([0, 1]))
            across = np.arctan2(on[1] - here[1], on[0] - here[0]) + self.rng.choice([-1, 1]) * 1.57
            kind = str(kinds[index % len(kinds)])
            # A log reaches in from the verge; anything else lies near the middle.
            offset = self.rng.uniform(0.7, 1.0) if kind == "logs" else self.rng.uniform(0, 0.35)
            centre = here + offset * np.array([np.cos(across), np.sin(across)])
            heading = across + self.rng.uniform(-0.4, 0.4)
            self._add(random_item(self.rng, kind, centre, heading, wildness=0), keep_clear=PASSAGE)

    def fill_forest(self) -> None:
        reach = np.array([2, FOREST_DEPTH])
        low, high = self.line.min(0) - reach, self.line.max(0) + reach
        for kind, density in PER_SQUARE_METRE.items():
            for centre in self.rng.uniform(low, high, (int(density * np.prod(high - low)), 2)):
                item = random_item(self.rng, kind, centre, self.rng.uniform(0, np.pi), wildness=1)
                from_trail = item.gaps_to(self.line[:-1], self.line[1:]).min() - self.width / 2
                gaps = item.gaps_to(self._taken[:, :2], self._taken[:, 2:4]) - self._taken[:, 4]
                if 0.1 < from_trail < FOREST_DEPTH and gaps.min() > 0:
                    self._add(item, keep_clear=0.1)

    def _add(self, item: Item, keep_clear: float) -> None:
        self.items[item.kind].append(item.row)
        self._taken = np.vstack([self._taken, [*item.ends.ravel(), item.sizes[0] + keep_clear]])
