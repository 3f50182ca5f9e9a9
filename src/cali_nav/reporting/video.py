"""An H.264 video that browsers play."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av

from cali_nav.geometry.arrays import Pixels


class Video:
    """Each picture is shown at its own time, so that the video keeps to the mission's clock."""

    def __init__(self, path: Path, rate: int) -> None:
        self._file = av.open(path, "w", options={"movflags": "faststart"})
        options = {"preset": "superfast", "crf": "30", "threads": "1"}
        self._stream = self._file.add_stream("libx264", rate, options)
        self._rate, self._next = rate, 0

    def is_due(self, time: float) -> bool:
        return round(time * self._rate) >= self._next

    def add(self, rgb: Pixels, time: float) -> None:
        if self._next == 0:
            codec = self._stream.codec_context
            codec.height, codec.width = rgb.shape[:2]
        frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
        frame.pts = round(time * self._rate) if self._next else 0
        frame.time_base = Fraction(1, self._rate)
        self._next = frame.pts + 1
        self._file.mux(self._stream.encode(frame))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._next:
            self._file.mux(self._stream.encode())
        self._file.close()
