"""Writes a scene as a Gazebo world."""

import math
from pathlib import Path

import jinja2

from cali_nav.geometry.camera import Lens
from cali_nav.sim.scene import Scene
from cali_nav.sim.scenery.assets import build_scenery

STUDIO_STEP = 0.1

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def write_studio_world(scene: Scene, lens: Lens, folder: Path) -> Path:
    """The scene with a movable camera that gives a picture and true labels at every step."""
    return _write("studio", scene, folder, lens=lens, step=STUDIO_STEP, pace=100)


def _write(template: str, scene: Scene, folder: Path, **values: object) -> Path:
    world = _TEMPLATES.get_template(f"{template}.sdf.jinja").render(
        scene=scene, scenery=build_scenery(scene, folder), atan=math.atan, **values
    )
    (folder / "world.sdf").write_text(world, encoding="utf-8")
    return folder / "world.sdf"
