"""The hard_sample_recorder node."""

import math
import os
import socket
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import Image
from std_srvs.srv import Trigger

from cali_nav.errors import InputError
from cali_nav.nodes import messages, topics
from cali_nav.nodes.camera_feed import CameraFeed
from cali_nav.nodes.class_table import ClassTable
from cali_nav.nodes.image_pair import ImagePair
from cali_nav.nodes.odometry_feed import subscribe_to_odometry
from cali_nav.nodes.stack_node import StackNode
from cali_nav.perception.decoding import decode
from cali_nav.planning.odometry import Odometry
from cali_nav.planning.odometry_messages import seconds
from cali_nav.planning.status import State
from cali_nav.samples.recorder import Recorder, Sighting
from cali_nav.samples.sample import Reason
from cali_nav.samples.settings import RecorderSettings

INTERVENTIONS: dict[str, Reason] = {
    State.TELEOPERATED: "takeover",
    State.EMERGENCY_STOP: "emergency stop",
}
REQUEST_PATIENCE = 0.2


class HardSampleRecorder(StackNode[RecorderSettings]):
    """Saves the frames that confuse the model.

    Callbacks only keep references. Decoding, scoring and the disk are left to one thread of the
    lowest priority, and frames that come while it is busy are passed over.
    """

    def prepare(self) -> None:
        self._recorder = self._open(self.settings)

    def adopt(self, settings: RecorderSettings) -> None:
        if settings.store_path != self.settings.store_path:
            self._recorder = self._open(settings)
        self._recorder.settings = settings

    def connect(self) -> None:
        self._frames: deque[Any] = deque(maxlen=6)
        self._prediction: tuple[Image, Image | None] | None = None
        self._odometry: deque[Odometry] = deque(maxlen=50)
        self._table: ClassTable | None = None
        self._looked_at, self._in_control = -math.inf, False
        self._worker = ThreadPoolExecutor(1, initializer=_step_back)
        self._jobs: deque[Future[Any]] = deque()
        self._unmended_since = -1
        CameraFeed(self, self._on_frame)
        subscribe_to_odometry(self, self._odometry.append)
        self.subscribe(topics.CLASSES, self._on_classes)
        self.subscribe(topics.STATUS, self._on_status)
        ImagePair(self, topics.ENTROPY, topics.LABELS, self._on_prediction)
        self.serve(Trigger, topics.SAVE_SAMPLE, self._on_request)
        self.every(0.5, self._collect)

    def disconnect(self) -> None:
        self._worker.shutdown()

    def _open(self, settings: RecorderSettings) -> Recorder:
        try:
            recorder = Recorder(settings)
        except OSError as error:
            raise InputError(f"{settings.store_path} cannot be used: {error.strerror}.") from None
        self.figures[topics.STORE] = str(settings.store_path.absolute())
        self.figures[topics.HOST] = socket.gethostname()
        return recorder

    def _on_classes(self, message: DiagnosticStatus) -> None:
        self._table = ClassTable.from_message(message)

    def _on_frame(self, frame: Any) -> None:
        self._frames.append(frame)
        # A node that wakes late is handed a frame and its prediction at once, in either order.
        if self._prediction and self._prediction[0].header.stamp == frame.header.stamp:
            self._on_prediction(*self._prediction)

    def _on_prediction(self, entropy: Image, labels: Image | None) -> None:
        self._prediction = entropy, labels
        stamp, table = seconds(entropy.header.stamp), self._table
        if not (labels and table) or stamp < table.first_stamp:
            return
        if 0 <= stamp - self._looked_at < 0.95 / self.settings.rate or self._is_busy():
            return
        frames = (frame for frame in self._frames if frame.header.stamp == entropy.header.stamp)
        if frame := next(frames, None):
            self._looked_at, pose, recorder = stamp, self._pose_at(stamp), self._recorder

            def look() -> None:
                pixels = (messages.from_image(image, "mono8") for image in (labels, entropy))
                rgb, (ids, doubt) = decode(frame), pixels
                recorder.look(Sighting(stamp, rgb, ids, doubt, table.classes, table.model, pose))

            self._start(look)

    def _pose_at(self, stamp: float) -> tuple[float, float, float] | None:
        near = min(self._odometry, key=lambda sample: abs(sample.stamp - stamp), default=None)
        if near is None or abs(near.stamp - stamp) > 0.3:
            return None
        pose = near.pose.moved(near.velocity, stamp - near.stamp)
        return (pose.x, pose.y, pose.yaw) if math.isfinite(pose.x + pose.y + pose.yaw) else None

    def _on_status(self, message: DiagnosticStatus) -> None:
        reason = INTERVENTIONS.get(message.name)
        if reason and self._in_control:
            self._start(partial(self._recorder.save_history, reason))
        self._in_control = not reason and message.name != State.DISARMED

    def _on_request(self, _: Trigger.Request) -> str:
        job = self._start(self._recorder.save_latest)
        try:
            return f"Saved as {job.result(REQUEST_PATIENCE)}."
        except TimeoutError:
            return "It is being saved."
        except OSError as error:
            raise InputError(self._explain(error)) from None

    def _start(self, work: Callable[[], Any]) -> Future[Any]:
        self._jobs.append(self._worker.submit(work))
        return self._jobs[-1]

    def _is_busy(self) -> bool:
        return bool(self._jobs) and not self._jobs[-1].done()

    def _collect(self) -> None:
        """A fault is reported until another sample has been saved."""
        while self._jobs and self._jobs[0].done():
            try:
                self._jobs.popleft().result()
            except (InputError, OSError) as error:
                self._unmended_since = self._recorder.saved
                self.set_fault(self._explain(error))
        if self._recorder.saved != self._unmended_since:
            self.set_fault(None)
        self.figures["samples saved"] = str(self._recorder.saved)

    def _explain(self, error: Exception) -> str:
        if isinstance(error, OSError):
            return f"A sample could not be saved in {self.settings.store_path}: {error.strerror}."
        return str(error)


def _step_back() -> None:
    os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)
