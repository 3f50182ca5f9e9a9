"""The stack riding along: it sees and plans, but somebody else drove."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cali_nav.configuration import Configuration
from cali_nav.geometry.arrays import Pixels
from cali_nav.geometry.camera import Camera, Lens
from cali_nav.perception.cost_image import BLOCKED, build_costs
from cali_nav.perception.picture_watch import PictureWatch
from cali_nav.perception.segmenter import Model
from cali_nav.perception.steadying import Steadier
from cali_nav.planning.missions import TrailFollowing
from cali_nav.planning.navigator import Frame, Navigator
from cali_nav.planning.odometry import LostError, Odometry
from cali_nav.planning.status import Plan, State, stand
from cali_nav.robot import Robot

_ENDINGS = (State.IDLE, State.REACHED, State.BLOCKED, State.STUCK)


@dataclass(frozen=True)
class Glance:
    labels: Pixels
    entropy: float
    drivable_share: float
    """Of the picture's lower half."""
    plan: Plan
    camera: Camera | None


class Shadow:
    """With odometry it follows the trail. Without, it only looks."""

    def __init__(self, model: Model, robot: Robot, configuration: Configuration) -> None:
        self._model, self._robot, self._configuration = model, robot, configuration
        self._navigator = Navigator(robot, configuration.local_planner)
        self._steadier, self._watch = Steadier(), PictureWatch()
        self.has_odometry = self.has_calibration = False
        self._state = State.IDLE

    @property
    def remarks(self) -> list[str]:
        if not self.has_odometry:
            return ["It has no odometry, so frames were labelled but nothing was planned."]
        known = self.has_calibration or self._configuration.local_planner.calibration_file
        return [] if known else ["It has no camera_info, so the profile's field of view was used."]

    def calibrate(self, info: Any) -> None:
        self.has_calibration = True
        self._navigator.hear_camera_info(info)

    def add_odometry(self, sample: Odometry, now: float) -> None:
        self.has_odometry = True
        with suppress(LostError):
            self._navigator.add_odometry(sample, now)

    def look(self, rgb: Pixels, stamp: float, now: float) -> Glance:
        changed, settings = self._watch.has_changed(rgb), self._configuration
        raw, size = self._model.predict(rgb), self._model.label_size(rgb)
        prediction = self._steadier.steady(raw, settings.segmenter.steadying)
        labels, classes = prediction.labels(size), self._model.info.classes
        hidden = self._robot.camera.hidden(size)
        costs = build_costs(
            labels, prediction.confidence(size), classes, settings.cost_image_builder, hidden
        )
        if not self.has_calibration:
            self._navigator.calibrate(Lens.ideal(*size, self._robot.camera.field_of_view))
        return Glance(
            labels,
            entropy=float(raw.entropy(size).mean() / 255),
            drivable_share=float((costs.terrain[size[1] // 2 :] < BLOCKED).mean()),
            plan=self._plan(Frame(stamp, costs, changed), now),
            camera=self._navigator.camera,
        )

    def _plan(self, frame: Frame, now: float) -> Plan:
        if not self.has_odometry:
            return stand(State.IDLE, "there is no odometry to plan with")
        # The recorded driver does not obey, so missions end early, and are begun again.
        if self._state in _ENDINGS:
            self._navigator.start(TrailFollowing())
            self._navigator.set_armed(True)
        plan = self._navigator.plan(frame, now)
        self._state = plan.status.state
        return plan
