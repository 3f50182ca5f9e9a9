"""Reads labels from a zip, or its unpacked folder, in CVAT's format "Segmentation mask 1.1"."""

import difflib
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from cali_nav.datasets.labelled import look_up, resized_labels
from cali_nav.datasets.pictures import (
    InMemory,
    read_colours,
    read_ids,
    read_rgb,
    size_of,
    unpacked,
)
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.classes import IGNORE
from cali_nav.perception.resizing import shrink
from cali_nav.samples.archives import Entry, content_of, open_entries
from cali_nav.samples.cvat_labelmap import BACKGROUND, LABELMAP, Legend, class_of, read_legend
from cali_nav.samples.sample import IMAGE, PREDICTION, Sample, classes_in, encode_ids
from cali_nav.samples.store import Store

SAME_PICTURE = 10
"""Grey levels by which two encodings of one picture may differ."""
FRAYING = 2
"""Pixels by which a border may move without anybody having corrected it."""


@dataclass
class Import:
    """What an archive holds. Nothing has been written yet."""

    labels: dict[str, bytes] = field(default_factory=dict)
    unpainted: list[str] = field(default_factory=list)
    uncorrected: list[str] = field(default_factory=list)
    """Still the model's own prediction, from which it can learn nothing."""
    new_classes: set[str] = field(default_factory=set)


def read_archive(
    path: Path, store: Store, new_classes: Collection[str] = (), keep_uncorrected: bool = False
) -> Import:
    """`new_classes` are meant as such, however like a known one they are spelt."""
    found = Import()
    with open_entries(path) as entries:
        legend = read_legend(_labelmap(path, entries))
        listed = dict.fromkeys(label for labels in legend.values() for label in labels)
        labels = tuple(label for label in listed if label != BACKGROUND)
        if len(labels) > IGNORE:
            raise InputError(f"{path} has more labels than the limit of {IGNORE}.")
        classes = tuple(map(class_of, labels))
        pictures = {e.stem: e for e in entries if Path(str(e)).parent.name == "JPEGImages"}
        for sample, mask in _masks(path, entries, store):
            _refuse_another_picture(sample, pictures.get(mask.stem))
            ids = _ids(mask, sample, legend, labels)
            areas = np.bincount(ids.ravel())[:IGNORE]
            painted = {classes[index] for index in np.flatnonzero(areas)}
            known = classes_in(sample.folder / PREDICTION)
            for name in sorted(painted - {*known, *new_classes}):
                _refuse_a_misspelling(path, name, known)
            found.new_classes |= painted - {*known}
            if not painted:
                found.unpainted.append(sample.name)
            elif not keep_uncorrected and _is_prediction(ids, classes, sample):
                found.uncorrected.append(sample.name)
            else:
                found.labels[sample.name] = _encoded(ids, classes, painted)
    return found


def _labelmap(path: Path, entries: list[Entry]) -> Entry:
    maps = [entry for entry in entries if entry.name.lower() == LABELMAP]
    if len(maps) != 1:
        raise InputError(
            f"{path} must hold one labelmap.txt, but has {len(maps)}. "
            'Export one task from CVAT as "Segmentation mask 1.1".'
        )
    return maps[0]


def _masks(path: Path, entries: list[Entry], store: Store) -> Iterator[tuple[Sample, Entry]]:
    # A Mac's zip spells accents as separate marks.
    names = {unicodedata.normalize("NFC", name): name for name in store.names()}
    masks: dict[str, Entry] = {}
    for entry in entries:
        if "SegmentationClass" in Path(str(entry)).parts and entry.suffix.lower() == ".png":
            if (name := names.get(unicodedata.normalize("NFC", entry.stem))) is None:
                raise InputError(f"{entry} is of no sample in {store.root}. Is it the right store?")
            if masks.setdefault(name, entry) is not entry:
                raise InputError(f"{masks[name]} and {entry} label the same sample. Remove one.")
    if not masks:
        raise InputError(f"{path} has no masks under SegmentationClass/.")
    return ((store.sample(name), mask) for name, mask in masks.items())


def _ids(mask: Entry, sample: Sample, legend: Legend, labels: tuple[str, ...]) -> Pixels:
    def index_of(colour: int) -> int:
        if len(names := legend.get(colour, [])) != 1:
            cause = f"both {' and '.join(names)} have" if names else "labelmap.txt does not list"
            raise InputError(f"{mask} holds the colour {unpacked(colour)}, which {cause}.")
        return IGNORE if names[0] == BACKGROUND else labels.index(names[0])

    file = InMemory(content_of(mask), str(mask))
    if (size := size_of(file)) != (wanted := size_of(sample.folder / IMAGE)):
        raise InputError(
            f"{mask} is {size[0]}×{size[1]}, but its image is {wanted[0]}×{wanted[1]}."
        )
    return look_up(read_colours(file), index_of)


def _refuse_another_picture(sample: Sample, picture: Entry | None) -> None:
    """Names such as frame_0001 recur from store to store."""
    if picture is not None:
        files = InMemory(content_of(picture), str(picture)), sample.folder / IMAGE
        theirs, ours = (shrink(read_rgb(file), (16, 12)).astype(int) for file in files)
        if np.abs(theirs - ours).mean() > SAME_PICTURE:
            raise InputError(
                f"{picture} is not the picture in {sample.folder}. Is it the right store?"
            )


def _refuse_a_misspelling(path: Path, name: str, known: tuple[str, ...]) -> None:
    if near := difflib.get_close_matches(name, known, n=1, cutoff=0.8):
        raise InputError(
            f"{path} has the label '{name}'. If you mean '{near[0]}', rename it. "
            f"If it is a new class, add --new-class '{name}'."
        )


def _is_prediction(ids: Pixels, classes: tuple[str, ...], sample: Sample) -> bool:
    path = sample.folder / PREDICTION
    table = [classes.index(name) if name in classes else -1 for name in classes_in(path)]
    predicted = np.take(table, resized_labels(read_ids(path), (ids.shape[1], ids.shape[0])))
    # CVAT turns masks into polygons unless told not to, which frays their borders.
    square = np.ones((2 * FRAYING + 1,) * 2, np.uint8)
    inside = cv2.morphologyEx(predicted.astype(np.float32), cv2.MORPH_GRADIENT, square) == 0
    return bool((predicted == ids)[inside].all() and (predicted == ids).mean() > 0.9)


def _encoded(ids: Pixels, classes: tuple[str, ...], painted: set[str]) -> bytes:
    """With only the classes that it shows, so that a label nobody used does not become one."""
    own = tuple(sorted(painted))
    return encode_ids(look_up(ids, lambda i: i if i == IGNORE else own.index(classes[i])), own)
