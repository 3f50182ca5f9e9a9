"""Runs a mission in Gazebo, with the stack's real nodes in their own processes."""

import sys
import tempfile
from pathlib import Path

from cali_nav.bringup import Bringup, running, stack_processes
from cali_nav.errors import InputError
from cali_nav.isolation import enter_private_network
from cali_nav.nodes.spinning import ros_executor
from cali_nav.progress import progress_bar
from cali_nav.sim.gazebo.model_swap import ModelSwap
from cali_nav.sim.gazebo.observer import Observer
from cali_nav.sim.gazebo.simulator import simulate
from cali_nav.sim.mission import Mission, Recording


def run_in_gazebo(mission: Mission, recording: Recording, log: Path) -> None:
    robot, judge = mission.robot, recording.judge
    print(enter_private_network(), file=sys.stderr)
    with tempfile.NamedTemporaryFile(suffix=".yaml") as params, log.open("w") as output:
        mission.configuration.save(Path(params.name))
        bringup = Bringup.model_validate(
            {"robot": mission.robot_name, "sim": True, "params": params.name}
        )
        with (
            running(stack_processes(bringup), output) as processes,
            ros_executor([]) as executor,
            simulate(executor, robot, recording, mission.pace) as simulator,
            progress_bar(mission.name, 1) as show,
        ):
            Observer(simulator, robot, recording)
            if mission.swap_to:
                simulator.swap = ModelSwap(simulator.node, mission.swap_to)
            while not judge.ending:
                simulator.spin_once()
                for name, process in processes.items():
                    if process.poll() is not None:
                        raise InputError(f"The node {name} ended during the mission. See {log}.")
                show(judge.share_done, _remark(recording))


def _remark(recording: Recording) -> str:
    if not recording.events:
        return "starting Gazebo and the stack"
    judge = recording.judge
    return f"{judge.distance:.1f} m in {judge.time:.0f} s, {recording.events[-1][1].state}"
