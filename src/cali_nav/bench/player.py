"""Plays the robot's part: sends the footage, and notes when each command comes back."""

import array
import time
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import cv2
from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.publisher import Publisher
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from cali_nav.bench.footage import JPEG_QUALITY, RATE, SIZE, Footage, lens_at
from cali_nav.bench.stages import picture_of
from cali_nav.datasets.pictures import jpeg_of
from cali_nav.geometry.arrays import Pixels, Size
from cali_nav.nodes import messages, topics
from cali_nav.planning.odometry_messages import seconds


@dataclass(frozen=True)
class Feed:
    jpeg: bool
    size: Size = SIZE
    rate: int = RATE
    tuned: bool = True
    """The driver uses params/fastdds.xml, as our bridges do."""

    def __str__(self) -> str:
        form = f"{self.size[0]}×{self.size[1]} {'JPEG' if self.jpeg else 'raw'}, {self.rate} Hz"
        return form if self.tuned else f"{form}, default DDS"


class Player(Node):
    def __init__(self, executor: Executor, footage: Footage, feed: Feed) -> None:
        super().__init__("bench")
        self._spinner, self._footage, self._feed = executor, footage, feed
        self._jpegs = footage.jpegs
        if feed.jpeg and feed.size != SIZE:
            self._jpegs = [jpeg_of(self._fitted(jpeg), JPEG_QUALITY) for jpeg in footage.jpegs]
        self._frames = self.publisher(topics.COMPRESSED_IMAGE if feed.jpeg else topics.IMAGE)
        self._odometry = self.publisher(topics.ODOM)
        self._info = self.publisher(topics.CAMERA_INFO._replace(qos=topics.LATCHED))
        self._info.publish(messages.to_camera_info(lens_at(feed.size), Header()))
        self._ready: tuple[int, Image | CompressedImage] | None = None
        self._due = time.monotonic()
        self.plans: list[tuple[float, int, bool]] = []
        """The frame's stamp, when the planner answered (ns), and whether it moves the robot."""
        self._commands: list[tuple[int, int]] = []
        """When the guard sent it, and when DDS had delivered it (ns)."""
        for topic, callback in (
            (topics.PLANNED, self._on_plan),
            (topics.COMMAND, self._on_command),
        ):
            self.create_subscription(topic.type, topic.name, callback, 100)  # type: ignore[arg-type]
        executor.add_node(self)

    def publisher(self, topic: topics.Topic) -> Publisher:
        return self.create_publisher(topic.type, topic.name, topic.qos)

    def play(self) -> float:
        """The whole footage at its own speed. Gives the seconds that it took."""
        self.plans.clear()
        began = time.monotonic()
        while (index := int((self._due - began) * RATE + 0.5)) < len(self._jpegs):
            self.show(max(index, 0))
        return time.monotonic() - began

    def show(self, index: int, with_frame: bool = True) -> None:
        """Sends one frame, and waits until the next is due."""
        # Made ready before it is stamped: a driver stamps what it is about to send.
        frame = self._frame(index) if with_frame else None
        now = time.time()
        self._odometry.publish(messages.to_odometry(self._footage.odometry(index, now)))
        if frame:
            frame.header.stamp = messages.to_stamp(time.time())
            self._frames.publish(frame)
        self._due = max(self._due + 1 / self._feed.rate, time.monotonic())
        # Asleep while the stack works, and DDS keeps the time of each arrival.
        time.sleep(max(self._due - time.monotonic() - 0.003, 0))
        while (left := self._due - time.monotonic()) > 0 or self._is_behind():
            self._spinner.spin_once(timeout_sec=max(left, 0))

    def delays(self) -> list[float]:
        """From each frame's stamp to the arrival of the first command that follows its plan."""
        stamps = {bisect_left(self._commands, (sent,)): stamp for stamp, sent, _ in self.plans}
        return [
            self._commands[index][1] * 1e-9 - stamp
            for index, stamp in stamps.items()
            if index < len(self._commands)
        ]

    def _is_behind(self) -> bool:
        heard = len(self.plans) + len(self._commands)
        self._spinner.spin_once(timeout_sec=0)
        return len(self.plans) + len(self._commands) > heard

    def _frame(self, index: int) -> Image | CompressedImage:
        if self._ready is None or self._ready[0] != index:
            jpeg = self._jpegs[index]
            if self._feed.jpeg:
                self._ready = index, CompressedImage(format="jpeg", data=array.array("B", jpeg))
            else:
                self._ready = index, messages.to_image(self._fitted(jpeg), Header())
        return self._ready[1]

    def _fitted(self, jpeg: bytes) -> Pixels:
        """A wider picture has the same view across, and less of it up and down."""
        rgb, (width, height) = picture_of(jpeg), self._feed.size
        cut = (len(rgb) - rgb.shape[1] * height // width) // 2
        return cv2.resize(rgb[cut : len(rgb) - cut], (width, height))

    def _on_plan(self, plan: Any, info: dict[str, Any]) -> None:
        moves = bool(plan.twist.linear.x or plan.twist.angular.z)
        self.plans.append((seconds(plan.header.stamp), info["source_timestamp"], moves))

    def _on_command(self, _: Any, info: dict[str, Any]) -> None:
        self._commands.append((info["source_timestamp"], info["received_timestamp"]))
