"""`cali replay`: what the stack makes of a bag or a video. It publishes nothing."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from cali_nav.cli import options
from cali_nav.configuration import load_configuration
from cali_nav.datasets.recordings import Frame
from cali_nav.errors import InputError
from cali_nav.planning.odometry import Odometry
from cali_nav.progress import progress_bar
from cali_nav.replay.events import Event, events_of
from cali_nav.replay.products import PRODUCTS, REPORT, Products
from cali_nav.replay.shadow import Shadow
from cali_nav.robot import load_robot
from cali_nav.tuning import keep_freed_memory


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("recording", type=Path, metavar="BAG_OR_VIDEO")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    options.add_topic(parser)
    options.add_robot(parser)
    options.add_model(parser, default=None)
    options.add_params(parser)


def run(arguments: Namespace) -> int:
    keep_freed_memory()
    robot, out = load_robot(arguments.robot), arguments.out
    configuration = load_configuration(arguments.params).with_shortcuts(model=arguments.model)
    shadow = Shadow(robot, configuration)
    if arguments.recording.resolve() in [(out / name).resolve() for name in PRODUCTS]:
        raise InputError(f"The results would replace {arguments.recording}. Choose another --out.")
    events = events_of(arguments.recording, arguments.topic, robot)
    # A recording that cannot be opened leaves an earlier replay as it is.
    if (first := next(events, None)) is None:
        raise InputError(f"{arguments.recording} holds no frames.")
    out.mkdir(parents=True, exist_ok=True)
    for name in PRODUCTS:
        (out / name).unlink(missing_ok=True)
    with Products(out, shadow.model.info) as products:
        fault = _replay(chain([first], events), shadow, products)
        remarks = [fault] * bool(fault) + shadow.remarks
        products.write_report(arguments.recording.resolve().name, remarks, shadow.has_odometry)
    dropped = products.states["dropped"]
    print(f"{products.frames} frames, of which {dropped} were unusable. {out / REPORT}")
    print(*remarks, sep="\n", file=sys.stderr, end="\n" * bool(remarks))
    return 2 if fault or dropped == products.frames else 0


def _replay(events: Iterator[Event], shadow: Shadow, products: Products) -> str:
    """Gives what ended it early, if anything did."""
    began = None
    with progress_bar("Replaying", None) as show:
        try:
            for now, event in events:
                if isinstance(event, Frame):
                    began = now if began is None else began
                    _look(event, now, now - began, shadow, products)
                    show(products.frames, f"{now - began:.0f} s")
                elif isinstance(event, Odometry):
                    shadow.add_odometry(event, now)
                else:
                    shadow.calibrate(event)
        except InputError as error:
            return f"It ended early: {error}"
    return ""


def _look(frame: Frame, now: float, time: float, shadow: Shadow, products: Products) -> None:
    stamp = now if frame.stamp is None else frame.stamp
    try:
        rgb = frame.read()
        products.add(time, stamp, rgb, shadow.look(rgb, stamp, now))
    except InputError as error:
        products.add_dropped(time, str(error))
