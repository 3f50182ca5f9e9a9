"""Turns a scene into mesh and texture files."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.sim.scene import Scene
from cali_nav.sim.scenery import growth, land
from cali_nav.sim.scenery.dressing import Dressing
from cali_nav.sim.scenery.light_map import light_map
from cali_nav.sim.scenery.look import Look
from cali_nav.sim.scenery.materials import MATERIALS, Material
from cali_nav.sim.scenery.mesh import Mesh, merge, write_glb
from cali_nav.sim.scenery.relief import draped, ground_height

MARGIN = 3.0
PATCH = 7.0
"""Meshes are merged by squares of this size (m): few draw calls, yet most can be culled."""
MAX_CROWNS = 200
"""More trunks than this, as in a BARN course, are left bare: their crowns would be a solid roof."""


@dataclass(frozen=True)
class Visual:
    mesh: Path
    texture: Path
    material: Material


@dataclass(frozen=True)
class Model:
    name: str
    place: tuple[float, float, float]
    visuals: list[Visual]


@dataclass(frozen=True)
class Scenery:
    look: Look
    models: list[Model]
    """The forest, then each person."""
    light_map: Path
    ground: Path


def build_scenery(scene: Scene, folder: Path, dressing: Dressing) -> Scenery:
    rng = np.random.default_rng(scene.seed)
    look = Look.choose(scene.season, rng)
    low, high = scene.bounds()
    low, high = low - MARGIN, high + MARGIN
    floor = land.floor(low, high, uneven=scene.relief > 0)
    meshes = [floor, *_grow(scene, dressing, rng, low, high)]

    def save_texture(name: str, pixels: Pixels) -> Path:
        Image.fromarray(pixels).save(folder / f"{name}.png", compress_level=0)
        return folder / f"{name}.png"

    def save_mesh(name: str, mesh: Mesh) -> Visual:
        path = folder / f"{name}.glb"
        write_glb(path, mesh, light_uv=(mesh.vertices[:, :2] - low) / (high - low))
        return Visual(path, textures[mesh.material], MATERIALS[mesh.material])

    painters = {name: material.paint for name, material in MATERIALS.items()}
    painters |= dressing.painters
    textures = {name: save_texture(name, paint(look, rng)) for name, paint in painters.items()}
    patches = defaultdict(list)
    for mesh in meshes:
        column, row = ((mesh.vertices[0, :2] - low) // PATCH).astype(int)
        patches[f"{mesh.material}_{column}_{row}"].append(mesh)
    visuals = [save_mesh(name, draped(scene, merge(members))) for name, members in patches.items()]
    models = [Model("forest", (0, 0, 0), visuals)]
    for index, (x, y, *_) in enumerate(scene.people):
        name, height = f"person_{index}", float(ground_height(scene, np.array([x, y])))
        models.append(Model(name, (x, y, height), [save_mesh(name, merge(growth.person(rng)))]))
    light = save_texture("light", light_map(look, rng, meshes, low, high))
    return Scenery(look, models, light, ground=visuals[0].mesh)


def _grow(
    scene: Scene, dressing: Dressing, rng: np.random.Generator, low: Floats, high: Floats
) -> list[Mesh]:
    meshes = land.surroundings(low, high, dressing.horizon_height)
    meshes += [land.trail(rng, trail, dressing.rutted) for trail in scene.trails]
    meshes += [land.puddle(rng, puddle) for puddle in scene.water]
    meshes += land.grass(rng, scene, low, high, dressing.grass_growth)
    crowned_share = min(MAX_CROWNS, 0.2 * np.prod(high - low)) / max(len(scene.trunks), 1)
    for trunk in scene.trunks:
        meshes += growth.tree(rng, trunk, scene.season, crowned=rng.random() < crowned_share)
    for index, bush in enumerate(scene.bushes):
        meshes += (growth.weeds if _among(index, dressing.weed_share) else growth.bush)(rng, bush)
    meshes += [mesh for rock in scene.rocks for mesh in growth.rock(rng, rock)]
    for index, log in enumerate(scene.logs):
        meshes += (growth.wall if _among(index, dressing.wall_share) else growth.log)(rng, log)
    return meshes


def _among(index: int, share: float) -> bool:
    """Picks `share` of a list, spread evenly."""
    return int((index + 1) * share) > int(index * share)
