import numpy as np
import pytest

from cali_nav.geometry.pose import STOP, Pose, Velocity
from cali_nav.planning.limits import ramp
from cali_nav.planning.primitives import arc_poses, primitives_for
from cali_nav.planning.settings import GUARD_TIMEOUT
from cali_nav.planning.veto import Veto, safe_speed
from cali_nav.sim.thicket import generate_thicket
from support.driving import engine_for


def worst_case(pose, velocity, command, limits, held):
    """Poses of a base that gets no further command, integrated step by step."""
    poses = []
    for step in range(int((held + 1) / 0.02)):
        velocity = ramp(velocity, command if step * 0.02 < held else STOP, limits, 0.02)
        pose = pose.moved(velocity, 0.02)
        poses.append((pose.x, pose.y, pose.yaw))
    return np.array(poses)


def test_the_safe_speed_stops_exactly_at_the_free_distance(rosbot):
    speed = safe_speed(np.array(0.45), rosbot.limits, coast=1.4)
    assert speed * 1.4 + speed**2 / (2 * rosbot.limits.braking) == pytest.approx(0.45)


def test_the_veto_counts_the_measured_speed_and_the_swing_of_the_corners(rosbot):
    def allows(point, measured, command):
        return Veto(rosbot, np.array([point]), measured, 1.4, 0.08).allows(command)

    assert allows((0.4, 0), STOP, Velocity(0.1, 0))
    assert not allows((0.4, 0), Velocity(0.9, 0), Velocity(0.1, 0))
    assert allows((0, 0.21), STOP, Velocity(0.3, 0))
    assert not allows((0, 0.21), STOP, Velocity(0, 0.9))


def test_a_point_inside_the_margin_may_be_left_but_not_approached(rosbot):
    veto = Veto(rosbot, np.array([[0.15, 0.0]]), STOP, 1.4, 0.08)
    assert veto.allows(Velocity(-0.1, 0))
    assert not veto.allows(Velocity(0.02, 0))


@pytest.mark.parametrize("seed", range(10))
def test_an_arcs_free_length_keeps_the_body_clear_and_is_not_needlessly_short(robot, seed):
    primitives = primitives_for(robot.footprint, 101, 1.1, 0.08)
    points = np.random.default_rng(seed).uniform((-0.5, -1.5), (1.6, 1.5), (14, 2))
    points = points[robot.footprint.clearance(points, np.zeros((1, 3)))[0] > 0.1]
    arcs = zip(
        primitives.curvatures, primitives.free_lengths(points), primitives.lengths, strict=True
    )
    for curvature, free, whole in arcs:
        gaps = robot.footprint.clearance(
            points, arc_poses(curvature, np.linspace(0, free + 0.03, 60))
        )
        assert gaps[: int(60 * free / (free + 0.03))].min(initial=1) > 0.06
        assert free == whole or gaps.min() < 0.1


@pytest.mark.parametrize("name", ["rosbot2_pro", "jackal"])
@pytest.mark.parametrize("seed", range(3))
def test_no_chosen_command_sweeps_a_cell_that_is_not_free_or_exceeds_a_limit(name, seed):
    engine = engine_for(generate_thicket(seed), name, disturb=["all"])
    navigator, plan_frame, moves = engine.navigator, engine.navigator.plan, []
    limits, footprint = navigator.robot.limits, navigator.robot.footprint
    sides = np.linspace(footprint.corners, np.roll(footprint.corners, 1, axis=0), 12).reshape(-1, 2)

    def checked(frame, now):
        plan, start = plan_frame(frame, now), engine.base.odometry
        if plan.command != STOP:
            assert abs(plan.command.speed) <= limits.cruise_speed + 1e-6
            assert abs(plan.command.turn_rate) <= limits.cruise_turn_rate + 1e-6
            held = now - frame.stamp + GUARD_TIMEOUT + limits.command_timeout
            poses = worst_case(start.pose, start.velocity, plan.command, limits, held)[::4]
            swept = navigator.memory.grid.cells_of(
                np.array([Pose(*p).to_world(sides) for p in poses])
            )
            # The cells that the body touches already are not the command's doing.
            forbidden = ~navigator.memory.free()
            forbidden[navigator.memory.grid.cells_of(start.pose.to_world(sides))] = False
            assert not forbidden[swept].any()
            moves.append(plan)
        return plan

    navigator.plan = checked
    for _ in range(500):
        engine.step()
    assert len(moves) > 100
