"""Rises and hollows in the ground."""

from dataclasses import replace

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.sim.scene import Scene
from cali_nav.sim.scenery.mesh import Mesh

WAVES = 6
WAVELENGTHS = (5.0, 12.0)


def ground_height(scene: Scene, points: Floats) -> Floats:
    """Height (m) at points (..., 2). Its root mean square is the scene's `relief`."""
    rng = np.random.default_rng([scene.seed, 1])
    headings, phases = rng.uniform(0, 2 * np.pi, (2, WAVES))
    directions = np.array([np.cos(headings), np.sin(headings)])
    waves = directions * 2 * np.pi / rng.uniform(*WAVELENGTHS, WAVES)
    return scene.relief * np.sqrt(2 / WAVES) * np.sin(points @ waves + phases).sum(axis=-1)


def draped(scene: Scene, mesh: Mesh) -> Mesh:
    vertices = mesh.vertices.copy()
    vertices[:, 2] += ground_height(scene, vertices[:, :2])
    return replace(mesh, vertices=vertices)
