"""What the operator can have the stack do."""

import asyncio
import time
from typing import Any

from rclpy.client import Client
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from std_msgs.msg import Bool, Header
from std_srvs.srv import SetBool, Trigger

from cali_nav.console.lookout import Lookout
from cali_nav.errors import InputError
from cali_nav.geometry.pose import Pose, Velocity
from cali_nav.nodes import messages, topics
from cali_nav.nodes.stack_node import remap_arguments
from cali_nav.planning.status import State
from cali_nav.robot import Robot

PATIENCE = 5.0
"""A node that has restarted can take 4 s to be found again."""
STOP_PATIENCE = 2.0
TRIGGERS = (topics.CANCEL, topics.FOLLOW_TRAIL, topics.SAVE_SAMPLE)


class Controls(Node):
    def __init__(self, robot: Robot, lookout: Lookout) -> None:
        super().__init__(
            "console_controls",
            namespace=lookout.get_namespace(),
            cli_args=remap_arguments(robot),
            start_parameter_services=False,
        )
        self._limits, self._lookout = robot.limits, lookout
        # The guard hears e_stop with several profiles. That one does not match is no fault.
        quiet = PublisherEventCallbacks(use_default_callbacks=False)
        self._stop, self._teleop, self._waypoints = (
            self.create_publisher(topic.type, topic.name, topic.qos, event_callbacks=quiet)
            for topic in (topics.E_STOP, topics.TELEOP, topics.WAYPOINTS)
        )
        self._services_by_name: dict[str, Client] = {}
        for name in TRIGGERS:
            self._client(Trigger, name)
        self._client(SetBool, topics.ARM)

    def press_stop(self) -> None:
        self._stop.publish(Bool(data=True))

    async def stop(self) -> str:
        """Sent again and again, until the guard says that it has stopped."""
        began = time.monotonic()
        while time.monotonic() < began + STOP_PATIENCE:
            self.press_stop()
            await asyncio.sleep(0.05)
            status = self._lookout.latest(topics.STATUS)
            if status and status.at > began and status.message.name == State.EMERGENCY_STOP:
                return "Stopped."
        raise InputError("The guard has not confirmed the stop. Use the robot's own stop.")

    def release(self) -> str:
        self._stop.publish(Bool(data=False))
        return "The stop is released. Arm to go on."

    async def arm(self, armed: bool) -> str:
        # An arming that waited for the guard to return would come unlooked for.
        if armed and not self._client(SetBool, topics.ARM).service_is_ready():
            raise InputError("The guard is not running.")
        return _message_of(await self.call(SetBool, topics.ARM, data=armed))

    async def trigger(self, service: str) -> str:
        return _message_of(await self.call(Trigger, service))

    def go(self, goals: list[tuple[float, float]], frame: str) -> str:
        if not self._waypoints.get_subscription_count():
            raise InputError("The planner is not listening.")
        path = messages.to_path([Pose(*goal) for goal in goals], Header(frame_id=frame))
        self._waypoints.publish(path)
        return "The goal is sent." if len(goals) == 1 else f"{len(goals)} waypoints are sent."

    def drive(self, forward: float, left: float) -> None:
        """In shares of the cruise limits."""
        limits = self._limits
        command = Velocity(forward * limits.cruise_speed, left * limits.cruise_turn_rate)
        self._teleop.publish(messages.to_twist(command))

    async def call(self, kind: Any, name: str, **fields: object) -> Any:
        client = self._client(kind, name)
        try:
            async with asyncio.timeout(PATIENCE):
                while not client.service_is_ready():
                    await asyncio.sleep(0.05)
                reply = client.call_async(kind.Request(**fields))
                while not reply.done():
                    await asyncio.sleep(0.01)
        except TimeoutError:
            raise InputError(f"Nothing answered on {name} in {PATIENCE:g} s.") from None
        return reply.result()

    def _client(self, kind: Any, name: str) -> Client:
        if name not in self._services_by_name:
            self._services_by_name[name] = self.create_client(kind, name)
        return self._services_by_name[name]


def _message_of(reply: Any) -> str:
    if not reply.success:
        raise InputError(reply.message)
    return str(reply.message)
