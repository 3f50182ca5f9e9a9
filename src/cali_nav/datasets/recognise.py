"""Opens a data set, whatever its layout."""

from pathlib import Path

from cali_nav.datasets import folder, ycor
from cali_nav.datasets.labelled import LabelledSet
from cali_nav.errors import InputError


def open_labelled(path: Path) -> LabelledSet:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.is_file() and path.suffix == ".txt":
        found = ycor.read_ycor_split(path)
    elif (path / "images").is_dir():
        found = folder.read_folder(path)
    else:
        found = ycor.read_ycor(path)
    if not found.samples:
        raise InputError(
            f"{path} holds no labelled images. Give a folder with images/, labels/ and "
            "classes.txt, or YCOR's folder, or one of the files in its splits/."
        )
    return found
