"""Photographs a scene from any viewpoint, with true labels."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from gz.msgs.image_pb2 import Image
from gz.msgs.pose_pb2 import Pose

from cali_nav.geometry.arrays import Pixels
from cali_nav.geometry.camera import Lens
from cali_nav.geometry.pose import quaternion
from cali_nav.sim.gazebo.messages import pixels_of, stamp_of
from cali_nav.sim.gazebo.server import Server, gazebo_server
from cali_nav.sim.gazebo.world import STUDIO_STEP, write_studio_world
from cali_nav.sim.scene import Scene
from cali_nav.sim.viewpoints import Viewpoint

_TOPICS = ("/camera", "/truth/labels_map")


class Studio:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._latest: dict[str, Image] = {}
        self._steps = 0
        for topic in _TOPICS:
            server.node.subscribe(Image, topic, lambda m, t=topic: self._latest.update({t: m}))

    def photograph(self, view: Viewpoint) -> tuple[Pixels, Pixels]:
        """The picture and its class ids."""
        position = {"x": view.x, "y": view.y, "z": view.height}
        turn = dict(zip("xyzw", quaternion(view.roll, view.tilt, view.yaw), strict=True))
        self._server.request("set_pose", Pose(name="tripod", position=position, orientation=turn))
        self._server.control(pause=True, multi_step=1)
        self._steps += 1
        self._server.wait_until(self._developed, "picture")
        picture, labels = (pixels_of(self._latest[topic]) for topic in _TOPICS)
        # Gazebo's 0 is "no label", which wraps round to our 255.
        return picture, labels[..., 2] - np.uint8(1)

    def _developed(self) -> bool:
        stamps = [stamp_of(image) for image in list(self._latest.values())]
        return len(stamps) == len(_TOPICS) and min(stamps) > (self._steps - 0.5) * STUDIO_STEP


@contextmanager
def open_studio(scene: Scene, lens: Lens) -> Iterator[Studio]:
    with (
        tempfile.TemporaryDirectory(prefix="cali_nav-") as folder,
        gazebo_server(write_studio_world(scene, lens, Path(folder))) as server,
    ):
        yield Studio(server)
