"""A mission to run, and what either engine records of it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cali_nav.configuration import Configuration
from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.geometry.camera import Camera
from cali_nav.perception.classes import CLASSES, colours_for
from cali_nav.planning.status import State, Status
from cali_nav.reporting.overlay import draw_arc, with_labels
from cali_nav.reporting.video import Video
from cali_nav.robot import Robot, load_robot
from cali_nav.sim.judge import Judge
from cali_nav.sim.kinematic.disturbances import Disturbances
from cali_nav.sim.scene import Scene


@dataclass(frozen=True)
class Mission:
    name: str
    scene: Scene
    robot_name: str
    configuration: Configuration
    engine: str = "kinematic"
    disturbances: Disturbances = field(default_factory=Disturbances)
    pace: float = 1.0
    """Gazebo's speed, as a multiple of real time."""
    swap_to: Path | None = None
    """A model that replaces the running one before the robot is armed."""

    @cached_property
    def robot(self) -> Robot:
        return load_robot(self.robot_name)


class Recording:
    def __init__(self, mission: Mission, video: Video | None = None) -> None:
        self.judge = Judge(mission.scene, mission.robot.footprint)
        self.video = video
        self.classes: tuple[str, ...] = CLASSES
        self.clock_start = 0.0
        """The robot's clock when the mission's began."""
        self.events: list[tuple[float, Status]] = []
        self.latencies: list[tuple[float, float]] = []
        """Mission time, and the wall-clock seconds from a frame to its command."""

    def note_status(self, status: Status) -> None:
        last = self.events[-1][1] if self.events else None
        # While driving, the reason changes with every frame's free distance.
        if status != last and not (last and status.state == last.state == State.DRIVING):
            self.events.append((self.judge.time, status))
            self.judge.hear(status)

    def note_latency(self, seconds: float) -> None:
        self.latencies.append((self.judge.time, seconds))

    def film(self, rgb: Pixels | None, labels: Pixels, camera: Camera, arc: Floats) -> None:
        if self.video and self.video.is_due(self.judge.time):
            picture = with_labels(rgb, labels, colours_for(self.classes), opacity=0.3)
            draw_arc(picture, camera, arc[:, :2])
            self.video.add(picture, self.judge.time)
