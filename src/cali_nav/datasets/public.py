"""Public data sets, each described by a file in `params/datasets/`."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import Field

from cali_nav.datasets.folder import read_lines
from cali_nav.datasets.grouping import Grouping
from cali_nav.datasets.labelled import LabelledSet, Sample
from cali_nav.datasets.pictures import is_litter, lies_in_litter, packed, palette_of
from cali_nav.declarations import Declared, read_yaml, validate
from cali_nav.errors import InputError
from cali_nav.paths import PARAMS
from cali_nav.perception.classes import Colour

MAX_DEPTH = 3
"""A part of a set, or a list of its frames, lies at most this many folders below its root."""
_SPLITS = {"train", "val", "valid", "test"}


class Layout(Declared):
    format: Literal[1] = 1
    title: str
    images: tuple[str, ...]
    """Patterns of the pictures' paths, from the set's root."""
    parts: str
    """Takes a picture's path apart. The group `name` is what lists call the frame."""
    labels: str
    """The labels' path, made of those parts."""
    ids: dict[int, str] = Field(default={})
    colours: dict[str, Colour] = Field(default={})
    palette: dict[int, Colour] = Field(default={})
    """Palette entries that tell this set from others with the same paths."""
    partly_labelled: bool = False
    stretched_labels: bool = False

    def frames_in(self, root: Path) -> dict[Sample, str]:
        """Each frame with its name; none if `root` is not this set."""
        frames = {}
        for image in sorted(path for glob in self.images for path in root.glob(glob)):
            relative = image.relative_to(root)
            parts = re.fullmatch(self.parts, relative.as_posix())
            if parts and not lies_in_litter(relative):
                labels = root / self.labels.format(**parts.groupdict())
                frames[Sample(image, labels)] = parts["name"]
        if frames and self.palette:
            first = next(iter(frames)).labels
            if not (first.is_file() and self.palette.items() <= palette_of(first).items()):
                return {}
        return frames


@dataclass(frozen=True)
class PublicSet:
    layout: Layout
    name: str
    samples: tuple[Sample, ...]
    names: dict[Sample, str]

    def labelled(self, grouping: Grouping) -> LabelledSet:
        layout = self.layout
        names = layout.ids | {packed(colour): name for name, colour in layout.colours.items()}
        return LabelledSet(
            self.name,
            tuple(s for s in self.samples if not layout.partly_labelled or s.labels.is_file()),
            {value: grouping.group_of(name) for value, name in names.items()},
            by_colour=bool(layout.colours),
            stretched_labels=layout.stretched_labels,
        )


def layouts() -> list[Layout]:
    paths = sorted((PARAMS / "datasets").glob("*.yaml"))
    return [validate(Layout, read_yaml(path), path) for path in paths]


def find_public(path: Path) -> PublicSet | None:
    """`path` is a set's folder, one that wraps it, a folder inside it, or a list of its frames."""
    path, known = path.absolute(), layouts()
    inner = [child for child in path.iterdir() if not is_litter(child)] if path.is_dir() else []
    wrapped = [child for child in inner if child.is_dir()]
    for root in [path, *(wrapped if len(wrapped) == 1 else []), *path.parents[:MAX_DEPTH]]:
        for layout in known:
            frames = layout.frames_in(root)
            if frames and path.is_file():
                listed = _listed(path, frames, root)
                return PublicSet(layout, f"{layout.title}/{path.stem}", listed, frames)
            if inside := tuple(sample for sample in frames if sample.image.is_relative_to(path)):
                part = "" if len(inside) == len(frames) else f"/{path.name}"
                title = layout.title + part + _splits_note(inside, root)
                return PublicSet(layout, title, inside, frames)
    return None


def _splits_note(samples: tuple[Sample, ...], root: Path) -> str:
    """A note for the title of frames that come from more than one of the set's splits."""
    splits = _SPLITS & {part for s in samples for part in s.image.relative_to(root).parts}
    return f" (all of {', '.join(sorted(splits))})" if len(splits) > 1 else ""


def _listed(listing: Path, frames: dict[Sample, str], root: Path) -> tuple[Sample, ...]:
    """A line gives a frame's name, or starts with its picture's path, or names a folder of them."""
    known: dict[str, list[Sample]] = {}
    for sample, name in frames.items():
        for key in {name, *sample.image.parent.relative_to(root).parts}:
            known.setdefault(key, []).append(sample)
    chosen = []
    for line in filter(None, read_lines(listing)):
        path = PurePosixPath(line.split()[0].replace("\\", "/"))
        # A picture's path holds the frame's name: as its stem, the start of that, or its folder.
        names = path.stem, path.stem.rpartition("_")[0], path.parent.name
        frame = next((n for n in names if len(known.get(n, ())) == 1), None)
        if (found := line if line in known else frame) is None:
            raise InputError(f"{listing} names the frame '{line}', which is not in {root}.")
        chosen += known[found]
    return tuple(dict.fromkeys(chosen))
