"""The program behind `sim:=true`: Gazebo, for a stack that is started beside it."""

import argparse
import sys
from pathlib import Path

from rclpy.utilities import remove_ros_args

from cali_nav.configuration import Configuration
from cali_nav.errors import InputError
from cali_nav.nodes.spinning import ros_executor
from cali_nav.processes import stop_requests
from cali_nav.robot import DEFAULT_ROBOT
from cali_nav.sim.forest import generate_forest
from cali_nav.sim.gazebo.simulator import simulate
from cali_nav.sim.mission import Mission, Recording
from cali_nav.sim.scene import load_scene


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--robot", default=DEFAULT_ROBOT)
    parser.add_argument("--scene", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--disarmed", action="store_true")
    try:
        _run(parser.parse_args(remove_ros_args()[1:]))
    except InputError as error:
        print(f"simulator: {error}", file=sys.stderr)
        return 2
    return 0


def _run(arguments: argparse.Namespace) -> None:
    stop = stop_requests()
    scene = load_scene(arguments.scene) if arguments.scene else generate_forest(arguments.seed)
    mission = Mission("simulation", scene, arguments.robot, Configuration(), "gazebo")
    recording = Recording(mission)
    judge, told = recording.judge, False
    with (
        ros_executor() as executor,
        simulate(executor, mission.robot, recording, arm=not arguments.disarmed) as simulator,
    ):
        # It goes on after the mission, for further goals.
        while not stop.made:
            simulator.spin_once()
            if judge.ending and not told:
                told = True
                outcome = f"{judge.ending.outcome} after {judge.distance:.1f} m"
                simulator.node.get_logger().info(f"mission {outcome}: {judge.ending.reason}")


if __name__ == "__main__":
    sys.exit(main())
