"""Sun and shadow on the ground, worked out once: live shadows triple a CPU's rendering time."""

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.sim.scenery.brushes import noise, to_pixels
from cali_nav.sim.scenery.look import Look
from cali_nav.sim.scenery.materials import MATERIALS
from cali_nav.sim.scenery.mesh import Mesh

SIZE = 2048


def light_map(
    look: Look, rng: np.random.Generator, meshes: list[Mesh], low: Floats, high: Floats
) -> Pixels:
    """Brightness over the rectangle from `low` to `high`, with x across and y down."""
    shape = (SIZE // 2, SIZE) if (high - low).argmax() == 0 else (SIZE, SIZE // 2)
    scale = np.array(shape[::-1]) / (high - low)
    solid, leafy, footing = (np.zeros(shape, np.uint8) for _ in range(3))

    def draw(mask: Pixels, triangles: Floats) -> None:
        for triangle in (((triangles - low) * scale - 0.5) * 16).astype(np.int32):
            cv2.fillConvexPoly(mask, triangle, 1, shift=4)

    slant = look.towards_sun[:2] / look.towards_sun[2]
    for mesh in meshes:
        material, triangles = MATERIALS[mesh.material], mesh.vertices[mesh.faces]
        if material.lighting == "sun":
            shadows = triangles[..., :2] - triangles[..., 2:].clip(0) * slant
            draw(leafy if material.leafy else solid, shadows)
        if (material.lighting == "sun" and not material.leafy) or mesh.material == "water":
            draw(footing, triangles[triangles[..., 2].max(1) < 0.5][..., :2])

    dapple = (noise(rng, shape, 22, 0.8) + 0.25) * 2
    shade = cv2.GaussianBlur(np.maximum(solid, leafy * dapple.clip(0, 1)), (0, 0), 0.8)
    contact = cv2.GaussianBlur(footing.astype(np.float32), (0, 0), 2.5)
    shadow_colour = np.array([0.56, 0.52, 0.42], np.float32) * look.sunshine
    light = 1 - shade[..., None] * shadow_colour
    light *= (1 - 0.55 * contact + 0.035 * noise(rng, shape, 90, 1.3))[..., None]
    return to_pixels(light * 240)
