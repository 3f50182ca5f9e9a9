"""Finds the subcommand, and turns failures into messages."""

import argparse
import importlib
import signal
import sys
from collections.abc import Sequence

from cali_nav.errors import InputError
from cali_nav.extras import advice_for
from cali_nav.tuning import default_to_one_thread

COMMANDS = {
    "mission": "drive through a simulated forest, and report on it",
    "up": "start the stack without ROS's launch tools",
    "console": "watch, tune and stop a running stack from a browser",
    "bridge": "carry topics between a robot on ROS 1 and the stack",
    "doctor": "check a running robot and stack",
    "calibrate": "find the camera's height and tilt",
    "replay": "run the stack on a bag or a video",
    "segment": "label photographs",
    "evaluate": "score a model on labelled images",
    "render": "make a labelled data set in Gazebo",
    "train": "train a model, or adapt one to a place without labels",
    "samples": "choose frames to label, and exchange them with CVAT",
    "finetune": "teach a model the labels in a sample store",
    "loop": "show in Gazebo how a few labels get a robot through winter",
    "bench": "time the stack beside the paper's pipeline and the bare model",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not {"train", "finetune"} & {*arguments[:1]}:
        default_to_one_thread()
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        options = _parse(arguments)
        return options.run(options) or 0
    except ModuleNotFoundError as error:
        if not (advice := advice_for(error.name or "")):
            raise
        print(f"cali {arguments[0]}: {advice}", file=sys.stderr)
        return 2
    except (InputError, OSError) as error:
        print(f"cali {arguments[0]}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"cali {arguments[0]}: interrupted", file=sys.stderr)
        return 130


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("cali", description="Drive through a forest with one camera.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        subparser = commands.add_parser(name, help=summary, description=description)
        # Only the chosen command is imported, so that none waits for another's libraries.
        if name in arguments[:1]:
            command = importlib.import_module(f"cali_nav.cli.{name}")
            command.declare(subparser)
            subparser.set_defaults(run=command.run)
    return parser.parse_args(arguments)
