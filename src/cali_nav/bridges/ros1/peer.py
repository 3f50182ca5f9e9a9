"""The bridge's ROS 1 node: a script for whichever Python has rospy, from 3.8 on.

ROS 1's message packages clash with ROS 2's, so it has a process of its own, and passes messages
on as bytes. It ends when the master has forgotten it, to be started afresh.
"""

from __future__ import annotations

import http.client
import json
import os
import struct
import sys
import threading
import time
import xmlrpc.client
from collections import deque
from typing import Any

import rospy
from wire import STATUS, read_packets, write_packet

CLOCK_MEMORY = 5.0
ODOMETRY_TYPES = ("nav_msgs/Odometry", "geometry_msgs/PoseStamped")


class RobotClock:
    """The robot's time, as its odometry last told it. Delay makes it lag: the safe side."""

    def __init__(self) -> None:
        self._leads: deque[tuple[float, float]] = deque(maxlen=500)

    def hear(self, message: bytes) -> None:
        seconds, nanoseconds = struct.unpack_from("<II", message, offset=4)
        now = time.monotonic()
        self._leads.append((now, seconds + nanoseconds * 1e-9 - now))

    def header(self) -> bytes:
        """Stamped 0, and so refused, while the clock is unknown."""
        now = time.monotonic()
        recent = [lead for heard, lead in self._leads.copy() if heard > now - CLOCK_MEMORY]
        seconds, fraction = divmod(now + max(recent, default=-now), 1)
        return struct.pack("<IIII", 0, int(seconds), int(fraction * 1e9), 0)


class Peer:
    def __init__(self, setup: dict[str, Any], pipe: Any) -> None:
        self._pipe, self._lock, self._clock = pipe, threading.Lock(), RobotClock()
        self._links: dict[int, Any] = {}
        self._watchdogs: dict[int, Any] = {}
        for index, topic in enumerate(setup["topics"]):
            kind, options = _class_of(topic), {"queue_size": topic["backlog"], "tcp_nodelay": True}
            if not topic["to_ros1"]:
                # With a smaller buffer than a few frames, rospy queues them in the socket instead.
                self._links[index] = rospy.Subscriber(
                    topic["name"], kind, self._forward, index, buff_size=2**24, **options
                )
                continue
            self._links[index] = rospy.Publisher(topic["name"], kind, **options)
            if topic["type"] == "geometry_msgs/Twist":
                namespace, _, base = topic["name"].rpartition("/")
                name, stamped = f"{namespace}/cali_watchdog/{base}", _class_of(setup["stamped"])
                self._watchdogs[index] = rospy.Publisher(name, stamped, **options)

    def publish_all(self) -> None:
        for index, content in read_packets(sys.stdin.buffer):
            link, watchdog = self._links[index], self._watchdogs.get(index)
            if watchdog and watchdog.get_num_connections():
                link, content = watchdog, self._clock.header() + content
            link.publish(link.data_class().deserialize(content))
        # The stack's last word, a zero, is still on its way.
        time.sleep(0.2)
        os._exit(0)

    def report(self, reachable: bool) -> None:
        watched = {index: link.get_num_connections() for index, link in self._watchdogs.items()}
        peers = {
            link.name: link.get_num_connections() + watched.get(i, 0)
            for i, link in self._links.items()
        }
        status = {"master": reachable, "peers": peers, "watchdog": any(watched.values())}
        self._write(STATUS, json.dumps(status).encode())

    def _forward(self, message: Any, index: int) -> None:
        if message._type in ODOMETRY_TYPES:
            self._clock.hear(message._buff)
        self._write(index, message._buff)

    def _write(self, index: int, content: bytes) -> None:
        with self._lock:
            write_packet(self._pipe, index, content)


def _class_of(topic: dict[str, Any]) -> Any:
    """Messages stay bytes, but ROS 1 still checks their type when it connects."""
    names = {"_type": topic["type"], "_md5sum": topic["md5"], "_full_text": topic["definition"]}
    return type("Raw", (rospy.AnyMsg,), names)


class _Impatient(xmlrpc.client.Transport):
    def make_connection(self, host: Any) -> http.client.HTTPConnection:
        connection = super().make_connection(host)
        connection.timeout = 2
        return connection


def _master_knows(name: str) -> bool | None:
    """None while it does not answer."""
    try:
        with xmlrpc.client.ServerProxy(os.environ["ROS_MASTER_URI"], _Impatient()) as master:
            reply: Any = master.lookupNode(name, name)
            return bool(reply[0] == 1)
    except (OSError, http.client.HTTPException, xmlrpc.client.Error):
        return None


def main() -> None:
    # rospy prints, and its words must not mingle with the packets.
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while _master_knows("/cali_bridge") is None:
        time.sleep(0.5)
    rospy.init_node("cali_bridge", [], anonymous=True, disable_rosout=True, disable_signals=True)
    peer = Peer(json.loads(sys.argv[1]), pipe)
    threading.Thread(target=peer.publish_all, daemon=True).start()
    while (known := _master_knows(rospy.get_name())) is not False:
        peer.report(bool(known))
        time.sleep(0.5)
    os._exit(0)


if __name__ == "__main__":
    main()
