"""ROS for the length of a block, with signals left to us."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from cali_nav.paths import PARAMS

PROFILES = "FASTRTPS_DEFAULT_PROFILES_FILE"


@contextmanager
def ros_executor(
    arguments: list[str] | None = None,
    kind: type[SingleThreadedExecutor] = SingleThreadedExecutor,
    sends_images: bool = True,
) -> Iterator[SingleThreadedExecutor]:
    if sends_images:
        os.environ.setdefault(PROFILES, str(PARAMS / "fastdds.xml"))
    # rclpy's own handler would end the context before a last zero could be sent.
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    executor = kind()
    try:
        yield executor
    finally:
        for node in executor.get_nodes():
            node.destroy_node()
        executor.shutdown()
        rclpy.shutdown()
