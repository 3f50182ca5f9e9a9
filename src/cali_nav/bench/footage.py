"""A drive through a forest, filmed in Gazebo, which every part of the benchmark is shown."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cali_nav.configuration import load_configuration
from cali_nav.datasets.pictures import jpeg_of
from cali_nav.geometry.arrays import Floats, Size
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.pose import Pose, Velocity
from cali_nav.paths import cache_folder
from cali_nav.planning.odometry import Odometry
from cali_nav.progress import track
from cali_nav.robot import load_robot
from cali_nav.sim.forest import generate_forest
from cali_nav.sim.kinematic.engine import KinematicEngine
from cali_nav.sim.mission import Mission, Recording
from cali_nav.sim.scene import Scene
from cali_nav.sim.viewpoints import Viewpoint

ROBOT = "generic"
SIZE, RATE = (640, 480), 30
JPEG_QUALITY = 80
"""What image_transport uses in ROS 1."""


@dataclass(frozen=True)
class Footage:
    """The robot does not obey the stack under test, so that each run has the same work."""

    jpegs: list[bytes]
    poses: Floats
    goals: Floats

    def odometry(self, index: int, stamp: float) -> Odometry:
        before, pose = (Pose(*self.poses[at]) for at in (index - (index > 0), index))
        step = pose.relative_to(before)
        return Odometry(stamp, pose, Velocity(step.x, step.yaw).scaled(RATE))


def lens_at(size: Size) -> Lens:
    return Lens.ideal(*size, load_robot(ROBOT).camera.field_of_view)


def footage_of(seed: int, seconds: int) -> Footage:
    """Filmed on first use, and then kept."""
    scene, path = generate_forest(seed), cache_folder() / f"bench/forest_{seed}_{seconds}s.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        poses = _drive(scene, seconds)
        jpegs = [np.frombuffer(jpeg, np.uint8) for jpeg in _film(scene, poses)]
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            np.savez(staged := Path(folder) / path.name, poses, *jpegs)
            staged.replace(path)
    with np.load(path) as stored:
        poses, *jpegs = stored.values()
    return Footage([jpeg.tobytes() for jpeg in jpegs], poses, np.array(scene.goals))


def _drive(scene: Scene, seconds: int) -> Floats:
    mission = Mission("bench", scene.changed({"time_limit": seconds}), ROBOT, load_configuration())
    recording = Recording(mission)
    KinematicEngine(mission, recording).run()
    times, xs, ys, yaws = np.transpose(recording.judge.trajectory)
    frames = np.arange(0, times[-1], 1 / RATE)
    return np.transpose([np.interp(frames, times, part) for part in (xs, ys, np.unwrap(yaws))])


def _film(scene: Scene, poses: Floats) -> Iterator[bytes]:
    from cali_nav.sim.gazebo.studio import open_studio

    mount = load_robot(ROBOT).camera
    with open_studio(scene, lens_at(SIZE)) as studio:
        for pose in track(poses.tolist(), "Filming"):
            lens = Pose(*pose).moved_by(mount.ahead)
            view = Viewpoint(lens.x, lens.y, mount.height, 0, mount.tilt, lens.yaw)
            yield jpeg_of(studio.photograph(view)[0], JPEG_QUALITY)
