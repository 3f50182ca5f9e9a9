"""What each surface is painted with, how it is lit, and what it is labelled as."""

from dataclasses import dataclass
from functools import partial

from cali_nav.sim.kinds import KINDS
from cali_nav.sim.scenery import textures


@dataclass(frozen=True)
class Material:
    paint: textures.Painter
    kind: str
    """What it is part of: one of `KINDS`."""
    lighting: str = "sun"
    """`sun` is shaded as Gazebo draws it, `baked` by the light map, and `glow` not at all."""
    leafy: bool = False
    """Thin, seen from both sides, and casting a dappled shadow."""

    @property
    def label(self) -> int:
        return list(KINDS).index(self.kind)


_leaves = partial(textures.paint_spray, "leaves", 170)
_needles = partial(textures.paint_spray, "needles", 520)

# Textures are painted in this order from one random stream, so a new one goes last.
MATERIALS = {
    "floor": Material(textures.paint_floor, "grass", "baked"),
    "blades": Material(textures.paint_blades, "grass", "baked"),
    "dirt": Material(textures.paint_dirt, "trail", "baked"),
    "water": Material(textures.paint_water, "water", "glow"),
    "bark": Material(textures.paint_bark, "trunk"),
    "birch": Material(textures.paint_birch, "trunk"),
    "deadwood": Material(textures.paint_bark, "log"),
    "stone": Material(textures.paint_stone, "rock"),
    "thicket": Material(textures.paint_thicket, "bush"),
    "leaves": Material(_leaves, "crown", leafy=True),
    "needles": Material(_needles, "crown", leafy=True),
    "cloth": Material(textures.paint_cloth, "person"),
    "horizon": Material(textures.paint_horizon, "crown", "glow"),
    "sky": Material(textures.paint_sky, "sky", "glow"),
    "bush_leaves": Material(_leaves, "bush", leafy=True),
    "bush_needles": Material(_needles, "bush", leafy=True),
    "stalks": Material(textures.paint_stalks, "bush", leafy=True),
    "masonry": Material(textures.paint_masonry, "wall"),
}
