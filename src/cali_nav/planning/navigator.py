"""The local planner: from cost images and odometry to a plan for each frame."""

from dataclasses import dataclass

import numpy as np

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.pose import STOP
from cali_nav.perception.cost_image import Costs
from cali_nav.planning.ground_scan import GroundScan
from cali_nav.planning.memory import GroundMemory
from cali_nav.planning.missions import Mission, Waypoints
from cali_nav.planning.odometry import LostError, Odometry, OdometryLog
from cali_nav.planning.optics import Optics
from cali_nav.planning.paper import plan_as_in_paper
from cali_nav.planning.pilot import Pilot
from cali_nav.planning.primitives import primitives_for
from cali_nav.planning.progress import Traction
from cali_nav.planning.ranking import View
from cali_nav.planning.recovery import Track
from cali_nav.planning.settings import PlannerSettings
from cali_nav.planning.status import Plan, State, Status, stand
from cali_nav.planning.steering import Situation
from cali_nav.planning.veto import Veto, coasting_time
from cali_nav.robot import Robot

MAX_GOAL_DISTANCE = 1e7


@dataclass(frozen=True)
class Frame:
    stamp: float
    costs: Costs
    picture_changed: bool = True


@dataclass(frozen=True)
class Decision:
    """What a plan rested on."""

    situation: Situation
    scan: GroundScan


class Navigator:
    """`now` is our own clock, in seconds. Stamps are in the robot's."""

    def __init__(self, robot: Robot, settings: PlannerSettings) -> None:
        self.robot, self.optics = robot, Optics(robot.camera)
        self._settings = settings
        self.start_afresh()
        self.configure(settings)

    def start_afresh(self, reason: str = "there is no goal") -> None:
        """Disarmed, and with nothing remembered but the calibration."""
        self.odometry, self._armed, self._vouched = OdometryLog(self.robot.limits), False, False
        self.decision: Decision | None = None
        self.memory, self._track = GroundMemory(self.robot.footprint, self._settings), Track()
        self._pilot, self._traction = Pilot(self.memory, self._track), Traction()
        self.mission: Mission | None = None
        self._ended: Status | None = Status(State.IDLE, reason)
        self._command = STOP

    def configure(self, settings: PlannerSettings) -> None:
        self.optics.configure(settings)
        self._settings = self.memory.settings = settings
        self._primitives = primitives_for(
            self.robot.footprint, settings.primitives, settings.horizon, settings.margin
        )
        # Built now, or the first frame would be late.
        _ = self._primitives.contact_table

    def calibrate(self, lens: Lens) -> None:
        self.optics.lens = lens

    def set_armed(self, armed: bool) -> None:
        """Each arming vouches for the blind zone once, and gives the mission a fresh start."""
        self._armed, self._vouched = armed, False
        if armed and self.mission and not (self._ended and self._ended.state == State.REACHED):
            self._begin(self.mission)

    def start(self, mission: Mission) -> None:
        if self._repeats(mission):
            return
        if isinstance(mission, Waypoints) and not (np.abs(mission.goals) < MAX_GOAL_DISTANCE).all():
            self.cancel("the goal was refused: its position is not a usable number")
            return
        self._begin(mission)

    def _begin(self, mission: Mission) -> None:
        self.mission = mission
        self._ended = None
        self._pilot = Pilot(self.memory, self._track)
        self._traction.try_wheels_again()

    def cancel(self, reason: str = "the mission was cancelled") -> None:
        self.mission, self._ended = None, Status(State.IDLE, reason)

    @property
    def route(self) -> Floats | None:
        route = None if self._ended else self._pilot.route
        return route.points if route else None

    @property
    def goals(self) -> Floats:
        """Those still to be reached."""
        mission = self.mission
        return (
            mission.goals[mission.passed :] if isinstance(mission, Waypoints) else np.zeros((0, 2))
        )

    def add_odometry(self, sample: Odometry, now: float) -> None:
        """Raises LostError, upon which the robot must be disarmed."""
        try:
            self.odometry.add(sample, now)
        except LostError as error:
            self.lose_track(str(error))
            raise

    def lose_track(self, cause: str) -> None:
        self.start_afresh(f"{cause}, so the memory and the goal were dropped")

    def plan(self, frame: Frame, now: float) -> Plan:
        self.decision = None
        try:
            plan = self._plan(frame, now)
        except InputError as error:
            plan = stand(State.STOPPED, str(error))
        if plan.status.state in (State.REACHED, State.BLOCKED):
            self._ended = plan.status
        self._command = plan.command if self._armed else STOP
        return plan

    def think_ahead(self) -> None:
        """Work that the last command did not need. Call it once that has been sent."""
        self._pilot.renew_route()

    def robot_time(self, now: float) -> float:
        """The robot's clock, which only fresh odometry can tell."""
        if (latest := self.odometry.latest) is None:
            raise InputError("nothing has arrived on odom")
        time = now - self.odometry.clock_offset
        if time - latest.stamp > self._settings.max_odometry_age:
            raise InputError(f"the newest message on odom is {time - latest.stamp:.1f} s old")
        return time

    def _plan(self, frame: Frame, now: float) -> Plan:
        time, settings = self.robot_time(now), self._settings
        age = time - frame.stamp
        if age > settings.max_frame_age:
            raise InputError(f"the newest frame on camera/image_raw is {age:.1f} s old")
        if age < -settings.max_odometry_age:
            raise InputError(f"camera/image_raw is stamped {-age:.1f} s ahead of odom")
        scanner = self.optics.scanner_for(frame.costs.image.shape[::-1])
        at_capture, present = self.odometry.at(frame.stamp), self.odometry.at(time)
        self._traction.note(at_capture.pose, time, self._command, frame.picture_changed)
        scan = scanner.scan(frame.costs, at_capture)
        self._remember(scan, at_capture, scanner.camera)
        self._track.extend(present.pose, present.velocity.speed)
        coast = coasting_time(self.robot.limits, max(age, 0))
        frontier = self.memory.frontier(present.pose, self._primitives.reach)
        veto = Veto(
            self.robot, frontier, present.velocity, coast, settings.margin, scan.faces_a_wall
        )
        view = View(frame.costs.image, scanner.camera, at_capture)
        situation = Situation(time, present.pose, view, veto, self._primitives, settings)
        self.decision = Decision(situation, scan)
        return self._pursue(situation, scan, present.frame)

    def _remember(self, scan: GroundScan, at_capture: Odometry, camera: Camera) -> None:
        self.memory.advance(at_capture.stamp, at_capture.pose, camera.blind_distance)
        if self._armed and not self._vouched:
            self.memory.vouch(at_capture.pose, camera.blind_distance)
            self._vouched = True
        # A frozen picture would paint its free ground over whatever lies ahead.
        if self._traction.travel_unseen < 0.05:
            self._pilot.crossings.watch(scan, self.memory, at_capture.stamp)
            self.memory.update(scan, at_capture.pose)

    def _pursue(self, now: Situation, scan: GroundScan, frame: str) -> Plan:
        if isinstance(self.mission, Waypoints) and self.mission.frame != frame:
            self.cancel(f"the goal was refused: it is in '{self.mission.frame}', not in '{frame}'")
        if self.mission and not self._ended and self._traction.wheels_stalled:
            self._ended = Status(State.STUCK, "it is commanded to move, but odom stands still")
        if self._ended or not self.mission:
            assert self._ended
            return Plan(self._ended)
        if self._traction.picture_stalled:
            return stand(State.STUCK, "odom advances, but the picture does not change")
        if scan.shows_nothing:
            return stand(State.STOPPED, "the model is unsure of all the ground in view")
        aim = self.mission.aim(now.pose, scan, now.settings)
        if isinstance(aim, Status):
            return Plan(aim)
        if now.settings.planner == "paper":
            limits = self.robot.limits
            return plan_as_in_paper(
                now.view, now.pose, aim.point, now.primitives, limits, now.settings
            )
        return self._pilot.steer(now, aim.point, aim.tolerance, in_control=self._armed)

    def _repeats(self, mission: Mission) -> bool:
        """Tools such as `ros2 topic pub` send a goal again and again. That restarts nothing."""
        old, latest = self.mission, self.odometry.latest
        if not (isinstance(mission, Waypoints) and isinstance(old, Waypoints)):
            return False
        if (
            self._ended
            and self._ended.state == State.REACHED
            and latest
            and latest.pose.distance_to(old.goals[-1]) > 2 * self._settings.goal_tolerance
        ):
            return False  # It has been driven away since.
        alike = (old.frame, old.goals.shape) == (mission.frame, mission.goals.shape)
        return alike and np.allclose(old.goals, mission.goals, rtol=0, atol=0.05)
