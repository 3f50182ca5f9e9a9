"""The cost_image_builder node."""

from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import Image

from cali_nav.errors import InputError
from cali_nav.geometry.camera import hidden_pixels
from cali_nav.nodes import topics
from cali_nav.nodes.class_table import ClassTable
from cali_nav.nodes.image_pair import ImagePair
from cali_nav.nodes.messages import from_image, to_image
from cali_nav.nodes.stack_node import StackNode
from cali_nav.perception.cost_image import BLOCKED, build_costs, check_class_names
from cali_nav.perception.settings import CostSettings
from cali_nav.planning.odometry_messages import seconds
from cali_nav.robot import Robot


class CostImageBuilder(StackNode[CostSettings]):
    """Turns each label image into the cost image that the planner reads."""

    def __init__(self, name: str, robot: Robot, settings: CostSettings) -> None:
        super().__init__(name, robot, settings)
        self._known_classes: set[str] = set()
        """Of every model so far: their parameters outlive them."""

    def connect(self) -> None:
        self._terrain = self.publisher(topics.TERRAIN_IMAGE)
        self._costs = self.publisher(topics.COST_IMAGE)
        self._table: ClassTable | None = None
        self.subscribe(topics.CLASSES, self._on_classes)
        ImagePair(self, topics.LABELS, topics.CONFIDENCE, self._on_labels)

    def _on_classes(self, message: DiagnosticStatus) -> None:
        self._table = ClassTable.from_message(message)
        self._known_classes.update(self._table.classes)
        for name in self._table.classes:
            self._live.declare(f"class_costs.{name}", BLOCKED)

    def _on_labels(self, labels: Image, confidence: Image | None) -> None:
        if self._table is None or seconds(labels.header.stamp) < self._table.first_stamp:
            self.set_fault(f"waiting for the model's class table on {topics.CLASSES.name}")
            return
        try:
            check_class_names(self._known_classes, self.settings)
            certainty = confidence and from_image(confidence, "mono8")
            ids = from_image(labels, "mono8")
            hidden = hidden_pixels(self.robot.camera.mask, (labels.width, labels.height))
            costs = build_costs(ids, certainty, self._table.classes, self.settings, hidden)
        except InputError as error:
            self.set_fault(str(error))
            return
        self._terrain.publish(to_image(costs.terrain, labels.header))
        self._costs.publish(to_image(costs.image, labels.header))
        self.set_fault(None)
