"""Renders a labelled data set."""

from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from cali_nav.datasets.folder import write_classes
from cali_nav.errors import InputError
from cali_nav.perception.classes import CLASSES
from cali_nav.progress import progress_bar
from cali_nav.sim.gazebo.studio import open_studio
from cali_nav.sim.kinds import KINDS, classes_of
from cali_nav.sim.locations import choose_location
from cali_nav.sim.scene import SEASONS, Season
from cali_nav.sim.scenery.dressing import Photographs
from cali_nav.sim.viewpoints import choose_viewpoints, drive_along_trail


@dataclass(frozen=True)
class Shoot:
    forests: int
    views: int
    seed: int
    seasons: tuple[Season, ...] = SEASONS
    varied: bool = True
    photographs: Photographs = field(default_factory=dict)
    drive: bool = False
    by_kind: bool = False


def render(shoot: Shoot, out: Path) -> None:
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty. Choose a new folder.")
    for part in ("images", "labels"):
        (out / part).mkdir(parents=True)
    write_classes(out, tuple(KINDS) if shoot.by_kind else CLASSES)
    rng = np.random.default_rng(shoot.seed)
    with progress_bar("Rendering", shoot.forests * shoot.views) as show:
        for forest, season in zip(range(shoot.forests), cycle(shoot.seasons)):
            place = choose_location(forest, season, rng, shoot.photographs, shoot.varied)
            views = (
                drive_along_trail(place.scene, shoot.views)
                if shoot.drive
                else choose_viewpoints(place.scene, rng, shoot.views)
            )
            with open_studio(place.scene, place.lens, place.dressing) as studio:
                for index, view in enumerate(views):
                    picture, kinds = studio.photograph(view)
                    labels = kinds if shoot.by_kind else classes_of(kinds)
                    stem = f"{season}_{forest:03}_{index:03}"
                    # Labels first: an interrupted run then leaves a set that opens.
                    Image.fromarray(labels).save(out / "labels" / f"{stem}.png")
                    Image.fromarray(picture).save(out / "images" / f"{stem}.jpg", quality=95)
                    show(forest * shoot.views + index + 1, stem)
