import numpy as np
import pytest

from cali_nav.declarations import write_yaml
from cali_nav.geometry.camera import Camera, hidden_pixels
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.pose import STOP, Pose, Velocity
from cali_nav.perception.classes import GRASS, OBSTACLE
from cali_nav.planning.odometry import LostError, Odometry, OdometryLog
from cali_nav.planning.speedometer import Speedometer
from cali_nav.robot import load_robot
from support.driving import drive, engine_for, run_for, scene_with

BONNET = [[(0.15, 1), (0.3, 0.85), (0.7, 0.85), (0.85, 1)]]


def test_the_husky_goes_round_trunks():
    scene = scene_with([(9, 0)], trunks=[(3.5, 0.1, 0.2), (6.5, -1.5, 0.2)])
    assert drive(scene, "husky").judge.ending.outcome == "reached"


def with_bonnet_in_view(tmp_path, seen_as, mask):
    robot = load_robot("jackal")
    masked = robot.camera.changed({"mask": BONNET})
    write_yaml(
        tmp_path / "mine.yaml",
        robot.changed({"camera": masked if mask else robot.camera}).model_dump(mode="json"),
    )
    engine = engine_for(
        scene_with([(5, 0)], rocks=[(2.5, 0, 0.2, 0.2)]), str(tmp_path / "mine.yaml")
    )
    capture, bonnet = engine.camera.capture, hidden_pixels(masked.mask, (320, 240))
    engine.camera.capture = lambda *given: np.where(bonnet, np.uint8(seen_as), capture(*given))
    return engine


@pytest.mark.parametrize("seen_as", [OBSTACLE, GRASS])
def test_a_masked_bonnet_is_neither_obstacle_nor_ground(tmp_path, seen_as):
    engine = with_bonnet_in_view(tmp_path, seen_as, mask=True)
    engine.run()
    assert engine.recording.judge.ending.outcome == "reached"
    bare = Camera(engine.camera.lens, load_robot("jackal").camera)
    assert engine.navigator.optics.camera.blind_distance > bare.blind_distance + 0.1


@pytest.mark.parametrize(
    "part", [[(0, 1), (0, 0.7), (0.1, 0.7), (0.1, 1)], [(0.5, 1), (0.51, 0), (0.52, 0), (0.51, 1)]]
)
def test_a_wheel_or_a_mast_in_view_does_not_lengthen_the_zone_that_arming_vouches_for(rosbot, part):
    lens = Lens.ideal(320, 240, 1.047)
    masked = Camera(lens, rosbot.camera.changed({"mask": [part]}))
    assert masked.blind_distance == Camera(lens, rosbot.camera).blind_distance


def test_without_the_mask_the_bonnet_holds_the_robot(tmp_path):
    engine = with_bonnet_in_view(tmp_path, OBSTACLE, mask=False)
    run_for(engine, 6)
    assert engine.base.pose.x < 0.1


@pytest.mark.parametrize("seed", range(10))
def test_velocity_is_found_from_poses_with_jittering_stamps(seed, rosbot):
    rng, speedometer = np.random.default_rng(seed), Speedometer(rosbot.limits)
    true, start = (
        Velocity(rng.uniform(-0.3, 0.3), rng.uniform(-0.9, 0.9)),
        Pose(5, -2, rng.uniform(2.5, 3.1)),
    )
    for time in np.arange(0, 1, rng.choice([0.01, 0.05, 0.1])):
        sample = speedometer.with_velocity(
            Odometry(time + rng.normal(0, 0.001), start.moved(true, time), STOP)
        )
    assert sample.velocity.speed == pytest.approx(true.speed, abs=0.02)
    assert sample.velocity.turn_rate == pytest.approx(true.turn_rate, abs=0.05)


def test_a_jump_in_the_pose_does_not_pass_for_speed(rosbot):
    speedometer, log = Speedometer(rosbot.limits), OdometryLog(rosbot.limits)
    log.add(speedometer.with_velocity(Odometry(0, Pose(), STOP)), 0)
    with pytest.raises(LostError, match="jumped"):
        log.add(speedometer.with_velocity(Odometry(0.1, Pose(0.5, 0), STOP)), 0.1)
