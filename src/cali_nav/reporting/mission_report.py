"""One page about a mission, which needs no other file and no network."""

import base64
import math
from dataclasses import dataclass
from pathlib import Path

import jinja2
import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.perception.classes import colours_for
from cali_nav.sim.mission import Mission, Recording
from cali_nav.sim.results import Result

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


@dataclass(frozen=True)
class Chart:
    title: str
    top: float
    points: str
    """SVG points, in a box of 1000 by 100."""


def write_report(folder: Path, mission: Mission, recording: Recording, result: Result) -> None:
    track, video = np.array(recording.judge.trajectory), folder / "camera.mp4"
    coarse = track[:: max(1, round(0.2 * len(track) / max(result.time, 0.2)))]
    steps = np.diff(coarse, axis=0)
    speeds = np.column_stack([coarse[1:, 0], np.hypot(steps[:, 1], steps[:, 2]) / steps[:, 0]])
    latencies = np.array(recording.latencies).reshape(-1, 2) * (1, 1000)
    stages = "Camera to command" if mission.engine == "gazebo" else "Cost image and planner"
    low, high = mission.scene.bounds()
    low, high = (
        np.minimum(low, track[:, 1:3].min(0)) - 1.5,
        np.maximum(high, track[:, 1:3].max(0)) + 1.5,
    )
    page = _TEMPLATES.get_template("mission_report.html.jinja").render(
        result=result,
        scene=mission.scene,
        footprint=mission.robot.footprint,
        events=recording.events,
        track=np.vstack([coarse, track[-1]]).round(3).tolist(),
        view=(low[0], -high[1], *(high - low)),
        legend=zip(recording.classes, colours_for(recording.classes), strict=True),
        charts=[_chart("Speed (m/s)", speeds, result), _chart(f"{stages} (ms)", latencies, result)],
        video=base64.b64encode(video.read_bytes()).decode() if video.exists() else None,
    )
    (folder / "report.html").write_text(page, encoding="utf-8")


def _chart(title: str, samples: Floats, result: Result) -> Chart:
    highest = max(samples[:, 1].max(initial=0), 1e-3)
    unit = 10 ** math.floor(math.log10(highest))
    top = unit * math.ceil(highest / unit)
    points = (0, 100) + samples * (1000 / max(result.time, 1e-3), -100 / top)
    return Chart(title, top, " ".join(f"{x:.1f},{y:.1f}" for x, y in points))
