"""Writes a replay's video, table and report as the frames come, keeping next to nothing."""

import csv
import heapq
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.model_file import ModelInfo
from cali_nav.perception.resizing import shrink
from cali_nav.replay.shadow import Glance
from cali_nav.reporting.charts import chart
from cali_nav.reporting.overlay import draw_arc, with_labels
from cali_nav.reporting.pages import write_page
from cali_nav.reporting.video import Video

PRODUCTS = VIDEO, TABLE, REPORT = "overlay.mp4", "frames.csv", "report.html"
COLUMNS = (
    "frame",
    "t",
    "stamp",
    "entropy",
    "drivable_share",
    "speed",
    "turn_rate",
    "state",
    "reason",
)
VIDEO_WIDTH, VIDEO_RATE = 640, 60
CHART_POINTS, HARDEST = 1000, 8


class Products(ExitStack):
    def __init__(self, folder: Path, model: ModelInfo) -> None:
        super().__init__()
        self._folder, self._model = folder, model
        self._video = self.enter_context(Video(folder / VIDEO, VIDEO_RATE))
        file = self.enter_context((folder / TABLE).open("w", encoding="utf-8", newline=""))
        self._table = csv.writer(file)
        self._table.writerow(COLUMNS)
        self.frames = 0
        self.states: Counter[str] = Counter()
        self._stride = 1
        self._series: list[tuple[float, ...]] = []
        self._hardest: list[tuple[float, int, float, Pixels]] = []
        self._size: tuple[int, int] | None = None
        self._time = 0.0

    def add_dropped(self, time: float, reason: str) -> None:
        # A reason starts with our own words, so that no spreadsheet takes it for a formula.
        self._write_row(time, "", "", "", 0, 0, "dropped", f"unusable: {reason}")

    def add(self, time: float, stamp: float, rgb: Pixels, glance: Glance) -> None:
        command, status = glance.plan.command, glance.plan.status
        figures = glance.entropy, glance.drivable_share, command.speed, command.turn_rate
        if self.frames % self._stride == 0:
            self._series.append((time, *figures))
            if len(self._series) == 2 * CHART_POINTS:
                self._series, self._stride = self._series[::2], 2 * self._stride
        self._write_row(
            time, f"{stamp:.6f}", *(f"{x:.4f}" for x in figures), status.state, status.reason
        )
        picture = self._painted(rgb, glance)
        if self._video.is_due(time):
            self._video.add(picture, time)
        heapq.heappush(self._hardest, (glance.entropy, self.frames, time, picture))
        if len(self._hardest) > HARDEST:
            heapq.heappop(self._hardest)

    def write_report(self, name: str, remarks: list[str], planned: bool) -> None:
        series = np.array(self._series).reshape(-1, 5)
        titles = ["Entropy", "Drivable share of the lower half"]
        if planned:
            titles.append("Planned speed (m/s)")
        write_page(
            "replay",
            self._folder / REPORT,
            name=name,
            remarks=remarks,
            frames=self.frames,
            duration=self._time,
            states=self.states.most_common(),
            charts=[chart(text, series[:, [0, i]], self._time) for i, text in enumerate(titles, 1)],
            hardest=sorted(self._hardest, reverse=True),
            legend=zip(self._model.classes, self._model.colours, strict=True),
        )

    def _write_row(self, time: float, *values: object) -> None:
        self._table.writerow((self.frames, f"{time:.4f}", *values))
        self.frames += 1
        self._time = time
        self.states[str(values[-2])] += 1

    def _painted(self, rgb: Pixels, glance: Glance) -> Pixels:
        if self._size is None:
            scale = min(1, VIDEO_WIDTH / max(rgb.shape))
            # H.264 needs even sides.
            width, height = (2 * max(round(scale * side / 2), 1) for side in rgb.shape[1::-1])
            self._size = width, height
        picture = with_labels(shrink(rgb, self._size), glance.labels, self._model.colours, 0.3)
        if glance.camera:
            draw_arc(picture, glance.camera, glance.plan.arc[:, :2])
        return picture
