"""What every data set reader gives."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cali_nav.datasets.pictures import read_ids, read_rgb
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.classes import IGNORE


@dataclass(frozen=True)
class Sample:
    image: Path
    labels: Path


@dataclass(frozen=True)
class LabelledSet:
    name: str
    samples: tuple[Sample, ...]
    meanings: tuple[str | None, ...]
    """The class that each id in the label files stands for; None for one to ignore."""

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name in self.meanings if name))

    def load(self, sample: Sample, classes: tuple[str, ...]) -> tuple[Pixels, Pixels]:
        """The picture, and its labels as indices into `classes`: classes go by name."""
        image, ids = read_rgb(sample.image), read_ids(sample.labels)
        if image.shape[:2] != ids.shape:
            raise InputError(
                f"{sample.labels} is {ids.shape[1]}×{ids.shape[0]}, "
                f"but its image is {image.shape[1]}×{image.shape[0]}."
            )
        if (stray := ids[(ids >= len(self.meanings)) & (ids != IGNORE)]).size:
            raise InputError(
                f"{sample.labels} holds the id {stray[0]}, but {self.name} has only "
                f"the ids 0 to {len(self.meanings) - 1}, and {IGNORE} for unlabelled pixels."
            )
        table = np.full(256, IGNORE, np.uint8)
        for label, name in enumerate(self.meanings):
            table[label] = classes.index(name) if name in classes else IGNORE
        return image, table.take(ids)
