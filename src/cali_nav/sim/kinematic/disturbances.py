"""The ways in which a real robot is worse than a perfect one."""

from collections.abc import Collection
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Disturbances:
    """Each is 1 at the level that docs/missions.md justifies, and 0 when off."""

    drift: float = 0.0
    slip: float = 0.0
    wobble: float = 0.0
    mount: float = 0.0
    noise: float = 0.0
    drops: float = 0.0

    @classmethod
    def named(cls, names: Collection[str]) -> "Disturbances":
        return cls(**dict.fromkeys(NAMES if "all" in names else names, 1.0))


NAMES = tuple(field.name for field in fields(Disturbances))
