"""Whole missions on the planner, cost image and guard, in the kinematic engine."""

from dataclasses import replace

import numpy as np
import pytest

from cali_nav.geometry.pose import STOP, Pose
from cali_nav.perception.classes import OBSTACLE
from cali_nav.planning.missions import TrailFollowing, Waypoints
from cali_nav.planning.odometry import LostError, Odometry
from cali_nav.sim.forest import generate_forest
from cali_nav.sim.kinematic.label_camera import LabelCamera
from cali_nav.sim.scene import load_scene
from support.driving import drive, engine_for, ring, run_for, scene_with, states_of

robots = pytest.mark.parametrize("name", ["rosbot2_pro", "jackal"])


def outcome_of(recording):
    return recording.judge.ending.outcome


def put_in_view(engine, scene):
    mission_robot = engine.navigator.robot
    engine.camera = LabelCamera(
        scene, mission_robot.camera, engine.camera._disturbances, np.random.default_rng(0)
    )


@robots
def test_a_goal_behind_with_noise_is_reached_by_turning_one_way(name):
    engine, rng, turns = engine_for(scene_with([(-5, 0)]), name), np.random.default_rng(0), []
    while not engine.recording.judge.ending:
        engine.navigator.start(Waypoints(np.array([[-5, 0]]) + rng.normal(0, 0.01, 2), "odom"))
        turns += [c.turn_rate for c in run_for(engine, 0.1) if c.speed == 0 and c.turn_rate]
    assert outcome_of(engine.recording) == "reached"
    assert len(set(np.sign(turns))) == 1


def test_it_holds_a_side_round_a_flickering_trunk_and_changes_when_that_side_closes():
    scene = scene_with([(5, 0)], trunks=[(2.6, 0, 0.2)])
    engine = engine_for(scene, disturb=["noise"])
    run_for(engine, 3.5)
    sides = []
    for _ in range(10):
        run_for(engine, 0.1)
        route = engine.navigator.route
        sides.append(np.sign(route[np.abs(route[:, 0] - 2.6).argmin(), 1]))
    assert len(set(sides)) == 1
    put_in_view(engine, scene.changed({"logs": [(2.6, 0, 2.2, 2.5 * sides[0], 0.1)]}))
    engine.run()
    assert outcome_of(engine.recording) == "reached"
    track = np.array(engine.recording.judge.trajectory)
    assert np.sign(track[np.abs(track[:, 1] - 2.6).argmin(), 2]) == -sides[0]


@robots
def test_with_every_pixel_blocked_it_never_drives_and_ends_as_blocked(name):
    engine = engine_for(scene_with(time_limit=200), name)
    engine.camera.capture = lambda *_: np.full((240, 320), OBSTACLE, np.uint8)
    speeds = []
    while not engine.recording.judge.ending:
        speeds += [command.speed for command in run_for(engine, 1)]
    assert max(speeds) == 0
    assert "recovering" in states_of(engine.recording)
    assert outcome_of(engine.recording) == "blocked"


def test_a_near_goal_that_is_sent_again_and_again_stays_reached():
    engine = engine_for(scene_with())
    for _ in range(4):
        engine.navigator.start(Waypoints(np.array([[0.2, 0]]), "odom"))
        assert set(run_for(engine, 1)) == {STOP}
        assert states_of(engine.recording)[-1] == "reached"


def test_it_is_stuck_when_commanded_but_odometry_stands():
    engine = engine_for(scene_with())
    engine.base.receive = lambda *_: None
    run_for(engine, 5)
    assert engine.recording.events[-1][1].state == "stuck"


def test_it_is_stuck_when_odometry_advances_but_the_picture_does_not():
    engine = engine_for(scene_with())
    plan = engine.navigator.plan
    engine.navigator.plan = lambda frame, now: plan(replace(frame, picture_changed=False), now)
    assert run_for(engine, 4)[-1] == STOP
    assert engine.recording.events[-1][1].state == "stuck"
    assert engine.base.pose.x < 0.4


@pytest.mark.parametrize("silent", ["camera", "odometry"])
def test_the_command_is_zero_within_half_a_second_of_an_input_falling_silent(silent):
    engine = engine_for(scene_with())
    assert run_for(engine, 2)[-1].speed > 0.25
    if silent == "camera":
        engine.camera.capture = lambda *_: None
    else:
        engine.navigator.add_odometry = lambda *_: None
    assert run_for(engine, 0.5)[-1] == STOP


@robots
def test_an_obstacle_that_appears_changes_the_first_frames_command(name):
    engine = engine_for(scene_with([(8, 0)]), name)
    cruising = run_for(engine, 3)[-1]
    put_in_view(engine, scene_with(trunks=[(engine.base.pose.x + 0.8, 0, 0.2)]))
    # One frame is taken, and acted on a frame later.
    assert run_for(engine, 0.15)[-1].speed < cruising.speed - 0.02


@robots
def test_it_finds_the_way_out_of_a_dead_end(name):
    walls = [(1, -0.8, 4.5, -0.8, 0.1), (4.5, -0.8, 4.5, 0.8, 0.1), (1, 0.8, 4.5, 0.8, 0.1)]
    assert outcome_of(drive(scene_with([(7, 0)], logs=walls, time_limit=120), name)) == "reached"


@robots
@pytest.mark.parametrize("wall", [ring(4, 0, 1.4), ring(0, 0, 1.5)], ids=["goal", "robot"])
def test_being_walled_in_ends_as_blocked(name, wall):
    assert outcome_of(drive(scene_with(trunks=wall, time_limit=300), name)) == "blocked"


@robots
def test_it_stops_for_a_person_who_crosses_and_then_goes_on(name):
    hedges = [(-1, y, 2.4, y, 0.1) for y in (-0.6, 0.6)] + [
        (3.2, y, 7, y, 0.1) for y in (-0.6, 0.6)
    ]
    recording = drive(scene_with([(6, 0)], logs=hedges, people=[(2.8, -1, 2.8, 1, 7)]), name)
    assert outcome_of(recording) == "reached"
    assert any("moved into the way" in status.reason for _, status in recording.events)
    track = np.array(recording.judge.trajectory)
    assert np.abs(track[:, 2]).max() < 0.5


def test_waypoints_are_passed_in_order():
    recording = drive(scene_with([(2.5, 1), (2.5, -2), (0, -2)], goal_tolerance=0.6))
    assert outcome_of(recording) == "reached"


@pytest.mark.parametrize(("ground_weight", "keeps_to_trail"), [(5, True), (0, False)])
def test_it_prefers_a_bending_trail_to_grass(ground_weight, keeps_to_trail):
    bend = {"width": 1.2, "points": [(-1, -0.5), (4, 2), (9, -0.5)]}
    recording = drive(scene_with([(8, 0)], (0, 0, 0.4), trails=[bend]), ground_weight=ground_weight)
    assert (np.array(recording.judge.trajectory)[:, 2].max() > 1.2) == keeps_to_trail


def test_it_follows_a_trail_without_a_goal_to_its_end():
    scene = generate_forest(3, length=14)
    engine = engine_for(scene.changed({"goals": [(90, 90)]}))
    engine.navigator.start(TrailFollowing())
    engine.run()
    assert engine.recording.events[-1][1].reason == "the trail has ended"
    assert engine.base.pose.distance_to(scene.trails[0].points[-1]) < 3.5


@pytest.mark.parametrize("course", ["barn_002", "barn_124", "barn_280"])
def test_the_jackal_gets_through_barn_courses(shared, course):
    assert (
        outcome_of(drive(load_scene(shared / f"scenes/barn/{course}.yaml"), "jackal")) == "reached"
    )


def test_new_goals_do_not_let_it_drive_on_a_frozen_picture():
    engine = engine_for(scene_with())
    plan = engine.navigator.plan
    engine.navigator.plan = lambda frame, now: plan(replace(frame, picture_changed=False), now)
    for goal in range(4, 10):
        engine.navigator.start(Waypoints(np.array([[goal, 0]]), "odom"))
        run_for(engine, 1)
    assert engine.base.pose.x < 0.4


def test_a_finished_list_that_is_sent_again_is_not_driven_again():
    goals = np.array([[1.0, 0], [2.0, 0]])
    engine = engine_for(scene_with([(9, 9)]))
    engine.navigator.start(Waypoints(goals, "odom"))
    run_for(engine, 9)
    engine.navigator.start(Waypoints(goals, "odom"))
    assert engine.base.pose.x > 1.6
    assert set(run_for(engine, 2)) == {STOP}


def test_it_goes_on_after_a_camera_outage_that_outlasts_free_ground():
    engine = engine_for(scene_with(time_limit=120))
    run_for(engine, 3)
    capture, engine.camera.capture = engine.camera.capture, lambda *_: None
    run_for(engine, 50)
    engine.camera.capture = capture
    engine.run()
    assert outcome_of(engine.recording) == "reached"


def test_it_stops_when_the_model_is_unsure_of_everything():
    engine = engine_for(scene_with())
    run_for(engine, 3)
    engine.camera.capture = lambda *_: np.full((240, 320), 255, np.uint8)
    assert run_for(engine, 0.3)[-1] == STOP
    assert "unsure" in engine.recording.events[-1][1].reason


def test_odometry_that_restarts_after_a_gap_is_a_jump():
    engine = engine_for(scene_with())
    run_for(engine, 6)
    with pytest.raises(LostError, match="jumped"):
        engine.navigator.add_odometry(Odometry(14, Pose(), STOP), 14)
    assert not engine.navigator.memory.free().any()


def test_at_30_hz_it_drives_round_a_trunk_and_only_the_first_command_waits_for_a_route(monkeypatch):
    monkeypatch.setattr("cali_nav.sim.kinematic.engine.TICK", 1 / 60)
    engine = engine_for(scene_with([(4, 0)], trunks=[(1.8, 0, 0.2)]))
    navigator, plan_frame, waits, routes = engine.navigator, engine.navigator.plan, [], set()

    def watched(frame, now):
        before, plan = navigator.route, plan_frame(frame, now)
        waits.append(navigator.route is not before)
        routes.add(navigator.route.tobytes())
        return plan

    navigator.plan = watched
    engine.run()
    assert engine.recording.judge.ending.outcome == "reached"
    assert sum(waits) == 1 < 10 < len(routes)


@pytest.mark.parametrize("seed", range(6))
def test_any_goal_behind_it_on_open_ground_is_reached(seed):
    """It must first drive ahead, and may then turn beside ground that it never saw."""
    bearing = np.pi + np.random.default_rng(seed).normal(0, 0.3 * (seed % 2) + 0.02)
    scene = scene_with([(2.5 * np.cos(bearing), 2.5 * np.sin(bearing))])
    assert outcome_of(drive(scene)) == "reached"


def test_odometry_far_from_its_origin_serves_as_well():
    """Some robots give UTM coordinates, where a float32 is good only to half a metre."""
    engine, far = engine_for(scene_with([(4, 0)], trunks=[(1.8, 0, 0.2)])), (6e5, 5.4e6)
    navigator, add = engine.navigator, engine.navigator.add_odometry

    def shifted(sample, now):
        pose = replace(sample.pose, x=sample.pose.x + far[0], y=sample.pose.y + far[1])
        add(replace(sample, pose=pose), now)

    navigator.add_odometry = shifted
    navigator.start(Waypoints([(far[0] + 4, far[1])], "odom"))
    engine.run()
    assert outcome_of(engine.recording) == "reached"
    assert engine.recording.judge.least_gap > 0.1
