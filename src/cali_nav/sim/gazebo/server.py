"""A headless Gazebo server, private to this machine and to one run."""

import os
import shutil
import signal
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen
from typing import Any

from gz.msgs.boolean_pb2 import Boolean
from gz.msgs.world_control_pb2 import WorldControl
from gz.transport import Node, NodeOptions

from cali_nav.errors import InputError
from cali_nav.processes import child

PATIENCE = 120.0
"""Seconds allowed for Gazebo to answer. Its first frame waits for shaders to compile."""


def connect(partition: str) -> Node:
    os.environ["GZ_IP"] = "127.0.0.1"
    options = NodeOptions()
    options.partition = partition
    return Node(options)


class Server:
    def __init__(self, process: Popen[bytes], partition: str, log: Path) -> None:
        self._process, self._log = process, log
        self.partition = partition
        self.node = connect(partition)

    def check_running(self) -> None:
        if self._process.poll() is not None:
            raise self._failure(f"ended with status {self._process.returncode}")

    def wait_until(self, done: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not done():
            self.check_running()
            if time.monotonic() > deadline:
                raise self._failure(f"gave no {what} in {PATIENCE:.0f} s")
            time.sleep(0.003)

    def request(self, service: str, message: Any) -> None:
        name = f"/world/forest/{service}"
        self.wait_until(
            lambda: self.node.request(name, message, type(message), Boolean, 2000)[0], service
        )

    def control(self, **fields: Any) -> None:
        self.request("control", WorldControl(**fields))

    def _failure(self, what: str) -> InputError:
        # The cause comes just before a crash's stack trace.
        log = self._log.read_text(errors="replace").split("Stack trace")[0]
        ending = "\n".join(log.splitlines()[-8:])
        return InputError(f"Gazebo {what}. Its log ends:\n{ending}")


@contextmanager
def gazebo_server(world: Path, seed: int = 0) -> Iterator[Server]:
    """Starts `world` paused."""
    partition = f"cali_nav_{uuid.uuid4().hex}"
    environment = os.environ | {"GZ_IP": "127.0.0.1", "GZ_PARTITION": partition}
    # Gazebo must not load the libraries that the ROS wheels bring. Their marker stays, or the
    # Python that Gazebo embeds would try to restart itself.
    if "_ROS_WHEELS_BOOTSTRAP_COMPLETE" in environment:
        environment.pop("LD_LIBRARY_PATH", None)
    command: list[str | Path] = [
        _server_program(),
        "--headless-rendering",
        f"--seed={seed + 1}",
        world,
    ]
    log = world.with_suffix(".log")
    # It has nothing to save, and can hang in its own shutdown.
    # And it finds no plugins from a folder in which `lib` is a link, such as /.
    with (
        log.open("w") as output,
        child(command, environment, output, signal.SIGKILL, world.parent) as process,
    ):
        server = Server(process, partition, log)
        try:
            yield server
        finally:
            for topic in server.node.subscribed_topics():
                server.node.unsubscribe(topic)


def _server_program() -> Path:
    # `gz sim` would put a Ruby process between us and the server, and orphan it when killed.
    prefix = Path(shutil.which("gz") or "/usr/bin/gz").resolve().parents[1]
    for program in prefix.glob("libexec/gz/sim*/gz-sim-server"):
        return program
    raise InputError("Gazebo 10 is not installed. Start this command with ./run, which brings it.")
