"""What a recording holds, in the order in which it came."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cali_nav.datasets.recordings import (
    Frame,
    bag_frame,
    camera_connections,
    is_bag,
    open_bag,
    video_frames,
)
from cali_nav.errors import InputError
from cali_nav.planning.odometry import Odometry
from cali_nav.planning.odometry_messages import from_odometry, from_stamped_pose
from cali_nav.planning.speedometer import Speedometer
from cali_nav.robot import Robot

if TYPE_CHECKING:
    from rosbags.interfaces import Connection

Event = tuple[float, Frame | Odometry | Any]
"""When it was recorded, and a frame, odometry or a CameraInfo message."""


def events_of(path: Path, topic: str | None, robot: Robot) -> Iterator[Event]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if is_bag(path):
        return _bag_events(path, topic, robot)
    if path.is_dir():
        raise InputError(f"{path} is not a bag or a video. For pictures, use `cali segment`.")
    return ((frame.stamp or 0, frame) for frame in video_frames(path))


def _bag_events(path: Path, topic: str | None, robot: Robot) -> Iterator[Event]:
    with open_bag(path) as reader:
        links, cameras = reader.connections, camera_connections(reader, path, topic)
        # By convention, a camera's info lies beside its images.
        beside = cameras[0].topic.removesuffix("/compressed").rpartition("/")[0]
        infos = _named(links, "sensor_msgs/msg/CameraInfo", f"{beside}/camera_info", or_only=False)
        odometry = _named(links, "nav_msgs/msg/Odometry", robot.remaps.get("odom", "odom"))
        poses = _named(links, "geometry_msgs/msg/PoseStamped", "pose", or_only=False)
        speedometer = Speedometer(robot.limits)
        for link, time, data in reader.messages([*cameras, *infos, *(odometry or poses)]):
            if link.topic == cameras[0].topic:
                yield time / 1e9, bag_frame(reader, path, link, time, data)
                continue
            message: Any = reader.deserialize(data, link.msgtype)
            if link.msgtype.endswith("Odometry"):
                message = from_odometry(message)
            elif link.msgtype.endswith("PoseStamped"):
                message = speedometer.with_velocity(from_stamped_pose(message))
            yield time / 1e9, message


def _named(
    links: list["Connection"], kind: str, name: str, or_only: bool = True
) -> list["Connection"]:
    """Those of the topic `name` or, with `or_only`, of the only topic of their kind."""
    alike = [link for link in links if link.msgtype == kind and link.msgcount]
    named = [link for link in alike if link.topic.strip("/") == name.strip("/")]
    return named or (alike if or_only and len({link.topic for link in alike}) == 1 else [])
