"""A link that delays and stalls TCP, as Wi-Fi does, without losing a byte.

As a script, it runs another with that one's ROS 1 subscriptions led through the link.
"""

import os
import queue
import runpy
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path


class Wifi:
    def __init__(self):
        self.delay, self.flowing = 0.0, threading.Event()
        self.flowing.set()
        self._server = socket.create_server(("127.0.0.1", 0))
        self.port = self._server.getsockname()[1]
        _start(self._accept)

    def close(self):
        self._server.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._server.accept()
                with suppress(ConnectionError):
                    port = int.from_bytes(near.recv(2, socket.MSG_WAITALL), "big")
                    far = socket.create_connection(("127.0.0.1", port))
                    for source, sink in ((near, far), (far, near)):
                        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                        _start(self._take, source, in_flight := queue.SimpleQueue())
                        _start(self._deliver, in_flight, sink)

    def _take(self, source, in_flight):
        with suppress(OSError):
            while chunk := source.recv(65536):
                in_flight.put((time.monotonic() + self.delay, chunk))
        in_flight.put(None)

    def _deliver(self, in_flight, sink):
        with suppress(OSError):
            while item := in_flight.get():
                time.sleep(max(item[0] - time.monotonic(), 0))
                self.flowing.wait()
                sink.sendall(item[1])
            sink.shutdown(socket.SHUT_RDWR)


def _start(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def subscribe_over_wifi():
    from rospy.impl.tcpros_base import TCPROSTransport as Transport

    connect, write_header = Transport.connect, Transport.write_header

    def connect_to_link(self, address, port, *rest, **options):
        self.true_port = getattr(self, "true_port", port)
        connect(self, "127.0.0.1", int(os.environ["WIFI_PORT"]), *rest, **options)

    def name_the_destination(self):
        if hasattr(self, "true_port"):
            self.socket.sendall(self.true_port.to_bytes(2, "big"))
        write_header(self)

    Transport.connect, Transport.write_header = connect_to_link, name_the_destination


if __name__ == "__main__":
    sys.argv = sys.argv[1:]
    subscribe_over_wifi()
    if sys.argv[0] != "-c":
        sys.path[0] = str(Path(sys.argv[0]).parent)
        runpy.run_path(sys.argv[0], run_name="__main__")
