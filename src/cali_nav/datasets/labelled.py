"""What every data set reader gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cali_nav.datasets.pictures import read_colours, read_ids, read_rgb, unpacked
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Indices, Pixels
from cali_nav.perception.classes import IGNORE


@dataclass(frozen=True)
class Sample:
    image: Path
    labels: Path


@dataclass(frozen=True)
class LabelledSet:
    name: str
    samples: tuple[Sample, ...]
    meanings: Mapping[int, str | None]
    """The class that each value in the label files stands for; None for one to ignore."""
    by_colour: bool = False
    """The values are packed colours, not ids."""
    stretched_labels: bool = False
    """Some label files differ in size from their pictures, yet show the same view."""

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name in self.meanings.values() if name))

    def load(self, sample: Sample, classes: tuple[str, ...]) -> tuple[Pixels, Pixels]:
        """The picture, and its labels as indices into `classes`: classes go by name."""
        image, labels = read_rgb(sample.image), self.labels(sample.labels, classes)
        if image.shape[:2] == labels.shape:
            return image, labels
        if self.stretched_labels:
            return image, resized_labels(labels, (image.shape[1], image.shape[0]))
        raise InputError(
            f"{sample.labels} is {labels.shape[1]}×{labels.shape[0]}, "
            f"but its image is {image.shape[1]}×{image.shape[0]}."
        )

    def labels(self, path: Path, classes: tuple[str, ...]) -> Pixels:
        values = (read_colours if self.by_colour else read_ids)(path)
        return look_up(values, lambda value: self._index(value, classes, path))

    def _index(self, value: int, classes: tuple[str, ...], path: Path) -> int:
        if value in self.meanings or (value == IGNORE and not self.by_colour):
            name = self.meanings.get(value)
            return classes.index(name) if name in classes else IGNORE
        if self.by_colour:
            raise InputError(f"{path} holds the colour {unpacked(value)}, which {self.name} lacks.")
        raise InputError(
            f"{path} holds the id {value}, but {self.name} has only the ids "
            f"{', '.join(map(str, sorted(self.meanings)))}, and {IGNORE} for unlabelled pixels."
        )


def look_up(values: Indices, index_of: Callable[[int], int]) -> Pixels:
    """Asks `index_of` once for each value that occurs."""
    # Labels lie in long runs, so only the first pixel of each run is looked at.
    flat = values.ravel()
    starts = np.flatnonzero(np.concatenate([[True], flat[1:] != flat[:-1]]))
    found, which = np.unique(flat[starts], return_inverse=True)
    table = np.array([index_of(int(value)) for value in found], np.uint8)
    return table[which].repeat(np.diff(starts, append=flat.size)).reshape(values.shape)


def resized_labels(labels: Pixels, size: tuple[int, int]) -> Pixels:
    return cv2.resize(labels, size, interpolation=cv2.INTER_NEAREST_EXACT)
