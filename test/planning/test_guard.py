import math

import numpy as np
import pytest

from cali_nav.errors import InputError
from cali_nav.geometry.pose import STOP, Velocity
from cali_nav.planning.guard import Guard, Moment
from cali_nav.planning.settings import GuardSettings


def at(time):
    return Moment(time, time)


@pytest.fixture
def guard(rosbot):
    return Guard(rosbot.limits, GuardSettings())


@pytest.fixture
def at_speed(guard):
    guard.arm(at(0))
    for time in np.linspace(0, 1, 11):
        guard.propose(Velocity(0.3, 0), at(time))
        verdict = guard.decide(at(time))
    assert verdict.command == Velocity(0.3, 0)
    return guard


def test_it_starts_disarmed_and_leaves_the_base_to_others(guard):
    guard.propose(Velocity(0.3, 0), at(0))
    assert guard.decide(at(0)).command is None


def test_a_command_from_before_arming_is_not_used(guard):
    guard.propose(Velocity(0.3, 0), at(0))
    guard.arm(at(0.1))
    assert guard.decide(at(0.1)).command == STOP


def test_disarming_sends_zeros_for_the_bases_timeout_and_then_nothing(at_speed):
    at_speed.disarm("asked")
    assert [at_speed.decide(at(time)).command for time in (1.05, 1.95, 2.1)] == [STOP, STOP, None]


@pytest.mark.parametrize(
    "now", [at(1.35), Moment(1.0, 2.1), Moment(0.5, 1.05)], ids=["silence", "pause", "jump back"]
)
def test_a_stale_command_stops_the_robot_at_once(at_speed, now):
    assert at_speed.decide(now).command == STOP


@pytest.mark.parametrize("command", [STOP, Velocity(math.nan, 0), Velocity(0.1, math.inf)])
def test_a_stop_or_nonsense_bypasses_smoothing(at_speed, command):
    at_speed.propose(command, at(1.01))
    assert at_speed.decide(at(1.01)).command == STOP


def test_an_emergency_stop_outranks_teleoperation_and_works_when_disarmed(guard):
    guard.set_emergency_stop(True)
    guard.teleoperate(Velocity(0.5, 0), at(50))
    assert guard.decide(at(50)).command == STOP
    with pytest.raises(InputError, match="e_stop"):
        guard.arm(at(60))
    guard.set_emergency_stop(False)
    assert guard.decide(at(70)).status.state == "emergency_stop"
    guard.arm(at(71))
    assert guard.armed


def test_a_takeover_acts_at_once_disarms_and_expires(at_speed):
    at_speed.teleoperate(Velocity(-0.2, 0), at(1.02))
    assert at_speed.decide(at(1.02)).command.speed <= 0
    assert not at_speed.armed
    assert at_speed.decide(at(1.2)).command.speed < 0
    assert at_speed.decide(at(1.3)).command == STOP


def test_limits_keep_an_arcs_curvature(guard):
    guard.arm(at(0))
    for time in np.linspace(0.1, 1, 10):
        guard.propose(Velocity(2.0, 8.0), at(time))
        command = guard.decide(at(time)).command
        assert command.turn_rate == pytest.approx(4 * command.speed)
    assert command.turn_rate == pytest.approx(0.9)


@pytest.mark.parametrize("seed", range(5))
def test_no_command_exceeds_a_limit(robot, seed):
    rng, limits, last = np.random.default_rng(seed), robot.limits, STOP
    guard = Guard(limits, GuardSettings())
    guard.arm(at(0))
    guard.decide(at(0))
    for tick in range(1, 400):
        if tick % 3 == 1:
            guard.propose(Velocity(*rng.normal(0, (1, 3))), at(tick / 20))
        command = guard.decide(at(tick / 20)).command
        assert abs(command.speed) <= limits.cruise_speed + 1e-9
        assert abs(command.turn_rate) <= limits.cruise_turn_rate + 1e-9
        assert abs(command.speed) - abs(last.speed) <= limits.acceleration / 20 + 1e-9
        assert abs(command.turn_rate - last.turn_rate) <= limits.turn_acceleration / 20 + 1e-9
        last = command
