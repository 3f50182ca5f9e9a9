"""Writes a scene as a Gazebo world."""

import math
from dataclasses import dataclass
from pathlib import Path

import jinja2
import numpy as np

from cali_nav.geometry.lens import Lens
from cali_nav.robot import Robot
from cali_nav.sim.scene import Scene
from cali_nav.sim.scenery.assets import build_scenery
from cali_nav.sim.scenery.dressing import Dressing
from cali_nav.sim.scenery.growth import LOG_AXIS_HEIGHT
from cali_nav.sim.scenery.relief import ground_height

STUDIO_STEP = 0.1
PHYSICS_STEP = 0.01
FRAME_SIZE, FRAME_RATE = (400, 300), 10
ODOMETRY_RATE = 50

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


@dataclass(frozen=True)
class _Cylinder:
    kind: str
    pose: tuple[float, ...]
    radius: float
    length: float


def write_studio_world(scene: Scene, dressing: Dressing, lens: Lens, folder: Path) -> Path:
    """The scene with a movable camera that gives a picture and true labels at every step."""
    return _write("studio", scene, dressing, folder, lens=lens, step=STUDIO_STEP, pace=100)


def write_mission_world(scene: Scene, robot: Robot, pace: float, folder: Path) -> Path:
    """The scene with a skid-steer robot that is built from its profile."""
    start = scene.start_pose
    probes = start.to_world(np.array([[0, 0], [0.1, 0], [0, 0.1]]))
    middle, ahead, left = ground_height(scene, probes)
    roll, pitch = math.atan2(left - middle, 0.1), math.atan2(middle - ahead, 0.1)
    return _write(
        "mission",
        scene,
        Dressing(),
        folder,
        robot=robot,
        start=(start.x, start.y, middle + 0.002, roll, pitch, start.yaw),
        solids=_solids(scene),
        lens=lens_of(robot),
        frame_rate=FRAME_RATE,
        odometry_rate=ODOMETRY_RATE,
        step=PHYSICS_STEP,
        pace=pace,
    )


def lens_of(robot: Robot) -> Lens:
    return Lens.ideal(*FRAME_SIZE, robot.camera.field_of_view)


def _solids(scene: Scene) -> list[_Cylinder]:
    def level(x: float, y: float) -> float:
        return float(ground_height(scene, np.array([x, y])))

    upright = [("trunk", *trunk, 1.0) for trunk in scene.trunks]
    upright += [("rock", *rock) for rock in scene.rocks]
    upright += [("bush", *bush) for bush in scene.bushes]
    solids = [
        _Cylinder(kind, (x, y, level(x, y) + height / 2, 0, 0, 0), radius, height)
        for kind, x, y, radius, height in upright
    ]
    for x1, y1, x2, y2, radius in scene.logs:
        x, y, heading = (x1 + x2) / 2, (y1 + y2) / 2, math.atan2(y2 - y1, x2 - x1)
        pose = (x, y, level(x, y) + LOG_AXIS_HEIGHT * radius, 0, math.pi / 2, heading)
        solids.append(_Cylinder("log", pose, radius, max(math.hypot(x2 - x1, y2 - y1), radius)))
    return solids


def _write(template: str, scene: Scene, dressing: Dressing, folder: Path, **values: object) -> Path:
    world = _TEMPLATES.get_template(f"{template}.sdf.jinja").render(
        scene=scene, scenery=build_scenery(scene, folder, dressing), atan=math.atan, **values
    )
    (folder / "world.sdf").write_text(world, encoding="utf-8")
    return folder / "world.sdf"
