"""The segmenter node."""

from rclpy.duration import Duration
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.nodes import topics
from cali_nav.nodes.camera_feed import CameraFeed
from cali_nav.nodes.class_table import ClassTable
from cali_nav.nodes.messages import to_image
from cali_nav.nodes.stack_node import StackNode
from cali_nav.perception.decoding import decode
from cali_nav.perception.picture_watch import PictureWatch
from cali_nav.perception.segmenter import Model
from cali_nav.perception.settings import SegmenterSettings
from cali_nav.perception.steadying import Steadier
from cali_nav.planning.odometry_messages import seconds

SILENCE = 1.0


class Segmenter(StackNode[SegmenterSettings]):
    """Labels each camera frame."""

    def prepare(self) -> None:
        self._load(self.settings)

    def adopt(self, settings: SegmenterSettings) -> None:
        # The same path may hold a newer model.
        if self._live.being_set & {"model", "threads", "provider"}:
            self._load(settings)

    def connect(self) -> None:
        self._classes = self.publisher(topics.CLASSES)
        self._last_change = self.publisher(topics.LAST_CHANGE)
        self._labels = self.publisher(topics.LABELS)
        self._confidence = self.publisher(topics.CONFIDENCE)
        self._entropy = self.publisher(topics.ENTROPY)
        self._watch, self._changed = PictureWatch(), Header()
        self._table: ClassTable | None = None
        self._table_heard = False
        self._frame_at = self.now()
        self._feed = CameraFeed(self, self._on_frame)
        self.every(SILENCE / 4, self._notice_silence)

    def _load(self, settings: SegmenterSettings) -> None:
        path = settings.model_path
        self._model, self._steadier = Model(path, settings.threads, settings.provider), Steadier()
        self.figures["model"] = f"{path.name} ({self._model.digest})"
        self.figures["provider"] = self._model.provider

    def _on_frame(self, frame: Image | CompressedImage) -> None:
        self._frame_at = self.now()
        try:
            rgb = decode(frame)
            if self._watch.has_changed(rgb):
                self._changed = frame.header
        except InputError as error:
            self.set_fault(f"{self._feed.topic}: {error}")
            return
        self.set_fault(self._feed.complaint)
        if self._table_is_known(seconds(frame.header.stamp)):
            self._segment(rgb, frame.header)

    def _table_is_known(self, stamp: float) -> bool:
        """No labels go out until every listener has the table that they are to be read with."""
        table = self._table
        if table is None or table.model != self._model.digest or stamp < table.first_stamp:
            self._table = ClassTable(self._model.info.classes, self._model.digest, stamp)
            self._classes.publish(self._table.to_message())
            self._table_heard = False
        elif not self._table_heard:
            self._table_heard = self._classes.wait_for_all_acked(Duration(seconds=0.05))
        return self._table_heard

    def _segment(self, rgb: Pixels, header: Header) -> None:
        raw, size = self._model.predict(rgb), self._model.label_size(rgb)
        prediction = self._steadier.steady(raw, self.settings.steadying)
        self._last_change.publish(self._changed)
        self._confidence.publish(to_image(prediction.confidence(size), header))
        self._labels.publish(to_image(prediction.labels(size), header))
        if self._entropy.get_subscription_count():
            self._entropy.publish(to_image(raw.entropy(size), header))

    def _notice_silence(self) -> None:
        if self.now() - self._frame_at > SILENCE:
            self.set_fault(self._feed.explain_silence())
