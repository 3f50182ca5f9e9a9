"""The bridge's ROS 1 node: a script for whichever Python has rospy, from 3.8 on.

ROS 1's message packages clash with ROS 2's, so it has a process of its own, and passes messages
on as bytes. It ends when the master has forgotten it, to be started afresh.
"""

from __future__ import annotations

import http.client
import json
import os
import socket
import struct
import sys
import threading
import time
import xmlrpc.client
from collections import deque
from typing import Any
from urllib.parse import urlsplit

import rospy
from wire import STATUS, read_packets, write_packet

CLOCK_MEMORY = 5.0
STALL, RECOVERY = 0.4, 0.5
TWIST = "geometry_msgs/Twist"


class Watchdog:
    """The link to robot/cali_watchdog.py, which may not be running."""

    def __init__(self, topic: str, setup: dict[str, Any]) -> None:
        namespace, _, base = topic.rpartition("/")
        prefix, options = f"{namespace}/cali_watchdog", {"queue_size": 1, "tcp_nodelay": True}
        self._leads: deque[tuple[float, float]] = deque(maxlen=250)
        self._dropping = False
        self._commands = rospy.Publisher(f"{prefix}/{base}", _class_of(setup["stamped"]), **options)
        rospy.Subscriber(f"{prefix}/clock", _class_of(setup["header"]), self._on_clock, **options)

    @property
    def state(self) -> str:
        return "absent" if self._lead() is None else "dropping" if self._dropping else "passing"

    def take(self, twist: bytes) -> bool:
        """Sends it stamped in the robot's time. Delay makes the stamp lag: the safe side."""
        if (lead := self._lead()) is None:
            return False
        seconds, fraction = divmod(time.monotonic() + lead, 1)
        _publish(
            self._commands, struct.pack("<IIII", 0, int(seconds), int(fraction * 1e9), 0) + twist
        )
        return True

    def _on_clock(self, header: Any) -> None:
        _, seconds, nanoseconds, note_length = struct.unpack_from("<IIII", header._buff)
        now, self._dropping = time.monotonic(), note_length > 0
        self._leads.append((now, seconds + nanoseconds * 1e-9 - now))

    def _lead(self) -> float | None:
        since = time.monotonic() - CLOCK_MEMORY
        return max((lead for heard, lead in self._leads.copy() if heard > since), default=None)


class Peer:
    def __init__(self, setup: dict[str, Any], pipe: Any) -> None:
        self._pipe, self._lock = pipe, threading.Lock()
        self._heard_at = self._stalled_at = float("-inf")
        self._links: dict[int, Any] = {}
        self._watchdogs: dict[int, Watchdog] = {}
        for index, topic in enumerate(setup["topics"]):
            kind, options = _class_of(topic), {"queue_size": topic["backlog"], "tcp_nodelay": True}
            if not topic["to_ros1"]:
                # With a smaller buffer than a few frames, rospy queues them in the socket instead.
                self._links[index] = rospy.Subscriber(
                    topic["name"], kind, self._forward, index, buff_size=2**24, **options
                )
                continue
            self._links[index] = rospy.Publisher(topic["name"], kind, **options)
            if topic["type"] == TWIST:
                self._watchdogs[index] = Watchdog(topic["name"], setup)

    def publish_all(self) -> None:
        for index, content in read_packets(sys.stdin.buffer):
            taken = index in self._watchdogs and self._watchdogs[index].take(content)
            # A stop is right however late it comes, and must not depend on the watchdog.
            if not taken or not any(struct.unpack("<6d", content)):
                _publish(self._links[index], content)
        # The stack's last word, a zero, is still on its way.
        time.sleep(0.2)
        os._exit(0)

    def report(self, reachable: bool) -> None:
        status = {
            "master": reachable,
            "peers": {link.name: link.get_num_connections() for link in self._links.values()},
            "watchdog": next((watchdog.state for watchdog in self._watchdogs.values()), "absent"),
        }
        self._write(STATUS, json.dumps(status).encode())

    def _forward(self, message: Any, index: int) -> None:
        now, content = time.monotonic(), message._buff
        if now - self._heard_at > STALL:
            self._stalled_at = now
        if message._type != TWIST:
            self._heard_at = now
        elif now - self._stalled_at < RECOVERY:
            # It has no stamp, and may have waited out a stall. As a zero it still takes over.
            content = bytes(len(content))
        self._write(index, content)

    def _write(self, index: int, content: bytes) -> None:
        with self._lock:
            write_packet(self._pipe, index, content)


def _publish(publisher: Any, content: bytes) -> None:
    publisher.publish(publisher.data_class().deserialize(content))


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


def _name_our_address() -> None:
    """A robot that cannot resolve our host name would send, but never hear a command."""
    if not (os.environ.get("ROS_IP") or os.environ.get("ROS_HOSTNAME")):
        master = urlsplit(os.environ["ROS_MASTER_URI"])
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect((master.hostname, master.port))
            os.environ["ROS_IP"] = probe.getsockname()[0]
        os.environ.pop("ROS_HOSTNAME", None)


def main() -> None:
    # rospy prints, and its words must not mingle with the packets.
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while _master_knows("/cali_bridge") is None:
        time.sleep(0.5)
    _name_our_address()
    rospy.init_node("cali_bridge", [], anonymous=True, disable_rosout=True, disable_signals=True)
    peer = Peer(json.loads(sys.argv[1]), pipe)
    threading.Thread(target=peer.publish_all, daemon=True).start()
    while (known := _master_knows(rospy.get_name())) is not False:
        peer.report(bool(known))
        time.sleep(0.5)
    os._exit(0)


if __name__ == "__main__":
    main()
