"""The program that runs one or more of the stack's nodes."""

import argparse
import importlib
import sys
from pathlib import Path

from rclpy.utilities import remove_ros_args

from cali_nav.configuration import NODES, SHORTCUTS, load_configuration
from cali_nav.errors import InputError
from cali_nav.nodes.command_guard import CommandGuard
from cali_nav.nodes.executor import QuickExecutor
from cali_nav.nodes.spinning import ros_executor
from cali_nav.nodes.stack_node import StackNode
from cali_nav.processes import stop_requests
from cali_nav.robot import DEFAULT_ROBOT, load_robot
from cali_nav.tuning import default_to_one_thread, give_way, keep_freed_memory, settle

_LARGE_PUBLISHERS = {"segmenter", "cost_image_builder"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nodes", nargs="+", choices=NODES)
    parser.add_argument("--robot", default=DEFAULT_ROBOT)
    parser.add_argument("--params", type=Path)
    for option, (node, name) in SHORTCUTS.items():
        parser.add_argument(f"--{option}", help=f"the parameter {name} of {node}")
    parser.add_argument("--unconfigured", action="store_true", help="wait for a lifecycle manager")
    parser.add_argument("--armed", action="store_true", help="the guard arms once the planner runs")
    arguments = parser.parse_args(remove_ros_args()[1:])
    try:
        _run(arguments)
    except InputError as error:
        print(f"{', '.join(arguments.nodes)}: {error}", file=sys.stderr)
        return 2
    return 0


def _run(arguments: argparse.Namespace) -> None:
    stop = stop_requests()
    keep_freed_memory()
    default_to_one_thread()
    if arguments.nodes == ["hard_sample_recorder"]:
        give_way()
    shortcuts = {name: getattr(arguments, name) for name in SHORTCUTS}
    robot = load_robot(arguments.robot)
    configuration = load_configuration(arguments.params).with_shortcuts(**shortcuts)
    sends_images = bool(_LARGE_PUBLISHERS & {*arguments.nodes})
    with ros_executor(kind=QuickExecutor, sends_images=sends_images) as executor:
        nodes = [
            _kind_of(name)(name, robot, getattr(configuration, name)) for name in arguments.nodes
        ]
        try:
            for node in nodes:
                executor.add_node(node)
                if isinstance(node, CommandGuard):
                    node.arms_itself = arguments.armed
                # A node that fails to configure has said why, and waits for a mended parameter.
                if not arguments.unconfigured:
                    node.trigger_configure()
                if node.state == "inactive":
                    node.trigger_activate()
            settle()
            while not stop.made:
                executor.spin_once(timeout_sec=0.2)
        finally:
            for node in reversed(nodes):
                if node.state == "active":
                    node.trigger_deactivate()


def _kind_of(name: str) -> type[StackNode]:
    """Imported by name, so that the guard's process does not load ONNX Runtime."""
    module = importlib.import_module(f"cali_nav.nodes.{name}")
    kind: type[StackNode] = getattr(module, name.title().replace("_", ""))
    return kind


if __name__ == "__main__":
    sys.exit(main())
