"""Seeded thickets: dense forest without a trail, with dead ends, to try a planner."""

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.pose import Pose
from cali_nav.sim.forest import PER_SQUARE_METRE, random_item
from cali_nav.sim.scene import SEASONS, Scene, Season
from cali_nav.sim.shortest import shortest_length

LENGTH, BREADTH = 14.0, 11.0
PASSAGE = 0.8
"""A thicket is drawn again until a gap this wide (m) leads to the goal."""
DEAD_END_SHARE = 1 / 4


def generate_thicket(seed: int, season: Season | None = None) -> Scene:
    rng = np.random.default_rng(seed)
    while True:
        scene = Scene.model_validate(
            {
                "start": (0, 0, round(rng.uniform(-0.5, 0.5), 3)),
                "goals": [(LENGTH, 0)],
                "season": season or SEASONS[seed % len(SEASONS)],
                "seed": seed,
                **_scatter(rng),
            }
        )
        if shortest_length(scene, PASSAGE):
            return scene


def _scatter(rng: np.random.Generator) -> dict[str, list[list[float]]]:
    items: dict[str, list[list[float]]] = {kind: [] for kind in PER_SQUARE_METRE}
    clearings = np.array([[0, 0], [LENGTH, 0]])
    for kind, density in PER_SQUARE_METRE.items():
        count = rng.poisson(density * (LENGTH + 4) * BREADTH)
        for centre in rng.uniform((-2, -BREADTH / 2), (LENGTH + 2, BREADTH / 2), (count, 2)):
            item = random_item(rng, kind, centre, rng.uniform(0, np.pi), wildness=0.6)
            if item.gaps_to(clearings, clearings).min() > 1.1:
                items[kind].append(item.row)
    if rng.random() < DEAD_END_SHARE:
        items["logs"] += _dead_end(rng).round(3).tolist()
    return items


def _dead_end(rng: np.random.Generator) -> Floats:
    """Three logs in a U that opens towards the start."""
    end = Pose(rng.uniform(5, LENGTH - 3), rng.uniform(-0.6, 0.6), rng.uniform(-0.3, 0.3))
    depth, half = rng.uniform(1.2, 2.5), rng.uniform(0.7, 1.2)
    corners = end.to_world(np.array([[-depth, -half], [0, -half], [0, half], [-depth, half]]))
    return np.column_stack([corners[:-1], corners[1:], rng.uniform(0.09, 0.15, 3)])
