"""Makes a forest look like other places, so that training pictures differ as real ones do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from cali_nav.datasets.pictures import pictures_in, read_rgb
from cali_nav.declarations import unknown_name
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.sim.scene import Season
from cali_nav.sim.scenery.brushes import BLADE, PEBBLE, noise, stamp, to_pixels
from cali_nav.sim.scenery.look import Look
from cali_nav.sim.scenery.materials import MATERIALS
from cali_nav.sim.scenery.textures import SNOW, Painter, for_light_map

Photographs = Mapping[str, list[Path]]
"""Pictures of surfaces, by what they show."""

_USES = {
    "grass": ("floor",),
    "ground": ("floor",),
    "leaf": ("dirt",),
    "snow": ("floor",),
    "dirt": ("dirt",),
    "bark": ("bark", "deadwood"),
    "rock": ("stone", "masonry"),
    "wall": ("masonry",),
    "foliage": ("thicket",),
}
_PHOTOGRAPHED_SHARES = {"masonry": 0.3, "floor": 0.5, "dirt": 0.85}


@dataclass(frozen=True)
class Dressing:
    """The defaults are a mission's forest. Everything keeps its outline in the scene."""

    painters: Mapping[str, Painter] = field(default_factory=dict)
    """In place of these materials' own."""
    rutted: bool = False
    grass_growth: float = 1.0
    horizon_height: float = 8.5
    wall_share: float = 0.0
    """Of the logs, this share stand as walls."""
    weed_share: float = 0.0
    """Of the bushes, this share grow as stands of weeds."""


def read_photographs(folder: Path) -> Photographs:
    """A file's name starts with what it shows, as in `bark_oak.jpg`."""
    found: dict[str, list[Path]] = {}
    for path in pictures_in(folder):
        subject = path.stem.lower().split("_")[0]
        if subject not in _USES:
            raise InputError(f"{path} names an {unknown_name('surface', subject, list(_USES))}")
        read_rgb(path)
        found.setdefault(subject, []).append(path)
    if not found:
        raise InputError(f"{folder} holds no pictures.")
    return found


def random_dressing(rng: Generator, season: Season, photographs: Photographs) -> Dressing:
    choices: dict[str, list[Painter]] = {"dirt": [_gravel, _gravel, _gravel, _gravel, _mulch]}
    for subject, paths in photographs.items():
        for material in _USES[subject]:
            if material != "floor" or (subject == "snow") == (season == "winter"):
                choices.setdefault(material, []).extend(
                    partial(_photographed, path, material in ("floor", "dirt")) for path in paths
                )
    chosen = {
        material: painters[rng.integers(len(painters))]
        for material, painters in choices.items()
        if rng.random() < _PHOTOGRAPHED_SHARES.get(material, 0.7)
    }
    if rutted := bool(rng.random() < 0.65):
        chosen["dirt"] = partial(_with_ruts, chosen.get("dirt", MATERIALS["dirt"].paint))
    return Dressing(
        painters=chosen,
        rutted=rutted,
        grass_growth=1 + 3 * rng.random() ** 1.5,
        horizon_height=rng.uniform(2, 9),
        wall_share=rng.choice([0, 0.6]),
        weed_share=rng.uniform(0, 0.7),
    )


def _photographed(path: Path, on_the_ground: bool, look: Look, rng: Generator) -> Pixels:
    picture = cv2.resize(read_rgb(path), (1024, 1024), interpolation=cv2.INTER_AREA)
    grey = picture.mean(axis=2, keepdims=True, dtype=np.float32)
    shaded = (grey + (picture - grey) * rng.uniform(0.4, 1.1)) * rng.uniform(0.75, 1.2)
    if not on_the_ground:
        return to_pixels(shaded)
    if path.name.lower().startswith("snow"):
        # A camera exposes snow as grey.
        return for_light_map(look, to_pixels(picture * (SNOW / picture.mean(axis=(0, 1)))))
    patches = 1 + 0.12 * noise(rng, (1024, 1024), 260, 1.2)[..., None]
    return for_light_map(look, to_pixels(shaded * patches * 0.8))


def _with_ruts(paint: Painter, look: Look, rng: Generator) -> Pixels:
    """Worn smooth and streaked by wheels."""
    worn = cv2.blur(paint(look, rng), (1, int(40 ** rng.random())))
    streaks = noise(rng, (1024, 1024), 60, 1.5, stretch=30)[..., None]
    return to_pixels(worn * (1 + rng.uniform(0.06, 0.2) * streaks))


def _gravel(look: Look, rng: Generator) -> Pixels:
    """From packed grey dust to loose stones."""
    tone = rng.uniform(70, 150) * (1 + np.array([1, 0.3, -1]) * rng.uniform(0, 0.1))
    canvas = to_pixels(tone * (1 + 0.1 * noise(rng, (1024, 1024), 200, 1.6)[..., None]))
    count = int(1000 * 25 ** rng.random())
    stones = tone * rng.uniform(0.7, 1.35, (count, 1))
    stamp(canvas, rng, PEBBLE, stones, (2, rng.uniform(4, 12)), shadow=0.5)
    return for_light_map(look, canvas)


def _mulch(look: Look, rng: Generator) -> Pixels:
    tone = np.array([125, 95, 72]) * rng.uniform(0.7, 1.1)
    canvas = to_pixels(np.full((1024, 1024, 3), 0.4 * tone))
    chips = tone * rng.uniform(0.5, 1.5, (16000, 1))
    stamp(canvas, rng, BLADE * (1, 3), chips, (6, 24), shadow=0.4)
    return for_light_map(look, canvas)
