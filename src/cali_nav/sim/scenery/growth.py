"""Meshes of trees, bushes, rocks, logs and people. Each fills its outline in the scene."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from cali_nav.geometry.arrays import Floats
from cali_nav.sim.scene import Disc, Log, Mound, Season
from cali_nav.sim.scenery.mesh import Mesh, polygons, sheet, unit
from cali_nav.sim.scenery.textures import CLOTH_PATCHES

UP = np.array([0.0, 0.0, 1.0])
LOG_AXIS_HEIGHT = 0.35
"""As a share of the radius: fallen logs have sunk into the ground."""


def tree(rng: Generator, trunk: Disc, season: Season, crowned: bool) -> list[Mesh]:
    x, y, radius = trunk
    conifer = rng.random() < (0.4 if season == "winter" else 0.18)
    bark = "birch" if not conifer and radius < 0.16 and rng.random() < 0.35 else "bark"
    height = min(3.2 + 22 * radius, 10) * rng.uniform(0.85, 1.2)
    levels = np.array([0, 0.15, 1.2, 0.65 * height, height])
    lean = rng.normal(0, 0.03, (len(levels), 2)).cumsum(0) * (levels[:, None] - 1.2).clip(0)
    spine = np.column_stack([np.array([x, y]) + lean, levels])
    meshes = [_tube(rng, bark, spine, radius * np.array([1, 0.9, 0.82, 0.55, 0.1]), sides=9)]
    if not crowned:
        return meshes

    def on_spine(heights: Floats) -> Floats:
        return np.column_stack([np.interp(heights, levels, axis) for axis in spine.T])

    if conifer:
        shares = rng.random(42) ** 1.3
        reach = (1.05 - shares)[:, None] * 0.19 * height
        outward = _around(rng.uniform(0, 2 * np.pi, len(shares)))
        centres = on_spine(2.0 + shares * (height - 2.0)) + outward * reach * 0.6
        return [*meshes, _sprays(rng, "needles", centres, outward + UP, 0.25 + 0.55 * reach)]
    forks = on_spine(rng.uniform(0.36, 0.85, 7) * height)
    outward = _around(rng.uniform(0, 2 * np.pi, len(forks)))
    tips = forks + (outward + UP * rng.uniform(0.3, 1.1, (len(forks), 1))) * 0.22 * height
    for fork, tip in zip(forks, tips, strict=True):
        meshes.append(_tube(rng, bark, np.array([fork, tip]), radius * np.array([0.3, 0.06]), 3))
        if season == "winter":
            for share in (0.35, 0.55, 0.75):
                root = fork + share * (tip - fork)
                twig = np.array([root, root + (rng.normal(0, 0.6, 3) + UP) * 0.09 * height])
                meshes.append(_tube(rng, bark, twig, radius * np.array([0.12, 0.03]), 3))
    if season != "winter":
        centres = np.repeat(np.vstack([tips, spine[-1]]), 3, axis=0)
        centres += rng.normal(0, 0.06 * height, centres.shape)
        facing = centres - on_spine(np.array([0.5 * height]))
        meshes.append(_sprays(rng, "leaves", centres, facing, np.array(0.35 + 0.06 * height)))
    return meshes


def bush(rng: Generator, mound: Mound) -> list[Mesh]:
    x, y, radius, height = mound
    count = 46
    rise = np.linspace(0.03, 0.98, count)[:, None]
    facing = _around(np.arange(count) * 2.4 + rng.random()) * np.sqrt(1 - rise**2) + UP * rise
    centres = (x, y, 0) + facing * (0.84 * radius, 0.84 * radius, height * 0.9)
    centres[:, 2] += rng.uniform(0, 0.25, count) * rise[:, 0] * height
    material = "bush_needles" if rng.random() < 0.25 else "bush_leaves"
    return [
        _dome(rng, "thicket", (x, y, 0.86 * radius, 0.85 * height), lumpiness=0.05, sides=9),
        _sprays(rng, material, centres, facing, np.array(0.45 * radius)),
    ]


def weeds(rng: Generator, mound: Mound) -> list[Mesh]:
    """Stalks too tall and dense to drive through, with leaves among them."""
    x, y, radius, height = mound
    count = 260
    roots = (x, y, 0) + _around(rng.uniform(0, 7, count)) * radius * rng.random((count, 1)) ** 0.5
    leaning = UP + rng.normal(0, 0.2, roots.shape)
    tips = roots + leaning * height * rng.uniform(0.6, 1.4, (count, 1))
    across = _around(rng.uniform(0, 7, count)) * 0.009
    uv = np.stack(np.broadcast_arrays(rng.uniform(0.05, 0.95, (count, 1)), [0.95, 0.95, 0.05]), -1)
    stalks = polygons("stalks", np.stack([roots - across, roots + across, tips], axis=1), UP, uv)
    centres = (roots + (tips - roots) * rng.uniform(0.1, 0.8, (count, 1)))[:45]
    facing = centres - (x, y, 0)
    return [stalks, _sprays(rng, "bush_leaves", centres, facing, np.array(0.3 * radius))]


def wall(rng: Generator, outline: Log) -> list[Mesh]:
    start, end = (np.array([*at, 0.0]) for at in (outline[:2], outline[2:4]))
    along = unit(end - start + (1e-6, 0, 0)) * outline[4]
    left = np.cross(UP, along)
    ring = [start - along - left, end + along - left, end + along + left, start - along + left]
    rise = UP * rng.uniform(0.5, 2.4)
    faces = [polygons("masonry", (ring + rise)[None], UP, np.array(ring)[:, :2])]
    for near, far in zip(ring, np.roll(ring, -1, axis=0), strict=True):
        uv = np.stack(np.meshgrid([0, np.linalg.norm(far - near)], [0, rise[2]]), axis=-1) / 1.4
        lattice = np.array([[near, far], [near + rise, far + rise]])
        faces.append(sheet("masonry", lattice, np.cross(far - near, UP), uv))
    return faces


def rock(rng: Generator, mound: Mound) -> list[Mesh]:
    return [_dome(rng, "stone", mound, lumpiness=0.22, sides=11)]


def log(rng: Generator, fallen: Log) -> list[Mesh]:
    radius = fallen[4]
    start, end = (np.array([*at, LOG_AXIS_HEIGHT * radius]) for at in (fallen[:2], fallen[2:4]))
    stub = unit(end - start + (1e-6, 0, 0)) * radius
    spine = np.array([start - stub, start - 0.6 * stub, start, end, end + 0.6 * stub, end + stub])
    return [_tube(rng, "deadwood", spine, radius * np.array([0.1, 0.8, 1, 1, 0.8, 0.1]), 10)]


def person(rng: Generator) -> list[Mesh]:
    """Standing at the origin. Each part takes its colour from one patch of the cloth texture."""
    stance = _around(np.array(rng.uniform(0, np.pi)))

    def limb(patch: Floats, aside: float, levels: list[float], radii: list[float]) -> Mesh:
        spine = aside * stance + UP * np.array(levels)[:, None]
        mesh = _tube(rng, "cloth", spine, np.array(radii), sides=8)
        return replace(mesh, uv=(patch + 0.2 + 0.6 * (mesh.uv % 1)) / CLOTH_PATCHES)

    boots, trousers, coat, head = rng.integers(CLOTH_PATCHES, size=(4, 2))
    parts = [limb(coat, 0, [0.8, 0.85, 1.4, 1.48], [0.02, 0.17, 0.19, 0.04])]
    parts.append(limb(head, 0, [1.46, 1.53, 1.64, 1.7], [0.04, 0.09, 0.09, 0.02]))
    for side in (-1, 1):
        parts.append(limb(boots, 0.1 * side, [0, 0.06, 0.17], [0.1, 0.09, 0.055]))
        parts.append(limb(trousers, 0.1 * side, [0.14, 0.5, 0.9], [0.065, 0.075, 0.095]))
        parts.append(limb(coat, 0.22 * side, [0.8, 1.35, 1.42], [0.035, 0.055, 0.02]))
    return parts


def _around(angles: Floats) -> Floats:
    return np.stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)], axis=-1)


def _tube(rng: Generator, material: str, spine: Floats, radii: Floats, sides: int) -> Mesh:
    axis = unit(spine[-1] - spine[0])
    side = unit(np.cross(axis, UP if abs(axis[2]) < 0.9 else np.array([1.0, 0, 0])))
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    outward = np.cos(angles) * side + np.sin(angles) * np.cross(axis, side)
    wraps = np.linspace(0, max(1, round(radii.max() * 9)), sides + 1)
    uv = np.stack(np.meshgrid(wraps, (spine - spine[0]) @ axis * 1.3), axis=-1) + rng.random(2)
    return sheet(material, spine[:, None] + radii[:, None, None] * outward, outward, uv)


def _dome(rng: Generator, material: str, mound: Mound, lumpiness: float, sides: int) -> Mesh:
    x, y, radius, height = mound
    rise = np.linspace(0, np.pi / 2, 5)[:, None, None]
    around = _around(np.linspace(0, 2 * np.pi, sides + 1) + rng.uniform(0, 6))
    facing = around * np.cos(rise) + UP * np.sin(rise)
    dents = lumpiness * rng.random((5, sides + 1, 1))
    dents[0] *= 0.4
    dents[:, -1], dents[-1] = dents[:, 0], dents[-1, 0]
    vertices = (x, y, 0) + facing * (1 - dents) * (radius, radius, height)
    bumps = rng.normal(0, 1.3 * lumpiness, facing.shape)
    bumps[:, -1] = bumps[:, 0]
    uv = 0.5 + around[:, :2] * (0.5 - rise / np.pi)
    return sheet(material, vertices, facing + bumps, uv)


def _sprays(rng: Generator, material: str, centres: Floats, facing: Floats, radii: Floats) -> Mesh:
    """Hexagonal cards, cut close round the painted spray so that their labels fit it."""
    facing = unit(unit(facing) + rng.normal(0, 0.3, facing.shape))
    side = unit(np.cross(facing, rng.normal(size=facing.shape)))
    ring = _around(np.arange(6) * np.pi / 3)[:, :2]
    offsets = ring[:, :1] * side[:, None] + ring[:, 1:] * np.cross(facing, side)[:, None]
    corners = centres[:, None] + offsets * radii.reshape(-1, 1, 1)
    return polygons(material, corners, (facing + 0.6 * UP)[:, None], 0.5 + 0.5 * ring)
