"""From camera frames to commands in one process, without ROS."""

from dataclasses import dataclass

from cali_nav.configuration import Configuration, load_configuration
from cali_nav.geometry.arrays import Pixels
from cali_nav.geometry.camera import hidden_pixels
from cali_nav.perception.cost_image import Costs, build_costs, check_class_names
from cali_nav.perception.labeller import Labeller, Labelling
from cali_nav.perception.model import Model
from cali_nav.planning.navigator import Frame, Navigator
from cali_nav.planning.status import Plan
from cali_nav.robot import Robot


@dataclass(frozen=True)
class Step:
    labelling: Labelling
    costs: Costs
    plan: Plan


class Pipeline:
    """What the first three nodes do. `navigator` takes the calibration, odometry and goals.

    There is no guard: whoever calls it must stop the robot when the calls cease.
    """

    def __init__(self, robot: Robot, configuration: Configuration | None = None) -> None:
        self._robot, self._configuration = robot, configuration or load_configuration()
        settings = self._configuration.segmenter
        self.model = Model(settings.model_path, settings.threads, settings.provider)
        check_class_names(self.model.info.classes, self._configuration.cost_image_builder)
        self._labeller = Labeller(self.model)
        self.navigator = Navigator(robot, self._configuration.local_planner)

    def step(self, rgb: Pixels, stamp: float, now: float) -> Step:
        """`stamp` is when the frame was taken. Raises InputError for a blank picture."""
        labelling = self.label(rgb)
        costs = self.cost(labelling)
        plan = self.navigator.plan(Frame(stamp, costs, labelling.picture_changed), now)
        self.navigator.think_ahead()
        return Step(labelling, costs, plan)

    def label(self, rgb: Pixels) -> Labelling:
        return self._labeller.label(rgb, self._configuration.segmenter.steadying)

    def cost(self, labelling: Labelling) -> Costs:
        height, width = labelling.labels.shape
        return build_costs(
            labelling.labels,
            labelling.confidence,
            self.model.info.classes,
            self._configuration.cost_image_builder,
            hidden_pixels(self._robot.camera.mask, (width, height)),
        )
