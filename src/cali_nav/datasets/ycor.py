"""Yamaha-CMU Off-Road (Maturana, Chou, Uenoyama and Scherer, FSR 2018)."""

from pathlib import Path

from cali_nav.datasets.folder import read_lines
from cali_nav.datasets.labelled import LabelledSet, Sample
from cali_nav.errors import InputError

MEANINGS = (
    None,  # background
    "trail",  # smooth trail
    "grass",  # traversable grass
    "trail",  # rough trail
    "water",  # puddle
    "obstacle",
    "vegetation",  # non-traversable low vegetation
    "vegetation",  # high vegetation
    "sky",
)


def frames_in(root: Path) -> list[Path]:
    """The frame folders of the whole set, or of one of its parts such as `train/`."""
    return sorted(
        image.parent for glob in ("*/rgb.jpg", "*/*/rgb.jpg") for image in root.glob(glob)
    )


def read_ycor(root: Path) -> LabelledSet:
    return _set_of(root.resolve().name, frames_in(root))


def read_ycor_split(split: Path) -> LabelledSet:
    """The frames named, one a line, in a file under the set's `splits/`."""
    root = split.resolve().parents[1]
    frames = {frame.name: frame for frame in frames_in(root)}
    names = [name for name in read_lines(split) if name]
    if missing := [name for name in names if name not in frames]:
        raise InputError(f"{split} names the frame '{missing[0]}', which is not in {root}.")
    return _set_of(f"{root.name}/{split.stem}", [frames[name] for name in names])


def _set_of(name: str, frames: list[Path]) -> LabelledSet:
    samples = tuple(Sample(frame / "rgb.jpg", frame / "labels.png") for frame in frames)
    return LabelledSet(name, samples, MEANINGS)
