"""The bridge's ROS 2 node, which keeps a rospy process running and converts for it."""

import json
import signal
import subprocess
import threading
import time
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import IO, Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosbags.typesys import Stores, get_typestore
from std_msgs.msg import Header

from cali_nav.bridges.ros1.launcher import peer_command, peer_environment
from cali_nav.bridges.ros1.table import BRIDGE_NODE, WATCHDOG_NOTES, Entry, Table
from cali_nav.bridges.ros1.wire import STATUS, read_packets, write_packet
from cali_nav.errors import InputError
from cali_nav.nodes import topics
from cali_nav.processes import end_with_parent

REPORT_LIFETIME = 4.0


class Bridge(Node):
    def __init__(self, table: Table, master: str, python: str) -> None:
        self._command = peer_command(table, python, master)
        self._master = master
        super().__init__(BRIDGE_NODE)
        self._entries = table.topics
        self._types = get_typestore(Stores.ROS2_JAZZY)
        self._inward: dict[int, Publisher] = {}
        for index, entry in enumerate(self._entries):
            kind, quality = _class_of(entry), _quality(entry)
            if entry.to_ros1:
                send = partial(self._send, index)
                self.create_subscription(kind, entry.name, send, quality, raw=True)
            else:
                self._inward[index] = self.create_publisher(kind, entry.name, quality)
        self._report: dict[str, Any] = {}
        self._reported_at = -REPORT_LIFETIME
        self._last_logged = ""
        self._health = self.create_publisher(DiagnosticArray, topics.DIAGNOSTICS.name, 10)
        self._start_peer()
        self.create_timer(1.0, self._keep_watch)

    @property
    def is_connected(self) -> bool:
        return self._peer_listens and self._report["master"]

    def close(self) -> None:
        """The peer ends by itself when its input does, once it has sent what it was given."""
        with suppress(OSError, subprocess.TimeoutExpired):
            self._pipe.close()
            self._peer.wait(1)
        self._peer.kill()
        self._peer.wait()
        self._reader.join()

    @property
    def _peer_listens(self) -> bool:
        return time.monotonic() - self._reported_at < REPORT_LIFETIME

    def _start_peer(self) -> None:
        self._peer = subprocess.Popen(
            self._command,
            env=peer_environment(self._master),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: end_with_parent(signal.SIGKILL),
        )
        assert self._peer.stdin
        self._pipe = self._peer.stdin
        self._reported_at = -REPORT_LIFETIME
        self._reader = threading.Thread(target=self._receive, args=[self._peer.stdout], daemon=True)
        self._reader.start()

    def _send(self, index: int, message: bytes) -> None:
        # Nothing is kept for a peer that is not there yet: it would be old by then.
        entry = self._entries[index]
        if self._peer_listens and ("Image" not in entry.type or self._report["peers"][entry.name]):
            with suppress(BrokenPipeError):
                write_packet(self._pipe, index, bytes(self._types.cdr_to_ros1(message, entry.type)))

    def _receive(self, pipe: IO[bytes]) -> None:
        with pipe:
            for index, content in read_packets(pipe):
                if index == STATUS:
                    self._report, self._reported_at = json.loads(content), time.monotonic()
                else:
                    converted = self._types.ros1_to_cdr(content, self._entries[index].type)
                    self._inward[index].publish(bytes(converted))

    def _keep_watch(self) -> None:
        if self._peer.poll() is not None or not self._reader.is_alive():
            self.close()
            self._start_peer()
        connected, values = self.is_connected, []
        text = f"{'connected to' if connected else 'waiting for'} the ROS master at {self._master}"
        if connected:
            text += WATCHDOG_NOTES[self._report["watchdog"]]
            values = [KeyValue(key=name, value=str(n)) for name, n in self._report["peers"].items()]
        if text != self._last_logged:
            self._last_logged = text
            self.get_logger().info(text)
        level = DiagnosticStatus.OK if connected else DiagnosticStatus.ERROR
        status = DiagnosticStatus(level=level, name=f"/{BRIDGE_NODE}", message=text, values=values)
        header = Header(stamp=self.get_clock().now().to_msg())
        self._health.publish(DiagnosticArray(header=header, status=[status]))


def _class_of(entry: Entry) -> type:
    package, _, name = entry.type.split("/")
    try:
        kind: type = getattr(import_module(f"{package}.msg"), name)
    except (ImportError, AttributeError):
        raise InputError(f"{entry.type}, the type of {entry.name}, is not installed.") from None
    return kind


def _quality(entry: Entry) -> QoSProfile:
    return QoSProfile(
        depth=min(entry.qos.depth or entry.backlog, entry.backlog),
        reliability=ReliabilityPolicy[entry.qos.reliability.upper()],
        durability=DurabilityPolicy[entry.qos.durability.upper()],
    )
