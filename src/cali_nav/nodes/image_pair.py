"""Two images of one frame, which arrive on separate topics."""

from collections.abc import Callable

from sensor_msgs.msg import Image

from cali_nav.nodes.stack_node import StackNode
from cali_nav.nodes.topics import Topic


class ImagePair:
    """Calls back once both have come. If nobody publishes the second, the first goes alone."""

    def __init__(
        self,
        node: StackNode,
        main: Topic,
        companion: Topic,
        callback: Callable[[Image, Image | None], None],
    ) -> None:
        self._callback = callback
        self._main: Image | None = None
        self._companion: Image | None = None
        self._companions = node.subscribe(companion, self._on_companion)
        node.subscribe(main, self._on_main)

    def _on_main(self, image: Image) -> None:
        if self._companions.get_publisher_count() == 0:
            self._callback(image, None)
        else:
            self._main = image
            self._deliver()

    def _on_companion(self, image: Image) -> None:
        self._companion = image
        self._deliver()

    def _deliver(self) -> None:
        main, companion = self._main, self._companion
        if main and companion and main.header.stamp == companion.header.stamp:
            self._main = self._companion = None
            self._callback(main, companion)
