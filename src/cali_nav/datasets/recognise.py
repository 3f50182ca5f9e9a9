"""Opens data, whatever its layout."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cali_nav.datasets.folder import read_folder
from cali_nav.datasets.grouping import Grouping, load_grouping
from cali_nav.datasets.labelled import LabelledSet
from cali_nav.datasets.pictures import pictures_under, read_rgb
from cali_nav.datasets.public import find_public, layouts
from cali_nav.datasets.recordings import Frame, bag_frames, is_bag, video_frames
from cali_nav.errors import InputError
from cali_nav.samples.labelled import labelled_part
from cali_nav.samples.sample import IMAGE
from cali_nav.samples.store import Store, is_store

_LISTS = (".txt", ".lst")


def open_labelled(path: Path, grouping: Grouping | None = None) -> LabelledSet:
    """`grouping` applies to public sets: a folder's own classes stay as they are."""
    _require(path)
    found = None
    if (path / "classes.txt").is_file():
        found = read_folder(path)
    elif is_store(path):
        found = labelled_part(Store(path).samples(), path.resolve().name)
    elif public := find_public(path):
        found = public.labelled(grouping or load_grouping())
    elif (path / "images").is_dir():
        raise InputError(f"{path} has no classes.txt. List the classes in it, in id order.")
    if not found or not found.samples:
        raise InputError(
            f"{path} holds no labelled images. Give a folder with images/, labels/ and "
            f"classes.txt, or one of: {', '.join(layout.title for layout in layouts())}."
        )
    return found


def open_frames(path: Path, topic: str | None = None) -> Iterator[Frame]:
    """The pictures of a folder, data set, video or bag, in order. No label is read."""
    _require(path)
    if is_bag(path):
        return bag_frames(path, topic)
    if path.is_file() and path.suffix.lower() not in _LISTS:
        return video_frames(path)
    if is_store(path):
        named = {sample.folder / IMAGE: sample.name for sample in Store(path).samples()}
    elif not (path / "images").is_dir() and (public := find_public(path)):
        named = {sample.image: public.names[sample] for sample in public.samples}
    else:
        pictures = pictures_under(path / "images") or pictures_under(path)
        named = {picture: picture.stem for picture in pictures}
    if not named:
        raise InputError(f"{path} holds no pictures. Give a folder of them, a video or a bag.")
    return (Frame(name, None, partial(read_rgb, picture)) for picture, name in named.items())


def _require(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
