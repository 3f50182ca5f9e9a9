"""Gazebo with the robot in it, and the operator who arms the stack and gives it the goals."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.clock import Clock, ClockType
from rclpy.executors import Executor
from rclpy.node import Node
from std_msgs.msg import Header
from std_srvs.srv import SetBool

from cali_nav.bridges.gazebo import GazeboBridge
from cali_nav.errors import InputError
from cali_nav.geometry.pose import Pose
from cali_nav.nodes import messages, topics
from cali_nav.nodes.stack_node import remap_arguments
from cali_nav.planning.status import State
from cali_nav.robot import Robot
from cali_nav.sim.gazebo.model_swap import ModelSwap
from cali_nav.sim.gazebo.referee import Referee
from cali_nav.sim.gazebo.server import Server, gazebo_server
from cali_nav.sim.gazebo.world import write_mission_world
from cali_nav.sim.mission import Recording

START_PATIENCE = 90.0
DISCOVERY_TIME = 3.5


class Simulator:
    def __init__(
        self, executor: Executor, server: Server, robot: Robot, recording: Recording, arm: bool
    ) -> None:
        self._executor, self._server, self._recording = executor, server, recording
        self.node = Node("simulator", cli_args=remap_arguments(robot))
        executor.add_node(self.node)
        # Discovery takes a moment, and nothing may be published before it. Gazebo loads meanwhile.
        time.sleep(DISCOVERY_TIME)
        self._refuse_a_real_robot(ours=0)
        self.node.create_timer(
            0.5,
            lambda: self._refuse_a_real_robot(ours=1),
            clock=Clock(clock_type=ClockType.STEADY_TIME),
        )
        self.bridge = GazeboBridge(self.node, server, robot)
        self.referee = Referee(server, recording.judge)
        self._arm = self.node.create_client(SetBool, topics.ARM) if arm else None
        self._goals = self.node.create_publisher(topics.WAYPOINTS.type, topics.WAYPOINTS.name, 1)
        self._planner = "the planner has not reported"
        self._deadline = time.monotonic() + START_PATIENCE
        self.started = False
        self.swap: ModelSwap | None = None
        for topic, callback in (
            (topics.PLANNER_STATUS, self._on_planner),
            (topics.STATUS, self._on_status),
        ):
            self.node.create_subscription(topic.type, topic.name, callback, topic.qos)
        server.control(pause=False)

    def spin_once(self) -> None:
        self._executor.spin_once(timeout_sec=0.05)
        self._server.check_running()
        self.referee.catch_up()
        if not self.started and time.monotonic() > self._deadline:
            raise InputError(
                f"The stack was not ready after {START_PATIENCE:.0f} s: {self._planner}."
            )

    def _on_planner(self, message: DiagnosticStatus) -> None:
        """The planner is idle once frames and odometry reach it, and leaves that with its goals."""
        status = messages.from_status(message)
        self._planner = status.reason
        if self.started or status.state == State.STOPPED:
            return
        if self.swap and not self.swap.advance():
            return
        if status.state == State.IDLE:
            goals = [Pose(x, y) for x, y in self._recording.judge.scene.goals_from_start()]
            self._goals.publish(messages.to_path(goals, Header(frame_id="odom")))
        elif self._arm is None or self._arm.service_is_ready():
            if self._arm:
                self._arm.call_async(SetBool.Request(data=True))
            self._recording.clock_start = self.referee.start_clock()
            self.started = True

    def _refuse_a_real_robot(self, ours: int) -> None:
        if self.node.count_publishers(self.node.resolve_topic_name(topics.ODOM.name)) > ours:
            raise InputError(
                "Something else publishes odom in this ROS domain. It may be a real robot, which "
                "the simulation would drive. Unset ROS_DOMAIN_ID, and a free domain is chosen."
            )

    def _on_status(self, message: DiagnosticStatus) -> None:
        if self.started:
            self._recording.note_status(messages.from_status(message))


@contextmanager
def simulate(
    executor: Executor, robot: Robot, recording: Recording, pace: float = 1.0, arm: bool = True
) -> Iterator[Simulator]:
    scene = recording.judge.scene
    with tempfile.TemporaryDirectory(prefix="cali_nav-") as folder:
        world = write_mission_world(scene, robot, pace, Path(folder))
        with gazebo_server(world, scene.seed) as server:
            simulator = Simulator(executor, server, robot, recording, arm)
            with closing(simulator.referee.mover):
                yield simulator
