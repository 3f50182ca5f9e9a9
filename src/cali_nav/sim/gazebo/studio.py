"""Photographs a scene from any viewpoint, with true labels."""

import math
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from gz.msgs.image_pb2 import Image
from gz.msgs.pose_pb2 import Pose

from cali_nav.geometry.arrays import Pixels
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.pose import quaternion
from cali_nav.sim.gazebo.messages import pixels_of, stamp_of
from cali_nav.sim.gazebo.server import Server, gazebo_server
from cali_nav.sim.gazebo.world import write_studio_world
from cali_nav.sim.scene import Scene
from cali_nav.sim.scenery.dressing import Dressing
from cali_nav.sim.viewpoints import Viewpoint

RETAKE_AFTER = 15.0
_TOPICS = ("/camera", "/truth/labels_map")


class Studio:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._latest: dict[str, Image] = {}
        self._taken_at = 0.0
        for topic in _TOPICS:
            server.node.subscribe(Image, topic, lambda m, t=topic: self._latest.update({t: m}))

    def photograph(self, view: Viewpoint) -> tuple[Pixels, Pixels]:
        """The picture, and the kind of thing at each pixel as an index into `KINDS`."""
        position = {"x": view.x, "y": view.y, "z": view.height}
        turn = dict(zip("xyzw", quaternion(view.roll, view.tilt, view.yaw), strict=True))
        self._server.request("set_pose", Pose(name="tripod", position=position, orientation=turn))
        self._stepped_at = -math.inf
        self._server.wait_until(self._develop, "picture")
        picture, labels = map(pixels_of, self._pair)
        # Gazebo's 0 is "no label", which wraps round to our 255.
        return picture, labels[..., 2] - np.uint8(1)

    def _develop(self) -> bool:
        """Whether both cameras have given a new picture, of the same instant."""
        # A picture is lost if it is taken before our subscription has reached Gazebo.
        if time.monotonic() > self._stepped_at + RETAKE_AFTER:
            self._server.control(pause=True, multi_step=1)
            self._stepped_at = time.monotonic()
        pair = [self._latest[topic] for topic in _TOPICS if topic in self._latest]
        stamps = [stamp_of(image) for image in pair]
        if len(pair) < len(_TOPICS) or not self._taken_at < stamps[0] == stamps[1]:
            return False
        self._pair, self._taken_at = pair, stamps[0]
        return True


@contextmanager
def open_studio(scene: Scene, lens: Lens, dressing: Dressing | None = None) -> Iterator[Studio]:
    with tempfile.TemporaryDirectory(prefix="cali_nav-") as folder:
        world = write_studio_world(scene, dressing or Dressing(), lens, Path(folder))
        with gazebo_server(world) as server:
            yield Studio(server)
