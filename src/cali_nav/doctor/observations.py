"""What was heard on the network in a few seconds."""

from dataclasses import dataclass, field
from typing import Any

from cali_nav.nodes.health import Health


@dataclass(frozen=True)
class Endpoint:
    node: str
    type: str
    reliable: bool


@dataclass
class Stream:
    """One topic."""

    name: str
    publishers: list[Endpoint] = field(default_factory=list)
    subscribers: list[Endpoint] = field(default_factory=list)
    arrivals: list[tuple[float, float]] = field(default_factory=list)
    """Our clock, and the message's stamp."""
    latest: Any = None

    @property
    def rate(self) -> float:
        span = self.arrivals[-1][0] - self.arrivals[0][0] if self.arrivals else 0
        return (len(self.arrivals) - 1) / span if span else 0

    @property
    def lags(self) -> list[float]:
        return [heard - stamp for heard, stamp in self.arrivals]


@dataclass
class Observations:
    camera: Stream
    camera_info: Stream
    odometry: Stream
    command: Stream
    nodes: dict[str, Health]
    topics: dict[str, list[str]]
    """The types of every topic that anybody publishes."""
    ended: float
