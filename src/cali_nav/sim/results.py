"""The figures of a finished mission."""

import math
from dataclasses import dataclass

import numpy as np

from cali_nav.geometry.polyline import distance_to_line
from cali_nav.sim.judge import Outcome
from cali_nav.sim.mission import Mission, Recording
from cali_nav.sim.shortest import shortest_length


@dataclass(frozen=True)
class Result:
    """What `result.json` holds. Metres and seconds."""

    scene: str
    outcome: Outcome
    reason: str
    robot: str
    engine: str
    planner: str
    time: float
    distance: float
    shortest: float | None
    least_gap: float | None
    share_on_trail: float | None
    median_latency: float | None
    wall_time: float
    clock_start: float
    format: int = 1


def summarise(mission: Mission, recording: Recording, wall_time: float) -> Result:
    judge, scene = recording.judge, mission.scene
    assert judge.ending
    places = np.array(judge.trajectory)[::5, 1:3]
    on_trail = [distance_to_line(places, np.array(t.points)) < t.width / 2 for t in scene.trails]
    shortest = shortest_length(scene, mission.robot.footprint.width)
    latencies = [seconds for _, seconds in recording.latencies]
    return Result(
        scene=mission.name,
        outcome=judge.ending.outcome,
        reason=judge.ending.reason,
        robot=mission.robot_name,
        engine=mission.engine,
        planner=mission.configuration.local_planner.planner,
        time=round(judge.time, 2),
        distance=round(judge.distance, 2),
        shortest=shortest and round(shortest, 2),
        least_gap=round(judge.least_gap, 3) if math.isfinite(judge.least_gap) else None,
        share_on_trail=round(float(np.any(on_trail, axis=0).mean()), 3) if on_trail else None,
        median_latency=round(float(np.median(latencies)), 4) if latencies else None,
        wall_time=round(wall_time, 1),
        clock_start=round(recording.clock_start, 3),
    )
