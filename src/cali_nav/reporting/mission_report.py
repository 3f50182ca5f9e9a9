"""One page about a mission, which needs no other file and no network."""

import base64
from pathlib import Path

import numpy as np

from cali_nav.perception.classes import colours_for
from cali_nav.reporting.charts import chart
from cali_nav.reporting.pages import write_page
from cali_nav.sim.mission import Mission, Recording
from cali_nav.sim.results import Result


def write_report(folder: Path, mission: Mission, recording: Recording, result: Result) -> None:
    track, video = np.array(recording.judge.trajectory), folder / "camera.mp4"
    coarse = track[:: max(1, round(0.2 * len(track) / max(result.time, 0.2)))]
    steps = np.diff(coarse, axis=0)
    speeds = np.column_stack([coarse[1:, 0], np.hypot(steps[:, 1], steps[:, 2]) / steps[:, 0]])
    latencies = np.array(recording.latencies).reshape(-1, 2) * (1, 1000)
    stages = "Camera to command" if mission.engine == "gazebo" else "Cost image and planner"
    low, high = mission.scene.bounds()
    low = np.minimum(low, track[:, 1:3].min(0)) - 1.5
    high = np.maximum(high, track[:, 1:3].max(0)) + 1.5
    write_page(
        "mission",
        folder / "report.html",
        result=result,
        scene=mission.scene,
        footprint=mission.robot.footprint,
        events=recording.events,
        track=np.vstack([coarse, track[-1]]).round(3).tolist(),
        view=(low[0], -high[1], *(high - low)),
        legend=zip(recording.classes, colours_for(recording.classes), strict=True),
        charts=[
            chart("Speed (m/s)", speeds, result.time),
            chart(f"{stages} (ms)", latencies, result.time),
        ],
        video=base64.b64encode(video.read_bytes()).decode() if video.exists() else None,
    )
