"""The table of processes that make the stack, for both `ros2 launch` and `cali up`."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen
from typing import IO, Self

from pydantic import Field, model_validator

from cali_nav.configuration import NODES, load_configuration
from cali_nav.declarations import Declared, validate
from cali_nav.errors import InputError
from cali_nav.extras import require
from cali_nav.paths import data_folder
from cali_nav.perception.settings import Provider
from cali_nav.processes import child
from cali_nav.robot import DEFAULT_ROBOT, load_robot
from cali_nav.tuning import ONE_THREAD

VITAL = ("command_guard", "simulator")
"""When one of these ends, so does everything."""


class Bringup(Declared):
    """The launch arguments."""

    robot: str = Field(
        default=DEFAULT_ROBOT, description="A shipped profile's name, or a profile file."
    )
    sim: bool = Field(
        default=False, description="Also start Gazebo, and drive the scene's mission."
    )
    armed: bool | None = Field(
        default=None, description="Arm at the start. Default: only in simulation."
    )
    model: Path | None = Field(
        default=None, description="A model file, in place of the shipped one."
    )
    params: Path | None = Field(default=None, description="A file of parameters to change.")
    provider: Provider | None = Field(default=None, description="What runs the model.")
    samples: Path | None = Field(default=None, description="The folder for hard samples.")
    namespace: str = Field(
        default="", pattern=r"^(/?[A-Za-z_]\w*)*$", description="Namespace of all nodes and topics."
    )
    composed: bool = Field(default=False, description="Run all nodes but the guard in one process.")
    console: bool = Field(default=False, description="Also serve the web console, on loopback.")
    scene: Path | None = Field(default=None, description="With sim: the scene file.")
    seed: int | None = Field(
        default=None, ge=0, lt=2**31, description="With sim: the seed of a forest."
    )

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if (self.scene is not None) + (self.seed is not None) > self.sim:
            raise ValueError("scene and seed need sim:=true, and only one of them may be given")
        return self

    @classmethod
    def parse(cls, arguments: Mapping[str, str]) -> "Bringup":
        """Checks the arguments and their files, before anything starts. Empty means not given."""
        given = {name: os.path.expanduser(text) for name, text in arguments.items() if text}  # noqa: PTH111
        bringup = validate(cls, given)
        bringup.require_its_parts()
        load_robot(bringup.robot)
        load_configuration(bringup.params)
        for path in filter(None, (bringup.model, bringup.scene)):
            if not path.is_file():
                raise InputError(f"{path} does not exist.")
        return bringup

    def require_its_parts(self) -> None:
        require(*["gz"] * self.sim, "rclpy", "visualization_msgs")
        if self.console:
            require("aiohttp", "psutil", "segno")


@dataclass(frozen=True)
class Process:
    name: str
    module: str
    arguments: list[str]


def stack_processes(bringup: Bringup) -> list[Process]:
    *others, guard = NODES
    # The guard always runs alone, so that a hung planner still ends in a zero command.
    groups = [*([others] if bringup.composed else ([node] for node in others)), [guard]]
    shared = _options(
        robot=bringup.robot,
        params=bringup.params,
        model=bringup.model,
        samples=_store(bringup),
        provider=bringup.provider,
    )
    # In simulation it is the simulator that arms, once it knows that no real robot is listening.
    shared += ["--armed"] * bool(bringup.armed and not bringup.sim) + _ros_arguments(bringup)
    return [
        Process("stack" if group[1:] else group[0], "cali_nav.nodes.main", group + shared)
        for group in groups
    ]


def all_processes(bringup: Bringup) -> list[Process]:
    processes = stack_processes(bringup)
    if bringup.sim:
        options = _options(robot=bringup.robot, scene=bringup.scene, seed=bringup.seed)
        options += ["--disarmed"] * (bringup.armed is False)
        processes.append(
            Process("simulator", "cali_nav.sim.gazebo.main", options + _ros_arguments(bringup))
        )
    return processes + [console_process(bringup)] * bringup.console


def console_process(bringup: Bringup) -> Process:
    options = _options(robot=bringup.robot, namespace=bringup.namespace or "/")
    return Process("console", "cali_nav.console.main", options)


@contextmanager
def running(
    processes: Sequence[Process], output: IO[str] | None = None
) -> Iterator[dict[str, Popen[bytes]]]:
    environment = {**ONE_THREAD, **os.environ}
    with ExitStack() as stack:
        started = {}
        for process in processes:
            command = [sys.executable, "-m", process.module, *process.arguments]
            started[process.name] = stack.enter_context(child(command, environment, output))
        try:
            yield started
        finally:
            # All at once: the guard must not wait its turn to send its zero.
            for running_process in started.values():
                running_process.terminate()


def _store(bringup: Bringup) -> Path | None:
    """By default, a simulation's frames do not mingle with a robot's."""
    chosen = bringup.samples or load_configuration(bringup.params).hard_sample_recorder.store
    return data_folder() / "simulated_samples" if bringup.sim and not chosen else bringup.samples


def _options(**values: object) -> list[str]:
    return [f"--{name}={value}" for name, value in values.items() if value is not None]


def _ros_arguments(bringup: Bringup) -> list[str]:
    namespace = f"__ns:=/{bringup.namespace.strip('/')}"
    return ["--ros-args", "-r", namespace, "-p", f"use_sim_time:={str(bringup.sim).lower()}"]
