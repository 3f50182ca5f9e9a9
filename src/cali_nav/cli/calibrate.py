"""`cali calibrate`: the camera's height and tilt, from marks on the ground."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

import numpy as np
from PIL import Image

from cali_nav.cli import options
from cali_nav.datasets.pictures import read_rgb
from cali_nav.declarations import write_yaml
from cali_nav.errors import InputError
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.mount_fit import Mark, fit_mount
from cali_nav.perception.calibration import load_calibration
from cali_nav.reporting.ground_grid import with_grid
from cali_nav.robot import load_robot


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("frame", type=Path, metavar="IMAGE", help="from `cali doctor --save`")
    parser.add_argument(
        "--calibration", type=Path, required=True, metavar="FILE", help="the lens's, likewise"
    )
    parser.add_argument(
        "--mark",
        type=_mark,
        action="append",
        default=[],
        metavar="COLUMN,ROW=AHEAD,LEFT",
        help="a mark's pixel, and its metres from the body's centre; none only draws the grid",
    )
    options.add_robot(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")


def _mark(text: str) -> Mark:
    try:
        numbers = [float(part) for part in re.split("[,=]", text)]
    except ValueError:
        numbers = []
    if len(numbers) != 4 or not all(map(math.isfinite, numbers)):
        raise ArgumentTypeError(f"'{text}' is not COLUMN,ROW=AHEAD,LEFT, such as 410,352=1.0,-0.15")
    return Mark(*numbers)


def run(arguments: Namespace) -> None:
    robot, rgb, marks = load_robot(arguments.robot), read_rgb(arguments.frame), arguments.mark
    lens = load_calibration(arguments.calibration).resized(rgb.shape[1], rgb.shape[0])
    fit = fit_mount(lens, robot.camera, marks) if marks else None
    camera = Camera(lens, fit.mount if fit else robot.camera)
    profile, grid = arguments.out / "robot.yaml", arguments.out / "grid.png"
    if fit and profile.exists():
        raise InputError(f"{profile} exists, and may hold your changes. Choose another --out.")
    arguments.out.mkdir(parents=True, exist_ok=True)
    rings = np.array([(mark.column, mark.row) for mark in marks]).reshape(-1, 2)
    Image.fromarray(with_grid(rgb, camera, rings)).save(grid)
    mount, blind = camera.mount, camera.blind_distance
    print(
        f"Height {mount.height:.3f} m, tilt {mount.tilt:.4f} rad "
        f"({math.degrees(mount.tilt):.1f}° down)."
    )
    print(
        f"The ground comes into view {blind:.2f} m ahead of the body's centre, "
        f"{blind - robot.footprint.length / 2:.2f} m ahead of its front. Grid: {grid}"
    )
    if fit:
        write_yaml(profile, robot.changed({"camera": fit.mount}).model_dump(mode="json"))
        print(f"The worst mark is {fit.misses.max():.1f} pixels off. Use robot:={profile}")
