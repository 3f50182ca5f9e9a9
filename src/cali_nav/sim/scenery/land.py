"""Meshes of the floor, trails, puddles, grass, and the horizon and sky round them."""

import numpy as np
from numpy.random import Generator

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.polyline import arc_lengths, distance_to_line, points_along
from cali_nav.sim.scene import Disc, Scene, Trail
from cali_nav.sim.scenery.mesh import Mesh, polygons, sheet, unit

TILE = 2.2
"""Metres of ground to one repeat of its texture."""
# The ground faces away from the sun, whose light and shadows it gets from the light map instead.
UNLIT = np.array([0.0, 0.0, -1.0])


def floor(low: Floats, high: Floats, uneven: bool) -> Mesh:
    counts = ((high - low) / (0.45 if uneven else 5)).astype(int) + 2
    lattice = np.stack(np.meshgrid(*map(np.linspace, low, high, counts)), axis=-1)
    # Sunk a little where it is uneven, or its flat facets would poke through the trail.
    return sheet("floor", _lifted(lattice, -0.003 * uneven), UNLIT, lattice / TILE)


def trail(rng: Generator, path: Trail, rutted: bool) -> Mesh:
    """If `rutted`, the texture's columns run along it."""
    line = np.array(path.points)
    along = np.arange(0, arc_lengths(line)[-1] + 0.07, 0.07)
    forward = unit(points_along(line, along + 0.5) - points_along(line, along - 0.5))
    right = forward[:, ::-1] * (1, -1)
    edges = [
        points_along(line, along) + side * right * (path.width / 2 + _ragged(rng, along))[:, None]
        for side in (-1, 1)
    ]
    lattice = np.linspace(edges[0], edges[1], 5, axis=1)
    lengthwise = np.stack(np.meshgrid(np.linspace(0, path.width, 5), along), axis=-1)
    return sheet("dirt", _lifted(lattice, 0.002), UNLIT, (lengthwise if rutted else lattice) / TILE)


def puddle(rng: Generator, disc: Disc) -> Mesh:
    angles = np.linspace(0, 2 * np.pi, 28, endpoint=False)
    bays = sum(np.sin(lobes * angles + rng.uniform(0, 6)) for lobes in (2, 3, 5))
    reach = disc[2] * (1 + 0.03 * (bays - np.min(bays)))
    shore = np.column_stack([np.cos(angles), np.sin(angles)]) * reach[:, None]
    outline = np.vstack([(0, 0), shore, shore[0]]) + disc[:2]
    return polygons("water", _lifted(outline, 0.006)[None], UNLIT, outline / 1.5)


def grass(rng: Generator, scene: Scene, low: Floats, high: Floats, growth: float) -> list[Mesh]:
    """Tufts in clumps, thickest beside the trail, where they are seen from close by."""
    density = 1.2 if scene.season == "winter" else 13
    clumps = rng.uniform(low, high, (min(int(density * np.prod(high - low)), 30000), 2))
    gap = np.full(len(clumps), np.inf if scene.trails else 2.0)
    for path in scene.trails:
        gap = np.minimum(gap, distance_to_line(clumps, np.array(path.points)) - path.width / 2)
    for x, y, radius in scene.water:
        gap[np.hypot(*(clumps - (x, y)).T) < radius + 0.2] = -1
    clumps = clumps[(gap > 0) & (rng.random(len(gap)) < np.exp(-gap / 1.8))]
    return [_clump(rng, centre, growth) for centre in clumps]


def surroundings(low: Floats, high: Floats, height: float) -> list[Mesh]:
    """A wall of distant forest at the floor's edge, and the sky above it."""
    corners = np.array([low, (low[0], high[1]), high, (high[0], low[1]), low])
    wall = np.stack([_lifted(corners, -0.8), _lifted(corners, height)])
    uv = np.stack(np.meshgrid(arc_lengths(corners) / (2.35 * height), [0.995, 0.005]), axis=-1)
    turn, rise = np.meshgrid(np.linspace(0, -2 * np.pi, 17), np.linspace(0, np.pi / 2, 5))
    dome = np.stack([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)], -1)
    sky = _lifted((low + high) / 2, -1) + dome * np.hypot(*(high - low))
    sky_uv = np.stack([turn / np.pi, 0.99 - 0.98 * rise / (np.pi / 2)], axis=-1)
    return [sheet("horizon", wall, UNLIT, uv), sheet("sky", sky, UNLIT, sky_uv)]


def _lifted(points: Floats, height: float | Floats) -> Floats:
    heights = np.broadcast_to(height, points.shape[:-1])
    return np.concatenate([points, heights[..., None]], axis=-1)


def _ragged(rng: Generator, along: Floats) -> Floats:
    wobble = np.zeros_like(along)
    for period, depth in ((2.0, 0.09), (0.4, 0.04), (0.1, 0.012)):
        knots = np.arange(0, along[-1] + period, period)
        wobble += np.interp(along, knots, rng.normal(0, depth, len(knots)))
    return wobble


def _clump(rng: Generator, centre: Floats, growth: float) -> Mesh:
    count = 16 * round(growth)
    roots = centre + np.repeat(rng.normal(0, 0.09, (2, 2)), count // 2, axis=0)
    roots += rng.normal(0, 0.015 * growth, roots.shape)
    across = unit(rng.normal(size=roots.shape)) * 0.004
    tall = growth * rng.uniform(0.035, 0.08) * rng.uniform(0.5, 1.1, count)
    tips = _lifted(roots + rng.normal(0, 0.45, roots.shape) * tall[:, None], tall)
    corners = np.stack([_lifted(roots - across, 0), _lifted(roots + across, 0), tips], axis=1)
    shade = np.repeat(rng.uniform(0.05, 0.95, (count, 1)), 3, axis=1)
    uv = np.stack([shade, np.broadcast_to([0.95, 0.95, 0.05], shade.shape)], axis=-1)
    # Two faces to a blade: Gazebo would turn the back of a two-sided one to the sun.
    corners, uv = (np.concatenate([front, front[:, ::-1]]) for front in (corners, uv))
    return polygons("blades", corners, UNLIT, uv)
