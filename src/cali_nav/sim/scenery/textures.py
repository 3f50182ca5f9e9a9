"""Paints the texture of each material."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.sim.scenery.brushes import BLADE, LEAF, PEBBLE, noise, stamp, to_pixels
from cali_nav.sim.scenery.look import Look

Painter = Callable[[Look, Generator], Pixels]

CLOTH_PATCHES = 8
SNOW = np.array([232, 237, 245], np.float32)


def _mottled(look: Look, rng: Generator, palette: str, size: int, stretch: float = 1) -> Floats:
    shades = 0.5 + 0.2 * noise(rng, (size, size), size / 8, 1.7, stretch)
    return look.colours(palette, shades)


def _blend(under: Floats, over: Floats, cover: Floats) -> Floats:
    return under + (over - under) * cover.clip(0, 1)[..., None]


def for_light_map(look: Look, canvas: Pixels) -> Pixels:
    """Gazebo draws light-mapped surfaces dim, so they are painted as bright as they can bear."""
    gain = 1.05 if look.season == "winter" else 1.5
    return to_pixels(cv2.GaussianBlur(canvas, (3, 3), 0.6) * np.float32(gain))


def paint_floor(look: Look, rng: Generator) -> Pixels:
    canvas = to_pixels(_mottled(look, rng, "floor", 1024))
    counts = {"summer": (24000, 500), "autumn": (12000, 3500), "winter": (120, 250)}
    blades, leaves = counts[look.season]
    stamp(canvas, rng, BLADE, look.colours("blades", rng.random(blades)) * 0.9, (6, 18))
    litter = look.colours("litter", rng.random(int(leaves * rng.uniform(0.4, 1.4))))
    stamp(canvas, rng, LEAF, litter, (4, 15), shadow=0.85 if look.season == "winter" else 0.5)
    return for_light_map(look, canvas)


def paint_dirt(look: Look, rng: Generator) -> Pixels:
    canvas = to_pixels(_mottled(look, rng, "dirt", 1024))
    gravel = int(rng.uniform(1500, 9000))
    tones = look.colours("dirt", rng.random(gravel)) + look.colours("stone", rng.random(gravel))
    stamp(canvas, rng, PEBBLE, tones * 0.56, (1, 6), shadow=0.55)
    stamp(canvas, rng, BLADE, look.colours("bark", rng.random(90)), (6, 26))
    leaves = int(rng.uniform(0.3, 1.3) * (450 if look.season == "autumn" else 70))
    stamp(canvas, rng, LEAF, look.colours("litter", rng.random(leaves)), (4, 14), shadow=0.6)
    return for_light_map(look, canvas)


def paint_blades(look: Look, rng: Generator) -> Pixels:
    """Each column is one blade's colour, darker at the root."""
    row = look.colours("blades", np.linspace(0, 1, 64))
    return for_light_map(look, np.linspace(1.25, 0.7, 64)[:, None, None] * row)


def paint_stalks(look: Look, rng: Generator) -> Pixels:
    return paint_blades(look, rng) // 2


def paint_water(look: Look, rng: Generator) -> Pixels:
    """Sky and trees mirrored in muddy water, or in ice."""
    sky = np.array([135, 165, 195] if look.season == "winter" else [125, 150, 175], np.float32)
    mud = look.palettes["dirt"][0] * rng.uniform(0.45, 0.8) + (0, 8, 18)
    mirrored = rng.uniform(0.35, 0.75) + 0.3 * noise(rng, (256, 256), 90, 0.9)
    return to_pixels(_blend(mud, sky * rng.uniform(0.85, 1.25), mirrored))


def paint_bark(look: Look, rng: Generator) -> Pixels:
    furrows = np.abs(noise(rng, (256, 256), 18, 0.8, stretch=7)).clip(0, 1)
    bark = _mottled(look, rng, "bark", 256, stretch=3) * (0.55 + 0.6 * furrows[..., None])
    moss = _mottled(look, rng, "moss", 256)
    return to_pixels(_blend(bark, moss, noise(rng, (256, 256), 80, 1.4) - 0.9))


def paint_birch(look: Look, rng: Generator) -> Pixels:
    scars = noise(rng, (256, 256), 14, 0.9, stretch=0.25)
    return to_pixels(look.colours("birch", 0.8 + 0.1 * scars - (scars < -1.3)))


def paint_stone(look: Look, rng: Generator) -> Pixels:
    """The top of the rock is the middle of the picture."""
    cracks = (np.abs(noise(rng, (256, 256), 120, 0.9)) * 9).clip(0, 1)
    stone = _mottled(look, rng, "stone", 256) * (0.7 + 0.3 * cracks[..., None])
    patches = noise(rng, (256, 256), 70, 1.4)
    if look.season == "winter":
        from_top = np.hypot(*np.mgrid[-1:1:256j, -1:1:256j])
        return to_pixels(_blend(stone, SNOW, 8 * (0.42 - from_top) + 0.7 * patches))
    return to_pixels(_blend(stone, _mottled(look, rng, "moss", 256), patches - 0.6))


def paint_spray(palette: str, count: int, look: Look, rng: Generator) -> Pixels:
    """A round spray of leaves or needles on a clear background."""
    backing = [*look.palettes[palette][1], 0]
    canvas = to_pixels(np.full((256, 256, 4), backing))
    angle = rng.uniform(0, 2 * np.pi, count)
    radius = np.sqrt(rng.random(count)) * (92 + 16 * np.sin(5 * angle))
    centres = 128 + radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    colours = look.colours(palette, np.linspace(0, 0.8, count) + rng.normal(0, 0.17, count))
    if look.season == "winter":
        colours[rng.random(count) < np.linspace(0, 0.35, count)] = SNOW
    if palette == "needles":
        stamp(canvas, rng, BLADE, colours, (12, 22), centres)
    else:
        stamp(canvas, rng, LEAF, colours, (8, 14), centres, shadow=0.6)
    return canvas


def paint_thicket(look: Look, rng: Generator) -> Pixels:
    """The shaded inside of a bush."""
    canvas = to_pixels(_mottled(look, rng, "leaves", 256) * 0.3)
    stamp(canvas, rng, LEAF, look.colours("leaves", rng.random(900) * 0.7) * 0.8, (4, 9))
    return canvas


def paint_cloth(look: Look, rng: Generator) -> Pixels:
    grid = CLOTH_PATCHES, CLOTH_PATCHES
    colours = 230 * rng.random((*grid, 1)) * rng.uniform(0.25, 1, (*grid, 3))
    patches = cv2.resize(colours, (256, 256), interpolation=cv2.INTER_NEAREST)
    return to_pixels(patches * (1 + 0.1 * noise(rng, (256, 256), 8))[..., None])


def paint_masonry(look: Look, rng: Generator) -> Pixels:
    """Bricks, blocks, planks or bare plaster."""
    height, width = [(8, 32), (32, 64), (256, 16), (16, 256), (256, 256)][rng.integers(5)]
    row, down = np.divmod(np.arange(256)[:, None], height)
    column, across = np.divmod((np.arange(256) + row * width // 2) % 256, width)
    tones = 1 + rng.normal(0, 0.09, (256 // height, 256 // width))[row, column]
    joints = ((down == 1) & (height < 256)) | ((across == 1) & (width < 256))
    shades = np.where(joints, rng.uniform(0.4, 1.4), tones)
    shades = shades * (1 + rng.uniform(0.01, 0.08) * noise(rng, (256, 256), 60, 1.8))
    tint = np.array([(1, 1, 1), (1, 0.55, 0.42), (1, 0.8, 0.6), rng.uniform(0.5, 1, 3)])
    return to_pixels(shades[..., None] * tint[rng.integers(4)] * rng.uniform(90, 235))


def paint_horizon(look: Look, rng: Generator) -> Pixels:
    """Distant forest, in layers that fade into haze, under a ragged skyline."""
    shape = height, width = 512, 1024
    haze = np.array([150, 165, 170], np.float32)
    up = np.linspace(1, 0, height)[:, None]
    crowns = "needles" if look.season == "winter" else "leaves"
    picture = look.colours(crowns, 0.3 + 0.2 * noise(rng, shape, 60, 1.6)) * 0.6 + 0.25 * haze
    for nearness in (0.3, 0.55, 0.8):
        trunks = np.zeros(shape, np.uint8)
        for x, lean in zip(rng.integers(8, width - 8, 36), rng.integers(-8, 8, 36), strict=True):
            cv2.line(trunks, (x, height), (x + lean, height // 3), 1, int(rng.integers(2, 7)))
        hazy_bark = _blend(haze * 0.7, look.palettes["bark"][0], np.array(nearness))
        picture = _blend(picture, hazy_bark, trunks)
        palette = "needles" if nearness == 0.55 else crowns
        foliage = look.colours(palette, 0.45 + 0.25 * noise(rng, shape, 24, 1.6))
        thickness = np.interp(up, [0, 0.05, 0.12, 0.25, 0.45], [1.2, 0.2, -1.6, -1, 0.4])
        cover = 4 * (noise(rng, shape, 70, 1.3) + thickness)
        hazy_foliage = haze * (1 - nearness) * 0.5 + foliage * (0.4 + nearness / 2)
        picture = _blend(picture, hazy_foliage, cover)
    solid = up + 0.07 * noise(rng, shape, 130, 1.2) < 0.75
    return to_pixels(np.dstack([picture, 255 * solid]))


def paint_sky(look: Look, rng: Generator) -> Pixels:
    blue = np.linspace((95, 145, 220), (200, 218, 238), 256)[:, None]
    clouds = 0.4 * noise(rng, (256, 1024), 220, 1.0, stretch=0.4) + 1.5 * (0.8 - look.sunshine)
    return to_pixels(_blend(blue, np.array([232, 234, 238]), clouds))
