"""Videos and bags with known frames."""

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from cali_nav.geometry.pose import quaternion
from cali_nav.reporting.video import Video

BAG_KINDS = ("ros1", "sqlite3", "mcap")


def write_video(path, frames):
    with Video(path, rate=10) as video:
        for index, frame in enumerate(frames):
            video.add(frame, index / 10)
    return path


class Bag:
    def __init__(self, path, kind, compressed=False):
        self._ros1 = kind == "ros1"
        self.path = path.with_suffix(".bag") if self._ros1 else path
        self._types = get_typestore(Stores.ROS1_NOETIC if self._ros1 else Stores.ROS2_JAZZY)
        self._writer = (
            rosbag1.Writer(self.path)
            if self._ros1
            else rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[kind.upper()])
        )
        if compressed:
            self._writer.set_compression(
                rosbag2.CompressionMode.FILE, rosbag2.CompressionFormat.ZSTD
            )
        self._links = {}

    def __enter__(self):
        self._writer.open()
        return self

    def __exit__(self, *_):
        self._writer.close()

    def make(self, kind, *values):
        package, name = kind.split("/")
        return self._types.types[f"{package}/msg/{name}"](*values)

    def header(self, stamp, frame):
        time = self.make("builtin_interfaces/Time", *divmod(round(stamp * 1e9), 10**9))
        return self.make("std_msgs/Header", *[0] * self._ros1, time, frame)

    def write(self, topic, stamp, message):
        kind = message.__msgtype__
        if topic not in self._links:
            self._links[topic] = self._writer.add_connection(topic, kind, typestore=self._types)
        serialise = self._types.serialize_ros1 if self._ros1 else self._types.serialize_cdr
        self._writer.write(self._links[topic], round(stamp * 1e9), serialise(message, kind))

    def odometry(self, topic, sample):
        def vector(kind, x=0.0, y=0.0, z=0.0):
            return self.make(f"geometry_msgs/{kind}", x, y, z)

        turn = self.make("geometry_msgs/Quaternion", *quaternion(0, 0, sample.pose.yaw))
        pose = self.make("geometry_msgs/Pose", vector("Point", *sample.pose.position), turn)
        speeds = vector("Vector3", x=sample.velocity.speed), vector("Vector3")
        parts = (
            self.make("geometry_msgs/PoseWithCovariance", pose, np.zeros(36)),
            self.make(
                "geometry_msgs/TwistWithCovariance",
                self.make("geometry_msgs/Twist", *speeds),
                np.zeros(36),
            ),
        )
        header = self.header(sample.stamp, "odom")
        self.write(topic, sample.stamp, self.make("nav_msgs/Odometry", header, "base_link", *parts))

    def image(self, topic, stamp, pixels, encoding="rgb8"):
        layout = *pixels.shape[:2], encoding, 0, pixels[0].nbytes
        data = np.frombuffer(pixels.tobytes(), np.uint8)
        self.write(
            topic,
            stamp,
            self.make("sensor_msgs/Image", self.header(stamp, "camera"), *layout, data),
        )
