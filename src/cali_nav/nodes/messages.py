"""Between ROS messages and the core's own types."""

import array
from collections.abc import Iterable

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticStatus, KeyValue
from geometry_msgs import msg as geometry
from nav_msgs import msg as nav
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import ColorRGBA, Header

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.pose import Pose, Velocity, quaternion
from cali_nav.planning.odometry import Odometry
from cali_nav.planning.status import State, Status

# Quarters, which a float32 carries exactly, so that a reader can tell the lines by colour.
MARKER_COLOURS = {
    "open": ColorRGBA(r=1.0, g=1.0, b=1.0, a=0.5),
    "vetoed": ColorRGBA(r=1.0, g=0.25, b=0.25, a=0.75),
    "chosen": ColorRGBA(r=0.0, g=0.75, b=1.0, a=1.0),
    "footprint": ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0),
    "goals": ColorRGBA(r=1.0, g=0.75, b=0.0, a=1.0),
}
_ENCODINGS = {("uint8", 2): "mono8", ("float32", 2): "32FC1", ("uint8", 3): "rgb8"}
_LEVELS = {
    DiagnosticStatus.WARN: (State.WAITING, State.RECOVERING, State.DISARMED, State.TELEOPERATED),
    DiagnosticStatus.ERROR: (State.BLOCKED, State.STUCK, State.STOPPED, State.EMERGENCY_STOP),
}


def to_stamp(time: float) -> Time:
    whole, nanoseconds = divmod(round(time * 1e9), 10**9)
    return Time(sec=whole, nanosec=nanoseconds)


def to_image(pixels: Floats, header: Header) -> Image:
    height, width = pixels.shape[:2]
    encoding = _ENCODINGS[pixels.dtype.name, pixels.ndim]
    image = Image(header=header, height=height, width=width, encoding=encoding)
    # Any other kind of sequence would be checked byte by byte.
    image.step, image.data = pixels[0].nbytes, array.array("B")
    image.data.frombytes(np.ascontiguousarray(pixels).data.cast("B"))
    return image


def from_image(image: Image, encoding: str) -> Floats:
    """The pixels of one of the stack's own single-channel images."""
    dtype = np.dtype(next(kind for (kind, _), name in _ENCODINGS.items() if name == encoding))
    size = image.height * image.width * dtype.itemsize
    if image.encoding != encoding or len(image.data) != size or size == 0:
        raise InputError(
            f"An image of {len(image.data)} bytes, marked as {image.width}×{image.height} "
            f"{image.encoding}, arrived where {encoding} without padding belongs."
        )
    return np.frombuffer(image.data, dtype).reshape(image.height, image.width)


def to_camera_info(lens: Lens, header: Header) -> CameraInfo:
    return CameraInfo(
        header=header,
        width=lens.width,
        height=lens.height,
        distortion_model="plumb_bob",
        d=list(lens.distortion) or [0.0] * 5,
        k=lens.matrix.ravel(),
        r=np.eye(3).ravel(),
        p=np.column_stack([lens.matrix, np.zeros(3)]).ravel(),
    )


def to_twist(velocity: Velocity) -> geometry.Twist:
    twist = geometry.Twist()
    twist.linear.x, twist.angular.z = float(velocity.speed), float(velocity.turn_rate)
    return twist


def to_pose(pose: Pose, roll: float = 0, pitch: float = 0) -> geometry.Pose:
    message = geometry.Pose()
    message.position.x, message.position.y = float(pose.x), float(pose.y)
    turn = message.orientation
    turn.x, turn.y, turn.z, turn.w = quaternion(roll, pitch, pose.yaw)
    return message


def to_odometry(sample: Odometry) -> nav.Odometry:
    header = Header(stamp=to_stamp(sample.stamp), frame_id=sample.frame)
    message = nav.Odometry(header=header, child_frame_id="base_link")
    message.pose.pose = to_pose(sample.pose, sample.roll, sample.pitch)
    message.twist.twist = to_twist(sample.velocity)
    return message


def to_path(poses: Iterable[Pose], header: Header) -> nav.Path:
    stamped = [geometry.PoseStamped(header=header, pose=to_pose(pose)) for pose in poses]
    return nav.Path(header=header, poses=stamped)


def positions_of(poses: Iterable[geometry.PoseStamped]) -> Floats:
    return np.array([(item.pose.position.x, item.pose.position.y) for item in poses]).reshape(-1, 2)


def to_grid(cells: Floats, cell: float, origin: Floats, header: Header) -> nav.OccupancyGrid:
    """`cells` are indexed [x, y], and `cell` is their side (m)."""
    grid = nav.OccupancyGrid(header=header)
    grid.info.resolution, (grid.info.width, grid.info.height) = cell, cells.shape
    grid.info.origin = to_pose(Pose(*origin))
    grid.data = array.array("b", cells.T.astype(np.int8).tobytes())
    return grid


def to_status(status: Status) -> DiagnosticStatus:
    levels = (level for level, states in _LEVELS.items() if status.state in states)
    values = [
        KeyValue(key="state", value=status.state.value),
        KeyValue(key="reason", value=status.reason),
    ]
    return DiagnosticStatus(
        level=next(levels, DiagnosticStatus.OK),
        name=status.state.value,
        message=status.reason,
        values=values,
    )


def from_status(message: DiagnosticStatus) -> Status:
    return Status(State(message.name), message.message)
