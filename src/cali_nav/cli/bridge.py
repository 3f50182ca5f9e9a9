"""`cali bridge`: carries topics between a robot on ROS 1 and the stack."""

import os
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from cali_nav.bridges.ros1.launcher import master_uri
from cali_nav.bridges.ros1.table import DEFAULT_TABLE, load_table
from cali_nav.processes import stop_requests
from cali_nav.tuning import keep_freed_memory

LINGER = 0.5
"""Seconds that it goes on when told to stop: a stack that stops with it has a zero to send."""


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--master",
        default=os.environ.get("ROS_MASTER_URI") or "http://localhost:11311",
        metavar="URI",
        help="the robot's ROS master (default: $ROS_MASTER_URI)",
    )
    parser.add_argument(
        "--table", type=Path, default=DEFAULT_TABLE, metavar="FILE", help="default: the ROSbot's"
    )
    parser.add_argument("--python", default="/usr/bin/python3", help="one that can import rospy")


def run(arguments: Namespace) -> None:
    table, master = load_table(arguments.table), master_uri(arguments.master)

    from cali_nav.bridges.ros1.node import Bridge
    from cali_nav.nodes.spinning import ros_executor

    keep_freed_memory()
    stop = stop_requests()
    with ros_executor([]) as executor, closing(Bridge(table, master, arguments.python)) as bridge:
        executor.add_node(bridge)
        while not stop.made:
            executor.spin_once(timeout_sec=0.2)
        end = time.monotonic() + LINGER
        while time.monotonic() < end:
            executor.spin_once(timeout_sec=0.05)
