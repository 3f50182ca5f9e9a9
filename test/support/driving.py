"""Short missions in the kinematic engine."""

import numpy as np

from cali_nav.configuration import load_configuration
from cali_nav.sim.kinematic.disturbances import Disturbances
from cali_nav.sim.kinematic.engine import KinematicEngine
from cali_nav.sim.mission import Mission, Recording
from cali_nav.sim.scene import Scene


def scene_with(goals=((4, 0),), start=(0, 0, 0), time_limit=90, **contents):
    return Scene(start=start, goals=goals, time_limit=time_limit, **contents)


def engine_for(scene, robot="rosbot2_pro", disturb=(), **planner):
    configuration = load_configuration().with_values("local_planner", planner)
    mission = Mission("test", scene, robot, configuration, disturbances=Disturbances.named(disturb))
    return KinematicEngine(mission, Recording(mission))


def drive(scene, robot="rosbot2_pro", **options):
    engine = engine_for(scene, robot, **options)
    engine.run()
    return engine.recording


def run_for(engine, seconds):
    """Gives the command that the base holds at each tick."""
    commands = []
    for _ in range(round(seconds * 20)):
        engine.step()
        commands.append(engine.base.command)
    return commands


def states_of(recording):
    return [status.state for _, status in recording.events]


def ring(x, y, radius):
    angles = np.linspace(0, 2 * np.pi, int(45 * radius), endpoint=False)
    return [(x + radius * np.cos(a), y + radius * np.sin(a), 0.08) for a in angles]
