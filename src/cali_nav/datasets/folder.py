"""Our own layout: `images/`, `labels/` and `classes.txt`."""

from pathlib import Path

from cali_nav.datasets.labelled import LabelledSet, Sample
from cali_nav.datasets.pictures import pictures_in
from cali_nav.errors import InputError
from cali_nav.perception.classes import IGNORE


def read_folder(root: Path) -> LabelledSet:
    labels = {path.stem: path for path in pictures_in(root / "labels")}
    samples = []
    for image in pictures_in(root / "images"):
        if image.stem not in labels:
            raise InputError(
                f"{image} has no labels: {root / 'labels' / image.stem}.png is missing."
            )
        samples.append(Sample(image, labels[image.stem]))
    meanings = dict(enumerate(read_classes(root / "classes.txt")))
    return LabelledSet(root.resolve().name, tuple(samples), meanings)


def read_lines(path: Path) -> list[str]:
    """The lines of a list of names, without the blank ones at its ends."""
    try:
        return [line.strip() for line in path.read_text("utf-8-sig").strip().splitlines()]
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def read_classes(path: Path) -> tuple[str, ...]:
    names = [name.lower() for name in read_lines(path)]
    if not 0 < len(names) <= IGNORE:
        raise InputError(f"{path} must list from 1 to {IGNORE} classes, one name a line.")
    if "" in names:
        raise InputError(
            f"{path} has a blank line after '{names[names.index('') - 1]}'. "
            "Remove it: a line's place is its class id."
        )
    return tuple(names)


def write_classes(root: Path, classes: tuple[str, ...]) -> None:
    (root / "classes.txt").write_text("".join(f"{name}\n" for name in classes), "utf-8")
