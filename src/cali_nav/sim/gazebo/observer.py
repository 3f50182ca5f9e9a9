"""Records what the stack saw and chose, from its topics."""

import time
from typing import Any

from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Path
from sensor_msgs.msg import Image

from cali_nav.geometry.camera import Camera
from cali_nav.nodes import messages, topics
from cali_nav.nodes.class_table import ClassTable
from cali_nav.planning.odometry_messages import from_pose, seconds
from cali_nav.robot import Robot
from cali_nav.sim.gazebo.messages import pixels_of, stamp_of
from cali_nav.sim.gazebo.simulator import Simulator
from cali_nav.sim.gazebo.world import lens_of
from cali_nav.sim.mission import Recording


class Observer:
    def __init__(self, simulator: Simulator, robot: Robot, recording: Recording) -> None:
        self._simulator, self._recording = simulator, recording
        self._camera = Camera(lens_of(robot), robot.camera)
        self._labels: Image | None = None
        for topic, callback in (
            (topics.PLANNED, self._on_planned),
            (topics.CLASSES, self._on_classes),
            (topics.LABELS, self._on_labels),
            (topics.LOCAL_PLAN, self._on_arc),
        ):
            simulator.node.create_subscription(topic.type, topic.name, callback, topic.qos)

    def _on_classes(self, message: Any) -> None:
        self._recording.classes = ClassTable.from_message(message).classes

    def _on_labels(self, labels: Image) -> None:
        self._labels = labels

    def _on_planned(self, command: TwistStamped) -> None:
        if found := self._frame_of(command):
            self._recording.note_latency(time.monotonic() - found[1])

    def _on_arc(self, plan: Path) -> None:
        if (found := self._frame_of(plan)) and self._labels:
            body, *_ = from_pose(plan.poses[0].pose)
            arc = body.to_local(messages.positions_of(plan.poses))
            labels = messages.from_image(self._labels, "mono8")
            self._recording.film(pixels_of(found[0]), labels, self._camera, arc)

    def _frame_of(self, message: Any) -> tuple[Any, float] | None:
        stamp = seconds(message.header.stamp)
        frames = list(self._simulator.bridge.frames) if self._simulator.started else []
        return next((item for item in frames if abs(stamp_of(item[0]) - stamp) < 1e-4), None)
