"""`cali segment`: labels and overlays for photographs."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

import cv2

from cali_nav.cli import options
from cali_nav.datasets.folder import read_classes, write_classes
from cali_nav.datasets.labelled import resized_labels
from cali_nav.datasets.pictures import jpeg_of, pictures_in, read_rgb
from cali_nav.errors import InputError
from cali_nav.parallel import in_parallel
from cali_nav.perception.model import Model
from cali_nav.perception.resizing import no_wider
from cali_nav.progress import track
from cali_nav.reporting.overlay import with_labels
from cali_nav.tuning import keep_freed_memory

OVERLAY_WIDTH = 960
MARK = ".cali-segment"
"""Its time tells an earlier run's labels, which may be replaced, from those that somebody drew."""


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", type=Path, nargs="+", metavar="IMAGE_OR_FOLDER")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    options.add_model(parser)


def run(arguments: Namespace) -> int:
    keep_freed_memory()
    out, paths, model = arguments.out, _gather(arguments.inputs), Model(arguments.model, threads=1)
    _prepare(out, paths, model.info.classes)
    try:
        write_classes(out, model.info.classes)
        done = sum(in_parallel(partial(_segment, model, out), track(paths, "Segmenting")))
    finally:
        (out / MARK).touch()
    print(f"{done} of {len(paths)} pictures labelled, in {out}")
    return 0 if done == len(paths) else 2


def _segment(model: Model, out: Path, path: Path) -> bool:
    try:
        rgb = read_rgb(path)
    except InputError as error:
        print(f"cali segment: {error}", file=sys.stderr)
        return False
    labels = model.predict(rgb).labels((rgb.shape[1], rgb.shape[0]))
    # OpenCV writes these three times as fast as Pillow.
    (out / "labels" / f"{path.stem}.png").write_bytes(cv2.imencode(".png", labels)[1].data)
    small = no_wider(rgb, OVERLAY_WIDTH)
    overlay = with_labels(
        small, resized_labels(labels, (small.shape[1], small.shape[0])), model.info.colours
    )
    (out / "overlays" / f"{path.stem}.jpg").write_bytes(jpeg_of(overlay, quality=88))
    return True


def _gather(inputs: list[Path]) -> list[Path]:
    by_stem: dict[str, Path] = {}
    for given in inputs:
        if not given.exists():
            raise InputError(f"{given} does not exist.")
        found = [given] if given.is_file() else pictures_in(given) or pictures_in(given / "images")
        if not found:
            raise InputError(f"{given} holds no pictures. Folders inside it are not searched.")
        for path in found:
            if not (other := by_stem.setdefault(path.stem, path)).samefile(path):
                raise InputError(
                    f"{other} and {path} would both be labelled as {path.stem}.png. "
                    "Rename one, or give each its own --out."
                )
    return list(by_stem.values())


def _prepare(out: Path, inputs: list[Path], classes: tuple[str, ...]) -> None:
    folders = [out / "labels", out / "overlays"]
    if {folder.resolve() for folder in folders} & {path.parent.resolve() for path in inputs}:
        raise InputError(f"The results in {out} would replace the input. Choose another --out.")
    mark, table = out / MARK, out / "classes.txt"
    finished = mark.stat().st_mtime_ns if mark.exists() else 0
    for path in [*pictures_in(out / "labels"), *([table] if table.exists() else [])]:
        if path.stat().st_mtime_ns > finished:
            raise InputError(f"{path} is not as this command left it. Choose another --out.")
    if table.exists() and read_classes(table) != classes:
        raise InputError(f"The labels in {out} have other classes. Choose another --out.")
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
