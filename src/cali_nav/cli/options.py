"""Options that several commands take."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from cali_nav.declarations import D
from cali_nav.paths import DEFAULT_MODEL
from cali_nav.robot import DEFAULT_ROBOT


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise ArgumentTypeError(f"'{text}' is not a whole number from {low} to {high}")
        return int(text)

    return parse


seed = whole_number(0, 2**31 - 1)
trail_length = whole_number(6, 150)
steps = whole_number(1, 10_000_000)


def with_given(settings: D, **values: object) -> D:
    """`settings`, with those options that the user gave."""
    return settings.changed({name: value for name, value in values.items() if value is not None})


def add_robot(parser: ArgumentParser) -> None:
    parser.add_argument("--robot", default=DEFAULT_ROBOT, metavar="R", help="a name or a file")


def add_namespace(parser: ArgumentParser) -> None:
    def namespace(text: str) -> str:
        if not re.fullmatch(r"/?([A-Za-z_]\w*/?)*", text):
            raise ArgumentTypeError(f"'{text}' is not a ROS namespace, such as /robot_1")
        return "/" + text.strip("/")

    parser.add_argument("--namespace", type=namespace, default="/", help="the stack's")


def add_topic(parser: ArgumentParser) -> None:
    parser.add_argument("--topic", help="a bag's camera topic, where it has several")


def add_out_model(parser: ArgumentParser) -> None:
    def model_path(text: str) -> Path:
        if (path := Path(text)).suffix != ".onnx" or path.is_dir():
            raise ArgumentTypeError(f"it must name a file that ends in .onnx, not {text}")
        return path

    parser.add_argument("--out", type=model_path, required=True, metavar="F.onnx")


def add_params(parser: ArgumentParser) -> None:
    parser.add_argument("--params", type=Path, metavar="FILE", help="parameters to change")


def add_model(parser: ArgumentParser, default: Path | None = DEFAULT_MODEL) -> None:
    """Without a `default`, it is left to the parameters."""
    parser.add_argument(
        "--model", type=Path, default=default, metavar="F", help="default: the shipped one"
    )
