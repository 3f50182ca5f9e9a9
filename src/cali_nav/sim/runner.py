"""Runs one mission in its engine, and writes its folder."""

import json
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from cali_nav.errors import InputError
from cali_nav.reporting.mission_report import write_report
from cali_nav.reporting.video import Video
from cali_nav.sim.kinematic.engine import KinematicEngine
from cali_nav.sim.mission import Mission, Recording
from cali_nav.sim.results import Result, summarise
from cali_nav.sim.scene import Scene, load_scene

PRODUCTS = ("result.json", "trajectory.csv", "report.html", "camera.mp4")


def run_mission(mission: Mission, out: Path) -> Result:
    folder = out / mission.name
    folder.mkdir(parents=True, exist_ok=True)
    # An interrupted run must not leave an earlier run's result beside its own scene.
    for product in PRODUCTS:
        (folder / product).unlink(missing_ok=True)
    _save_scene(mission.scene, folder / "scene.yaml")
    began = time.monotonic()
    with Video(folder / "camera.mp4", rate=10 if mission.engine == "gazebo" else 3) as video:
        recording = Recording(mission, video)
        if mission.engine == "gazebo":
            from cali_nav.sim.gazebo.engine import run_in_gazebo

            run_in_gazebo(mission, recording, folder / "stack.log")
        else:
            KinematicEngine(mission, recording).run()
    result = summarise(mission, recording, time.monotonic() - began)
    trajectory = recording.judge.trajectory
    np.savetxt(folder / "trajectory.csv", trajectory, "%.4f", ",", header="t,x,y,yaw", comments="")
    write_report(folder, mission, recording, result)
    (folder / "result.json").write_text(json.dumps(asdict(result), indent=2) + "\n")
    return result


def _save_scene(scene: Scene, path: Path) -> None:
    """A file that says the same already may be the user's own, with their comments in it."""
    with suppress(InputError):
        if load_scene(path) == scene:
            return
    scene.save(path)
