"""Packets between the bridge's two processes. The rospy side imports this too, on any Python 3."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import IO

STATUS = 255
"""In place of a topic's index: the rospy side's report, as JSON."""
_HEAD = struct.Struct("<BI")


def write_packet(pipe: IO[bytes], index: int, content: bytes) -> None:
    pipe.write(_HEAD.pack(index, len(content)) + content)
    pipe.flush()


def read_packets(pipe: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    while len(head := pipe.read(_HEAD.size)) == _HEAD.size:
        index, size = _HEAD.unpack(head)
        if len(content := pipe.read(size)) == size:
            yield index, content
