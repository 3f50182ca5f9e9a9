"""The colours and light of a season, varied by seed."""

from dataclasses import dataclass

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.sim.scene import Season

# Each palette runs from dark to light, in sRGB.
_PALETTES: dict[Season, dict[str, list[str]]] = {
    "summer": {
        "floor": ["3a4220", "4b6126", "62803a"],
        "blades": ["40602a", "5c8434", "7ba046", "a3ad5e"],
        "litter": ["5d4a2c", "857040", "6f8a3c"],
        "dirt": ["735c43", "94795a", "b09977"],
        "leaves": ["22421c", "376425", "518432", "7aa444"],
    },
    "autumn": {
        "floor": ["45391f", "615529", "7d7239"],
        "blades": ["59592a", "7f7a38", "a3924a", "bfa866"],
        "litter": ["6b3a1a", "a3541c", "c9842a", "d6b040"],
        "dirt": ["5f4d3c", "7f6a54", "9d8a72"],
        "leaves": ["5e2a14", "a0461a", "cf8424", "dcba40"],
    },
    "winter": {
        "floor": ["ccd5e2", "e2e8f0", "f6f8fb"],
        "blades": ["6d5c3e", "948058", "b8a67e"],
        "litter": ["6a5c4c", "c8d0dc", "ffffff"],
        "dirt": ["6c6055", "92887e", "c2c0c0"],
        "leaves": ["2c3524", "4a4430", "6a563c", "8e8a80"],
    },
}
_ALL_YEAR = {
    "needles": ["14291a", "21422a", "376038", "4f7844"],
    "bark": ["2e241c", "574535", "806c56"],
    "birch": ["35302c", "bab5a8", "dcd9ce"],
    "stone": ["48484a", "787874", "a6a49c"],
    "moss": ["34461e", "587030"],
}


@dataclass(frozen=True)
class Look:
    season: Season
    palettes: dict[str, Floats]
    towards_sun: Floats
    sunshine: float
    """0 is overcast, 1 is a clear day."""

    @classmethod
    def choose(cls, season: Season, rng: np.random.Generator) -> "Look":
        palettes = {}
        for name, codes in (_PALETTES[season] | _ALL_YEAR).items():
            colours = np.array([list(bytes.fromhex(code)) for code in codes], np.float32)
            spread = 0.15 if (season, name) == ("winter", "floor") else 1.0
            shift = 1 + spread * (rng.uniform(-0.14, 0.14) + rng.uniform(-0.05, 0.05, 3))
            palettes[name] = (colours * shift).clip(0, 255)
        azimuth, elevation = rng.uniform(0, 2 * np.pi), rng.uniform(0.6, 1.1)
        sun = np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)
        return cls(season, palettes, sun, sunshine=float(rng.beta(2.5, 1)))

    def colours(self, palette: str, shades: Floats) -> Floats:
        """The colour at each shade, from 0 (darkest) to 1."""
        stops = self.palettes[palette]
        ramp = [np.interp(np.linspace(0, 1, 256), np.linspace(0, 1, len(c)), c) for c in stops.T]
        return np.array(ramp, np.float32).T[(np.clip(shades, 0, 1) * 255).astype(np.uint8)]
