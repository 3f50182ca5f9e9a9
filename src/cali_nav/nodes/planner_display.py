"""What the planner shows to people and to other programs. Nothing is made without a subscriber."""

import array
import time

import numpy as np
from geometry_msgs.msg import Point, Vector3
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from visualization_msgs.msg import ImageMarker, Marker, MarkerArray

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.camera import homogeneous
from cali_nav.geometry.pose import Pose
from cali_nav.nodes import messages, topics
from cali_nav.nodes.glimpses import Glimpses
from cali_nav.nodes.messages import MARKER_COLOURS
from cali_nav.nodes.stack_node import StackNode
from cali_nav.planning.fan import Fan, fan_of, segments_of
from cali_nav.planning.grid import CELL
from cali_nav.planning.ground_scan import BEARING_STEP
from cali_nav.planning.laser import laser_ranges
from cali_nav.planning.navigator import Decision, Navigator
from cali_nav.planning.odometry import Odometry
from cali_nav.planning.odometry_messages import seconds

MAP_PERIOD = 0.45
FAR_OUTSIDE = 5000
"""Pixels. Ground behind the lens lands farther out than this."""
SIZES = {"open": 0.004, "vetoed": 0.004, "chosen": 0.02, "footprint": 0.015, "goals": 0.2}
_NO_SEGMENTS = np.zeros((0, 2, 2))


class PlannerDisplay:
    def __init__(self, node: StackNode, navigator: Navigator) -> None:
        self._now = node.now
        self._navigator, self._glimpses, self._mapped_at = navigator, Glimpses(), 0.0
        self._arc, self._route = map(node.publisher, (topics.LOCAL_PLAN, topics.ROUTE))
        self._map, self._scan = map(node.publisher, (topics.GROUND_MAP, topics.OBSTACLE_SCAN))
        self._markers, self._in_picture = map(
            node.publisher, (topics.MARKERS, topics.IMAGE_MARKERS)
        )

    def show_frame(self, arc: Floats, frame: Header) -> None:
        """To be called once a command has gone, when there is the most time until the next."""
        latest, decision = self._fresh_odometry(), self._navigator.decision
        if latest is None:
            return
        on_ground = Header(stamp=frame.stamp, frame_id=latest.frame)
        body = decision.situation.pose if decision else latest.pose
        if self._arc.get_subscription_count():
            poses = zip(body.to_world(arc[:, :2]), body.yaw + arc[:, 2], strict=True)
            path = [body, *(Pose(x, y, yaw) for (x, y), yaw in poses)]
            self._arc.publish(messages.to_path(path, on_ground))
        if decision and self._scan.get_subscription_count():
            self._scan.publish(
                _to_scan(decision, Header(stamp=frame.stamp, frame_id=latest.body_frame))
            )
        if self._glimpses.includes(seconds(frame.stamp)):
            watched = any(p.get_subscription_count() for p in (self._markers, self._in_picture))
            fan = fan_of(decision.situation, arc) if decision and watched else None
            if fan and decision and self._in_picture.get_subscription_count():
                self._show_in_picture(fan, decision, frame)
            self._show_markers(fan, body, on_ground)
        # The memory ages only with the frames that it takes in.
        if decision:
            self._show_memory(latest)

    def show_without_frame(self) -> None:
        if latest := self._fresh_odometry():
            self._show_markers(None, latest.pose, _header_of(latest))

    def _fresh_odometry(self) -> Odometry | None:
        """A place that is no longer known is not shown as if it were."""
        try:
            self._navigator.robot_time(self._now())
        except InputError:
            return None
        return self._navigator.odometry.latest

    def _show_markers(self, fan: Fan | None, body: Pose, header: Header) -> None:
        if not self._markers.get_subscription_count():
            return
        corners = self._navigator.robot.footprint.corners
        lines = vars(fan or Fan(*[_NO_SEGMENTS] * 3)) | {
            "footprint": segments_of(corners[[0, 1, 2, 3, 0]])
        }
        markers = [
            _marker(name, Marker.LINE_LIST, ends, body, header) for name, ends in lines.items()
        ]
        markers.append(_marker("goals", Marker.SPHERE_LIST, self._navigator.goals, Pose(), header))
        self._markers.publish(MarkerArray(markers=markers))

    def _show_in_picture(self, fan: Fan, decision: Decision, frame: Header) -> None:
        """As one marker: Foxglove shows only a topic's last."""
        marker = ImageMarker(header=frame, type=ImageMarker.LINE_LIST, scale=1.0)
        view, body = decision.situation.view, decision.situation.pose
        for name, ends in vars(fan).items():
            pixels = np.stack(view.pixels_of(homogeneous(ends[..., 0], ends[..., 1]), body), -1)
            points = _points(pixels[(np.abs(pixels) < FAR_OUTSIDE).all(axis=(1, 2))])
            marker.points += points
            marker.outline_colors += [MARKER_COLOURS[name]] * len(points)
        self._in_picture.publish(marker)

    def _show_memory(self, latest: Odometry) -> None:
        if time.monotonic() < self._mapped_at + MAP_PERIOD:
            return
        self._mapped_at, header = time.monotonic(), _header_of(latest)
        if self._map.get_subscription_count():
            memory = self._navigator.memory
            self._map.publish(
                messages.to_grid(memory.occupancy(), CELL, memory.grid.origin, header)
            )
        if self._route.get_subscription_count():
            route = self._navigator.route
            points = [] if route is None else [*route[:-1:3], route[-1]]
            self._route.publish(messages.to_path((Pose(x, y) for x, y in points), header))


def _header_of(sample: Odometry) -> Header:
    return Header(stamp=messages.to_stamp(sample.stamp), frame_id=sample.frame)


def _points(places: Floats) -> list[Point]:
    return [Point(x=x, y=y) for x, y in places.reshape(-1, 2).tolist()]


def _marker(name: str, kind: int, places: Floats, frame: Pose, header: Header) -> Marker:
    size = SIZES[name]
    return Marker(
        header=header,
        ns=name,
        type=kind,
        # RViz reports a marker without points as an error.
        action=Marker.ADD if len(places) else Marker.DELETE,
        pose=messages.to_pose(frame),
        scale=Vector3(x=size, y=size, z=size),
        color=MARKER_COLOURS[name],
        points=_points(places),
    )


def _to_scan(decision: Decision, header: Header) -> LaserScan:
    scan = decision.scan
    ranges = laser_ranges(scan, decision.situation.view.at_capture.pose)
    return LaserScan(
        header=header,
        angle_min=float(scan.bearings[0]),
        angle_max=float(scan.bearings[-1]),
        angle_increment=BEARING_STEP,
        range_max=scan.trusted_sight,
        ranges=array.array("f", ranges),
    )
