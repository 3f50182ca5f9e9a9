"""Camera frames from videos and bags, streamed, with no ROS running."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from cali_nav.declarations import unknown_name
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.decoding import decode
from cali_nav.planning.odometry_messages import seconds

if TYPE_CHECKING:
    from av import VideoFrame
    from rosbags.highlevel import AnyReader
    from rosbags.interfaces import Connection

_BAG_SUFFIXES = (".bag", ".db3", ".mcap")
_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")


@dataclass(frozen=True)
class Frame:
    name: str
    stamp: float | None
    """Seconds, in a recording's own clock; None for a still picture."""
    read: Callable[[], Pixels]
    """Decodes it as RGB, so that a frame that is skipped costs little."""


def video_frames(path: Path) -> Iterator[Frame]:
    import av

    try:
        with av.open(str(path.absolute())) as container:
            if not container.streams.video:
                raise InputError(f"{path} holds no video.")
            stream = container.streams.video[0]
            rate = float(stream.guessed_rate or 30)
            for index, frame in enumerate(container.decode(stream)):
                stamp = index / rate if frame.pts is None else frame.time
                yield Frame(f"{path.stem}_{index:06}", stamp, partial(_upright, frame))
    except av.FFmpegError as error:
        raise InputError(f"{path} cannot be read as a video: {error.strerror}.") from None


def _upright(frame: "VideoFrame") -> Pixels:
    """Phones store a turned picture, and a note of how to show it."""
    turned = np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
    return np.ascontiguousarray(turned)


def is_bag(path: Path) -> bool:
    return (path / "metadata.yaml").is_file() or bool(_bag_files(path))


def _bag_files(path: Path) -> list[Path]:
    """A ROS 2 bag is read by its storage files, which works even without its metadata.yaml."""
    if path.name.endswith(".bag.active"):
        raise InputError(f"{path} was not closed. Run `rosbag reindex`, and rename it to .bag.")
    paths = path.iterdir() if path.is_dir() else [path]
    found = [p for p in paths if p.suffix in _BAG_SUFFIXES and not p.name.startswith(".")]
    return sorted(found, key=lambda p: (len(p.name), p.name))


@contextmanager
def open_bag(path: Path) -> Iterator["AnyReader"]:
    import apsw
    from rosbags import rosbag1, rosbag2
    from rosbags.highlevel import AnyReader, AnyReaderError
    from rosbags.serde import SerdeError
    from rosbags.typesys import Stores, get_typestore

    parts = [path] if (path / "metadata.yaml").is_file() else _bag_files(path)
    faults = (AnyReaderError, rosbag1.ReaderError, rosbag2.ReaderError, SerdeError, apsw.Error)
    try:
        # Bags from before Iron carry no message definitions.
        with AnyReader(parts, default_typestore=get_typestore(Stores.ROS2_JAZZY)) as reader:
            yield reader
    except faults as error:
        tool = "rosbag" if parts[0].suffix == ".bag" else "ros2 bag"
        raise InputError(
            f"{path} cannot be read as a bag: {error} If it was cut short, run `{tool} reindex`."
        ) from None


def camera_connections(reader: "AnyReader", path: Path, topic: str | None) -> list["Connection"]:
    """Those of `topic`, or else of the only colour camera. Raw frames go before compressed."""
    images = [link for link in reader.connections if link.msgtype in _IMAGE_TYPES and link.msgcount]
    topics = sorted({link.topic for link in images})
    if not topics:
        raise InputError(f"{path} has no Image or CompressedImage topic.")
    if topic is None:
        colour = {link.topic for link in images if _is_colour(reader, link)}
        cameras = sorted(t for t in colour if t.removesuffix("/compressed") not in colour - {t})
        if len(cameras) != 1:
            raise InputError(
                f"{path} has {len(cameras) or 'no'} colour cameras. "
                f"Choose with --topic from: {', '.join(cameras or topics)}."
            )
        topic = cameras[0]
    if chosen := [link for link in images if link.topic.strip("/") == topic.strip("/")]:
        return chosen
    raise InputError(f"{path} has an {unknown_name('topic', topic, topics)}")


def _is_colour(reader: "AnyReader", link: "Connection") -> bool:
    for _, _, data in islice(reader.messages([link]), 5):
        with suppress(InputError):
            decode(reader.deserialize(data, link.msgtype))
            return True
    return False


def bag_frame(reader: "AnyReader", path: Path, link: "Connection", time: int, data: bytes) -> Frame:
    message: Any = reader.deserialize(data, link.msgtype)

    def read() -> Pixels:
        try:
            return decode(message)
        except InputError as error:
            raise InputError(f"{path.name}, {link.topic} at {time / 1e9:.3f} s: {error}") from None

    # Some drivers leave the stamp at zero.
    stamp = seconds(message.header.stamp) or time / 1e9
    return Frame(f"{path.resolve().stem}_{time // 1000}", stamp, read)


def bag_frames(path: Path, topic: str | None) -> Iterator[Frame]:
    with open_bag(path) as reader:
        for link, time, data in reader.messages(camera_connections(reader, path, topic)):
            yield bag_frame(reader, path, link, time, data)
