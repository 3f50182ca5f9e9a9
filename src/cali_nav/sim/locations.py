"""The forests in which training pictures are taken."""

from dataclasses import dataclass

from numpy.random import Generator

from cali_nav.geometry.lens import Lens
from cali_nav.sim.forest import as_track, generate_forest, with_bystanders, with_stockades
from cali_nav.sim.scene import Scene, Season
from cali_nav.sim.scenery.dressing import Dressing, Photographs, random_dressing

FIRST_SEED = 2**31
"""Above every seed that `cali mission` takes, so that no mission's forest was trained on."""


@dataclass(frozen=True)
class Location:
    scene: Scene
    dressing: Dressing
    lens: Lens


def choose_location(
    index: int, season: Season, rng: Generator, photographs: Photographs, varied: bool
) -> Location:
    """Of the `varied` ones, two in five look like a mission's forest, and the rest like others."""
    scene = generate_forest(FIRST_SEED + int(rng.integers(2**31)), season)
    dressing = Dressing()
    if index % 5 == 4:
        scene = with_stockades(scene, rng)
    if varied and index % 5 in (1, 3):
        scene = as_track(scene, rng)
    if varied and index % 5 in (1, 2, 3):
        dressing = random_dressing(rng, season, photographs)
    if index % 2:
        scene = with_bystanders(scene, rng).changed({"relief": rng.uniform(0, 0.08)})
    return Location(scene, dressing, Lens.ideal(400, 300, rng.uniform(0.9, 1.75)))
