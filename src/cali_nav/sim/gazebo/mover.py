"""Moves models in a running world."""

import multiprocessing
import signal
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache

from gz.msgs.boolean_pb2 import Boolean
from gz.msgs.pose_v_pb2 import Pose_V

from cali_nav.processes import end_with_parent
from cali_nav.sim.gazebo.server import connect

Places = dict[str, tuple[float, float, float]]


class Mover:
    """Asks from a process of its own. A request holds Python's lock, so in a process that also
    has subscriptions it blocks the very thread that would bring the reply."""

    def __init__(self, partition: str) -> None:
        self._partition = partition
        self._pool: ProcessPoolExecutor | None = None
        self._request: Future[None] | None = None

    def move(self, places: Places) -> None:
        """Does nothing while the last move is under way."""
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(1, context, end_with_parent, (signal.SIGKILL,))
        if self._request is None or self._request.done():
            self._request = self._pool.submit(_set_places, self._partition, places)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()


_connect_once = cache(connect)


def _set_places(partition: str, places: Places) -> None:
    poses = [
        {"name": name, "position": {"x": x, "y": y, "z": z}} for name, (x, y, z) in places.items()
    ]
    _connect_once(partition).request(
        "/world/forest/set_pose_vector", Pose_V(pose=poses), Pose_V, Boolean, 1000
    )
