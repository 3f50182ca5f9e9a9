"""`cali render`: a labelled data set from Gazebo."""

from argparse import ArgumentParser, Namespace
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from cali_nav.cli import options
from cali_nav.datasets.folder import write_classes
from cali_nav.datasets.pictures import pictures_in
from cali_nav.errors import InputError
from cali_nav.geometry.camera import Lens
from cali_nav.perception.classes import CLASSES
from cali_nav.progress import progress_bar
from cali_nav.sim.forest import generate_forest, with_bystanders, with_stockades
from cali_nav.sim.scene import SEASONS
from cali_nav.sim.viewpoints import choose_viewpoints, drive_along_trail

FIRST_SEED = 2**31
"""Above every seed that `cali mission` takes, so that no mission's forest was trained on."""


def declare(parser: ArgumentParser) -> None:
    count = options.whole_number(1, 100_000)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    parser.add_argument("--forests", type=count, default=45, help="default: %(default)s")
    parser.add_argument("--views", type=count, default=80, help="in each (default: %(default)s)")
    parser.add_argument("--season", choices=SEASONS, nargs="+", default=SEASONS)
    parser.add_argument("--drive", action="store_true", help="consecutive frames along the trail")
    parser.add_argument("--seed", type=options.seed, default=0, help="other seeds, other forests")


def run(arguments: Namespace) -> None:
    from cali_nav.sim.gazebo.studio import open_studio

    out, total = arguments.out, arguments.forests * arguments.views
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty. Choose a new folder.")
    for part in ("images", "labels"):
        (out / part).mkdir(parents=True)
    write_classes(out, CLASSES)
    rng = np.random.default_rng(arguments.seed)
    with progress_bar("Rendering", total) as show:
        for forest, season in zip(range(arguments.forests), cycle(arguments.season)):
            scene = generate_forest(FIRST_SEED + int(rng.integers(2**31)), season)
            if forest % 5 == 4:
                scene = with_stockades(scene, rng)
            if forest % 2:
                scene = with_bystanders(scene, rng).changed({"relief": rng.uniform(0, 0.08)})
            views = (
                drive_along_trail(scene, arguments.views)
                if arguments.drive
                else choose_viewpoints(scene, rng, arguments.views)
            )
            with open_studio(scene, Lens.ideal(400, 300, rng.uniform(0.9, 1.6))) as studio:
                for index, view in enumerate(views):
                    picture, labels = studio.photograph(view)
                    stem = f"{season}_{forest:03}_{index:03}"
                    # Labels first: an interrupted run then leaves a set that opens.
                    Image.fromarray(labels).save(out / "labels" / f"{stem}.png")
                    Image.fromarray(picture).save(out / "images" / f"{stem}.png", compress_level=1)
                    show(forest * arguments.views + index + 1, stem)
    print(f"{len(pictures_in(out / 'images'))} labelled frames in {out}")
