"""What the planner shows to people and to other programs."""

import numpy as np
import pytest

from cali_nav.geometry.pose import Pose
from cali_nav.planning.fan import fan_of
from cali_nav.planning.laser import laser_ranges
from support.driving import engine_for, run_for, scene_with


def decision_before(robot="rosbot2_pro", **contents):
    engine = engine_for(scene_with(**contents), robot)
    engine.navigator.cancel()
    run_for(engine, 0.5)
    return engine.navigator.decision


@pytest.mark.parametrize("robot", ["rosbot2_pro", "jackal"])
@pytest.mark.parametrize("seed", range(4))
def test_the_laser_scan_ends_on_the_trunk_as_seen_from_the_bodys_centre(robot, seed):
    centre = np.random.default_rng(seed).uniform((1.1, -0.25), (1.6, 0.25))
    scan = decision_before(robot, trunks=[(*centre, 0.15)]).scan
    ranges = laser_ranges(scan, Pose())
    hit = np.isfinite(ranges)
    ends = ranges[hit, None] * np.column_stack([np.cos(scan.bearings), np.sin(scan.bearings)])[hit]
    assert np.median(np.linalg.norm(ends - centre, axis=1)) == pytest.approx(0.15, abs=0.03)
    assert ranges[hit].min() == pytest.approx(np.linalg.norm(centre) - 0.15, abs=0.05)
    assert ranges[10] == ranges[-10] == np.inf


def test_an_obstacle_too_near_to_place_is_not_put_farther_away():
    ranges = laser_ranges(decision_before(trunks=[(0.4, 0, 0.08)]).scan, Pose())
    assert ranges[len(ranges) // 2] == -np.inf


def test_arcs_are_vetoed_from_where_the_body_would_meet_the_margin():
    fan = fan_of(decision_before(trunks=[(1.0, 0, 0.15)]).situation, np.zeros((0, 3)))
    ahead = [
        ends[np.abs(ends[..., 1]).max(axis=1) < 1e-4][..., 0] for ends in (fan.open, fan.vetoed)
    ]
    assert ahead[0].max() == ahead[1].min() == pytest.approx(0.85 - 0.1 - 0.1, abs=0.08)
    assert ahead[1].max() == pytest.approx(1.1)
