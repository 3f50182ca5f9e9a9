"""`cali render`: a labelled data set from Gazebo."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cali_nav.cli import options
from cali_nav.datasets.pictures import pictures_in
from cali_nav.sim.scene import SEASONS
from cali_nav.sim.scenery.dressing import read_photographs


def declare(parser: ArgumentParser) -> None:
    count = options.whole_number(1, 100_000)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    parser.add_argument("--forests", type=count, default=45, help="default: %(default)s")
    parser.add_argument("--views", type=count, default=56, help="in each (default: %(default)s)")
    parser.add_argument("--season", choices=SEASONS, nargs="+", default=SEASONS)
    parser.add_argument("--drive", action="store_true", help="consecutive frames along the trail")
    parser.add_argument("--seed", type=options.seed, default=0, help="other seeds, other forests")
    parser.add_argument(
        "--textures", type=Path, metavar="DIR", help="photographs of surfaces, such as bark_oak.jpg"
    )
    parser.add_argument(
        "--like-missions", action="store_true", help="no tracks, walls, weeds or other surfaces"
    )
    parser.add_argument(
        "--kinds", action="store_true", help="label trunks, bushes, rocks and so on apart"
    )


def run(arguments: Namespace) -> None:
    from cali_nav.sim.gazebo.rendering import Shoot, render

    shoot = Shoot(
        arguments.forests,
        arguments.views,
        arguments.seed,
        tuple(arguments.season),
        varied=not arguments.like_missions,
        photographs=read_photographs(arguments.textures) if arguments.textures else {},
        drive=arguments.drive,
        by_kind=arguments.kinds,
    )
    render(shoot, arguments.out)
    print(f"{len(pictures_in(arguments.out / 'images'))} labelled frames in {arguments.out}")
