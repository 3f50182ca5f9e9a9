"""The stack riding along: it sees and plans, but somebody else drove."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cali_nav.configuration import Configuration
from cali_nav.geometry.arrays import Pixels
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.lens import Lens
from cali_nav.perception.cost_image import BLOCKED
from cali_nav.pipeline import Pipeline
from cali_nav.planning.missions import TrailFollowing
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

    def __init__(self, robot: Robot, configuration: Configuration) -> None:
        self._robot, self._configuration = robot, configuration
        self._pipeline = Pipeline(robot, configuration)
        self._navigator, self.model = self._pipeline.navigator, self._pipeline.model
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
        self._navigator.optics.hear_camera_info(info)

    def add_odometry(self, sample: Odometry, now: float) -> None:
        self.has_odometry = True
        with suppress(LostError):
            self._navigator.add_odometry(sample, now)

    def look(self, rgb: Pixels, stamp: float, now: float) -> Glance:
        size = self.model.label_size(rgb)
        if not self.has_calibration:
            self._navigator.calibrate(Lens.ideal(*size, self._robot.camera.field_of_view))
        # The recorded driver does not obey, so missions end early, and are begun again.
        if self._state in _ENDINGS:
            self._navigator.start(TrailFollowing())
            self._navigator.set_armed(True)
        step = self._pipeline.step(rgb, stamp, now)
        plan = step.plan
        if not self.has_odometry:
            plan = stand(State.IDLE, "there is no odometry to plan with")
        self._state = plan.status.state
        return Glance(
            step.labelling.labels,
            entropy=float(step.labelling.entropy().mean() / 255),
            drivable_share=float((step.costs.terrain[size[1] // 2 :] < BLOCKED).mean()),
            plan=plan,
            camera=self._navigator.optics.camera,
        )
