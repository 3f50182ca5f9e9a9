"""Reads labels from a zip, or its unpacked folder, in CVAT's format "Segmentation mask 1.1"."""

import difflib
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from cali_nav.datasets.labelled import look_up, resized_labels
from cali_nav.datasets.pictures import (
    InMemory,
    is_litter,
    packed,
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
from cali_nav.samples.cvat_export import BACKGROUND, BACKGROUND_CLASS
from cali_nav.samples.sample import IMAGE, PREDICTION, Sample, classes_in, encode_ids
from cali_nav.samples.store import Store

MAX_FILE_BYTES = 200_000_000
SAME_PICTURE = 10
"""Grey levels by which two encodings of one picture may differ."""
_LINE = re.compile(r"(?P<name>.+?)\s*:\s*(\d{1,3})\s*,\s*(\d{1,3})\s*,\s*(\d{1,3})\s*(:.*)?")

Entry = Path | zipfile.Path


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
    with _opened(path) as entries:
        legend = _legend(_labelmap(path, entries))
        classes = tuple(
            dict.fromkeys(n for names in legend.values() for n in names if n != BACKGROUND)
        )
        if len(classes) > IGNORE:
            raise InputError(f"{path} has more labels than the limit of {IGNORE}.")
        labels, classes = (
            classes,
            tuple(BACKGROUND if n == BACKGROUND_CLASS else n for n in classes),
        )
        pictures = {
            entry.stem: entry for entry in entries if Path(str(entry)).parent.name == "JPEGImages"
        }
        for sample, mask in _masks(path, entries, store):
            _refuse_another_picture(sample, pictures.get(mask.stem))
            ids = _ids(mask, sample, legend, labels)
            painted = {
                classes[index] for index in np.flatnonzero(np.bincount(ids.ravel())[:IGNORE])
            }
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


@contextmanager
def _opened(path: Path) -> Iterator[list[Entry]]:
    def real(name: str | Path) -> bool:
        return not any(is_litter(Path(part)) for part in Path(name).parts)

    if path.is_dir():
        yield [entry for entry in sorted(path.rglob("*")) if real(entry.relative_to(path))]
        return
    try:
        with zipfile.ZipFile(path) as archive:
            yield [zipfile.Path(archive, name) for name in archive.namelist() if real(name)]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path} cannot be read as a zip: {error}.") from None


def _content(entry: Entry) -> bytes:
    with entry.open("rb") as file:
        if len(content := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise InputError(f"{entry} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    return content


def _labelmap(path: Path, entries: list[Entry]) -> Entry:
    maps = [entry for entry in entries if entry.name.lower() == "labelmap.txt"]
    if len(maps) != 1:
        raise InputError(
            f"{path} must hold one labelmap.txt, but has {len(maps)}. "
            'Export one task from CVAT as "Segmentation mask 1.1".'
        )
    return maps[0]


def _legend(labelmap: Entry) -> dict[int, list[str]]:
    """The labels that have each colour."""
    try:
        lines = [line.strip() for line in _content(labelmap).decode("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise InputError(f"{labelmap} is not UTF-8 text. Save it as UTF-8.") from None
    lines = [line for line in lines if line and not line.startswith("#")]
    if BACKGROUND + ":::" in lines and all(line.endswith(":::") for line in lines):
        # Datumaro gives no colours for labels that have none, and paints them in Pascal VOC's.
        names = sorted((line.partition(":")[0] for line in lines), key=BACKGROUND.__ne__)
        return {_voc_colour(index): [name.lower()] for index, name in enumerate(names)}
    legend: dict[int, list[str]] = {}
    for line in lines:
        parts = _LINE.fullmatch(line)
        if not parts or max(colour := [int(parts[index]) for index in (2, 3, 4)]) > 255:
            raise InputError(f"{labelmap} has the line '{line}'. It must be name:R,G,B::")
        names = legend.setdefault(packed((colour[0], colour[1], colour[2])), [])
        names += {parts["name"].lower()} - {*names}
    # CVAT leaves what is not painted black, unless `background` has a colour.
    if not any(BACKGROUND in names for names in legend.values()):
        legend.setdefault(0, []).append(BACKGROUND)
    return legend


def _voc_colour(index: int) -> int:
    """The index's bits are dealt to red, green and blue in turn, from each one's highest down."""
    return sum((index >> bit & 1) << (23 - 8 * (bit % 3) - bit // 3) for bit in range(8))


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


def _ids(
    mask: Entry, sample: Sample, legend: dict[int, list[str]], classes: tuple[str, ...]
) -> Pixels:
    def index_of(colour: int) -> int:
        if len(names := legend.get(colour, [])) != 1:
            cause = f"both {' and '.join(names)} have" if names else "labelmap.txt does not list"
            raise InputError(f"{mask} holds the colour {unpacked(colour)}, which {cause}.")
        return IGNORE if names[0] == BACKGROUND else classes.index(names[0])

    file = InMemory(_content(mask), str(mask))
    if (size := size_of(file)) != (wanted := size_of(sample.folder / IMAGE)):
        raise InputError(
            f"{mask} is {size[0]}×{size[1]}, but its image is {wanted[0]}×{wanted[1]}."
        )
    return look_up(read_colours(file), index_of)


def _refuse_another_picture(sample: Sample, picture: Entry | None) -> None:
    """Names such as frame_0001 recur from store to store."""
    if picture is not None:
        files = InMemory(_content(picture), str(picture)), sample.folder / IMAGE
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
    return bool((predicted == ids).all())


def _encoded(ids: Pixels, classes: tuple[str, ...], painted: set[str]) -> bytes:
    """With only the classes that it shows, so that a label nobody used does not become one."""
    own = tuple(sorted(painted))
    return encode_ids(look_up(ids, lambda i: i if i == IGNORE else own.index(classes[i])), own)
