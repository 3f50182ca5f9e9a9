"""The segmenter's pictures for people. None is drawn without a subscriber."""

import array

from sensor_msgs.msg import CompressedImage, Image

from cali_nav.datasets.pictures import jpeg_of
from cali_nav.geometry.arrays import Pixels
from cali_nav.nodes import topics
from cali_nav.nodes.glimpses import Glimpses
from cali_nav.nodes.messages import to_image
from cali_nav.nodes.stack_node import StackNode
from cali_nav.perception.classes import Colour
from cali_nav.perception.resizing import no_wider, shrink
from cali_nav.planning.odometry_messages import seconds
from cali_nav.reporting.overlay import with_labels

PREVIEW_WIDTH, PREVIEW_QUALITY = 640, 75


class SegmenterDisplay:
    def __init__(self, node: StackNode) -> None:
        self._preview, self._overlay = map(node.publisher, (topics.PREVIEW, topics.OVERLAY))
        self._glimpses = Glimpses()

    def show(
        self,
        frame: Image | CompressedImage,
        rgb: Pixels,
        labels: Pixels | None,
        colours: tuple[Colour, ...],
    ) -> None:
        """A frame that could not be labelled is still shown: it tells the operator why."""
        if not self._glimpses.includes(seconds(frame.header.stamp)):
            return
        if self._preview.get_subscription_count():
            if isinstance(frame, Image):
                jpeg = array.array("B", jpeg_of(no_wider(rgb, PREVIEW_WIDTH), PREVIEW_QUALITY))
                frame = CompressedImage(header=frame.header, format="jpeg", data=jpeg)
            self._preview.publish(frame)
        if labels is not None and self._overlay.get_subscription_count():
            small = shrink(rgb, (labels.shape[1], labels.shape[0]))
            self._overlay.publish(to_image(with_labels(small, labels, colours), frame.header))
