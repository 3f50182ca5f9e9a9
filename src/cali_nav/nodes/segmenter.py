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
from cali_nav.nodes.segmenter_display import SegmenterDisplay
from cali_nav.nodes.stack_node import StackNode
from cali_nav.perception.decoding import decode
from cali_nav.perception.labeller import Labeller, Labelling
from cali_nav.perception.model import Model
from cali_nav.perception.settings import SegmenterSettings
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
        self._display = SegmenterDisplay(self)
        self._changed: Header | None = None
        self._table: ClassTable | None = None
        self._table_heard = False
        self._frame_at = self.now()
        self._feed = CameraFeed(self, self._on_frame)
        self.every(SILENCE / 4, self._notice_silence)

    @property
    def _model(self) -> Model:
        return self._labeller.model

    def _load(self, settings: SegmenterSettings) -> None:
        path = settings.model_path
        self._labeller = Labeller(Model(path, settings.threads, settings.provider))
        self.figures["model"] = f"{path.name} ({self._model.digest})"
        self.figures["provider"] = self._model.provider

    def _on_frame(self, frame: Image | CompressedImage) -> None:
        self._frame_at = self.now()
        rgb = labels = None
        try:
            rgb = decode(frame, enough=self._model.input_size)
            labels = self._label(rgb, frame.header)
            self.set_fault(self._feed.complaint)
        except InputError as error:
            self.set_fault(f"{self._feed.topic}: {error}")
        if rgb is not None:
            self._display.show(frame, rgb, labels, self._model.info.colours)

    def _label(self, rgb: Pixels, header: Header) -> Pixels:
        labelling = self._labeller.label(rgb, self.settings.steadying)
        if labelling.picture_changed or not self._changed:
            self._changed = header
        if self._table_is_known(seconds(header.stamp)):
            self._publish(labelling, header)
        return labelling.labels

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

    def _publish(self, labelling: Labelling, header: Header) -> None:
        self._confidence.publish(to_image(labelling.confidence, header))
        self._labels.publish(to_image(labelling.labels, header))
        self._last_change.publish(self._changed)
        if self._entropy.get_subscription_count():
            self._entropy.publish(to_image(labelling.entropy(), header))

    def _notice_silence(self) -> None:
        if self.now() - self._frame_at > SILENCE:
            self.set_fault(self._feed.explain_silence())
