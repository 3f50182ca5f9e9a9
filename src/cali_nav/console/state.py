"""The stack's state, health and place, as the page shows them."""

import time
from dataclasses import dataclass
from typing import Any

from cali_nav.configuration import NODES
from cali_nav.console.lookout import Lookout
from cali_nav.nodes import messages, topics
from cali_nav.nodes.health import Health
from cali_nav.planning.odometry_messages import from_pose

STATUS_SILENCE, HEALTH_SILENCE = 1.5, 3.0
_SILENT = Health(ok=False, message="silent", figures={})


@dataclass(frozen=True)
class Surroundings:
    age: float
    frame: str
    pose: tuple[float, float, float]
    markers: dict[str, list[list[float]]]
    """By name. The goals are in `frame`, and the rest in the body's."""
    route: list[list[float]]


@dataclass(frozen=True)
class Snapshot:
    clock: float
    state: str
    reason: str
    armed: bool
    nodes: dict[str, Health]
    frame_rate: str | None
    delay: str | None
    parameter_events: int
    surroundings: Surroundings | None


def snapshot(lookout: Lookout) -> Snapshot:
    status, armed = lookout.latest(topics.STATUS), lookout.latest(topics.ARMED)
    state, reason = "unknown", "nothing is heard from the guard: is the stack running?"
    if status and status.age < STATUS_SILENCE:
        state, reason = status.message.name, status.message.message
    nodes = healths(lookout)
    figures = nodes["local_planner"].figures
    return Snapshot(
        clock=time.monotonic(),
        state=state,
        reason=reason,
        armed=bool(armed and armed.message.data),
        nodes=nodes,
        frame_rate=figures.get(topics.FRAME_RATE),
        delay=figures.get(topics.DELAY),
        parameter_events=lookout.parameter_events,
        surroundings=_surroundings(lookout),
    )


def healths(lookout: Lookout) -> dict[str, Health]:
    """Of the stack's nodes, and of any other that has reported."""
    return dict.fromkeys(NODES, _SILENT) | {
        node: heard.message if heard.age < HEALTH_SILENCE else _SILENT
        for node, heard in list(lookout.healths.items())
    }


def places_of(points: list[Any], decimals: int) -> list[list[float]]:
    return [[round(point.x, decimals), round(point.y, decimals)] for point in points]


def _surroundings(lookout: Lookout) -> Surroundings | None:
    heard, route = lookout.latest(topics.MARKERS), lookout.latest(topics.ROUTE)
    markers = {marker.ns: marker for marker in heard.message.markers} if heard else {}
    if not heard or "footprint" not in markers:
        return None
    body, *_ = from_pose(markers["footprint"].pose)
    return Surroundings(
        age=heard.age,
        frame=markers["footprint"].header.frame_id,
        pose=(body.x, body.y, body.yaw),
        markers={name: places_of(marker.points, 3) for name, marker in markers.items()},
        route=messages.positions_of(route.message.poses if route else []).round(2).tolist(),
    )
