"""The local_planner node."""

import math
import statistics
import time
from collections import deque
from typing import Any

from geometry_msgs.msg import PoseStamped, TwistStamped
from nav_msgs.msg import Path
from sensor_msgs.msg import Image
from std_msgs.msg import Bool, Header, String
from std_srvs.srv import Trigger

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats
from cali_nav.nodes import messages, topics
from cali_nav.nodes.image_pair import ImagePair
from cali_nav.nodes.odometry_feed import subscribe_to_odometry
from cali_nav.nodes.planner_display import PlannerDisplay
from cali_nav.nodes.stack_node import StackNode
from cali_nav.perception.cost_image import Costs
from cali_nav.planning.missions import TrailFollowing, Waypoints
from cali_nav.planning.navigator import Frame, Navigator
from cali_nav.planning.odometry import BODY_FRAME, LostError, Odometry
from cali_nav.planning.odometry_messages import frame_name, seconds
from cali_nav.planning.settings import GUARD_TIMEOUT, PlannerSettings
from cali_nav.planning.status import State, Status, stand

CLOCK_STEP = 0.2
RECENT = 2.0


class LocalPlanner(StackNode[PlannerSettings]):
    """Answers each cost image with a command."""

    def prepare(self) -> None:
        self._navigator = Navigator(self.robot, self.settings)

    def adopt(self, settings: PlannerSettings) -> None:
        self._navigator.configure(settings)

    def connect(self) -> None:
        # The robot may have been moved while we were not watching.
        self._navigator.start_afresh()
        self._planned, self._status = (
            self.publisher(topics.PLANNED),
            self.publisher(topics.PLANNER_STATUS),
        )
        self._disarm, self._display = (
            self.publisher(topics.DISARM),
            PlannerDisplay(self, self._navigator),
        )
        self._frame_at, self._body_frame = -math.inf, BODY_FRAME
        self._answers: deque[tuple[float, float]] = deque(maxlen=60)
        """When each recent command was sent, and its frame's stamp."""
        self._disarm_reason: str | None = None
        self._last_change: Header | None = None
        self._picture_changed, self._guard_is_armed = True, False
        self._clock_epoch = time.time() - time.monotonic()
        self.subscribe(topics.ARMED, self._on_armed)
        subscribe_to_odometry(self, self._on_odometry)
        self.subscribe(topics.CAMERA_INFO, self._navigator.optics.hear_camera_info)
        self.subscribe(topics.GOAL, self._on_goal)
        self.subscribe(topics.WAYPOINTS, self._on_waypoints)
        self.subscribe(topics.LAST_CHANGE, self._on_last_change)
        ImagePair(self, topics.COST_IMAGE, topics.TERRAIN_IMAGE, self._on_costs)
        self.serve(Trigger, topics.CANCEL, self._cancel)
        self.serve(Trigger, topics.FOLLOW_TRAIL, self._follow_trail)
        self.every(0.1, self._keep_watch)

    def disconnect(self) -> None:
        self._planned.publish(TwistStamped(header=Header(stamp=self.get_clock().now().to_msg())))

    def _on_armed(self, armed: Bool, info: dict[str, Any]) -> None:
        # An arming from before we began vouched for ground that the robot may since have left.
        stale = armed.data and info["source_timestamp"] * 1e-9 < self.activated_at
        self._disarm_reason = "the planner restarted" if stale else None
        self._guard_is_armed = armed.data
        self._navigator.set_armed(armed.data and not stale)

    def _on_odometry(self, sample: Odometry) -> None:
        self._body_frame = sample.body_frame
        if self._our_clock_was_set():
            self._disarm_reason = "this computer's clock was set"
            self._navigator.lose_track(self._disarm_reason)
        try:
            self._navigator.add_odometry(sample, self.now())
        except LostError as error:
            self._disarm_reason = str(error)
            self._keep_watch()

    def _our_clock_was_set(self) -> bool:
        """A step forwards, as from NTP, would otherwise pass for a delay that never ends."""
        before, self._clock_epoch = self._clock_epoch, time.time() - time.monotonic()
        return (
            abs(self._clock_epoch - before) > CLOCK_STEP
            and not self.get_parameter("use_sim_time").value
        )

    def _on_goal(self, goal: PoseStamped) -> None:
        self._start(messages.positions_of([goal]), goal.header)

    def _on_waypoints(self, path: Path) -> None:
        if path.poses:
            self._start(messages.positions_of(path.poses), path.header)
        else:
            self._navigator.cancel()

    def _start(self, goals: Floats, header: Header) -> None:
        frame, latest = frame_name(header.frame_id), self._navigator.odometry.latest
        if latest and frame == self._body_frame:
            goals, frame = latest.pose.to_world(goals), latest.frame
        self._navigator.start(Waypoints(goals, frame))

    def _cancel(self, _: Trigger.Request) -> str:
        self._navigator.cancel()
        return "The mission is cancelled."

    def _follow_trail(self, _: Trigger.Request) -> str:
        self._navigator.start(TrailFollowing())
        return "Following the trail."

    def _on_last_change(self, header: Header) -> None:
        self._picture_changed, self._last_change = header != self._last_change, header

    def _on_costs(self, image: Image, terrain: Image | None) -> None:
        self._frame_at = self.now()
        try:
            costs = Costs(*(messages.from_image(m, "32FC1") for m in (image, terrain or image)))
            frame = Frame(seconds(image.header.stamp), costs, self._picture_changed)
            plan = self._navigator.plan(frame, self._frame_at)
        except InputError as error:
            plan = stand(State.STOPPED, str(error))
        if self._disarm_reason:
            plan = stand(State.STOPPED, self._disarm_reason)
        header = Header(stamp=image.header.stamp, frame_id=self._body_frame)
        self._planned.publish(TwistStamped(header=header, twist=messages.to_twist(plan.command)))
        self._answers.append((self.now(), seconds(image.header.stamp)))
        self._tell(plan.status)
        self._display.show_frame(plan.arc, image.header)
        self._navigator.think_ahead()

    def _keep_watch(self) -> None:
        """Says why nothing is planned when no frames come, and repeats a demand to disarm."""
        if self._disarm_reason:
            self._disarm.publish(String(data=self._disarm_reason))
            self._disarm_reason = self._disarm_reason if self._guard_is_armed else None
        if not 0 <= self.now() - self._frame_at < GUARD_TIMEOUT:
            self._tell(Status(State.STOPPED, "no frame of camera/image_raw is reaching cost_image"))
            self._display.show_without_frame()

    def _tell(self, status: Status) -> None:
        self._status.publish(messages.to_status(status))

    def update_figures(self) -> None:
        self.figures = {"calibration": file} if (file := self.settings.calibration_file) else {}
        if self._navigator.odometry.latest:
            self.figures["clock offset (s)"] = f"{self._navigator.odometry.clock_offset:.2f}"
        recent = [answer for answer in self._answers if 0 <= self.now() - answer[0] < RECENT]
        if len(recent) > 1 and (span := recent[-1][0] - recent[0][0]) > 0:
            offset = self._navigator.odometry.clock_offset
            delay = statistics.median(sent - offset - stamp for sent, stamp in recent)
            self.figures[topics.FRAME_RATE] = f"{(len(recent) - 1) / span:.1f}"
            self.figures[topics.DELAY] = f"{1000 * delay:.0f}"
