import math

import cv2
import numpy as np
import pytest

from cali_nav.errors import InputError
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.footprint import Footprint
from cali_nav.geometry.grid_search import cheapest_path
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.mount import CameraMount
from cali_nav.geometry.polyline import arc_lengths
from cali_nav.geometry.pose import Pose, Velocity, quaternion, roll_pitch_yaw

seeds = pytest.mark.parametrize("seed", range(10))


def test_the_rosbot_first_sees_the_ground_46_cm_from_its_lens(rosbot):
    camera = Camera(Lens.ideal(640, 480, math.radians(60)), rosbot.camera)
    assert camera.blind_distance - rosbot.camera.ahead == pytest.approx(0.46, abs=0.005)


def test_left_is_left_and_a_nose_that_dips_raises_the_ground_in_the_picture(rosbot):
    camera = Camera(Lens.ideal(640, 480, 1.0), rosbot.camera)
    point = np.array([2.0]), np.array([0.5])
    column, row = camera.to_pixels(*point)
    assert column < 320
    assert camera.to_pixels(*point, pitch=0.05)[1] < row
    assert camera.to_pixels(*point, roll=0.05)[1] > row


@seeds
def test_projection_agrees_with_opencv_and_can_be_undone(seed):
    rng = np.random.default_rng(seed)
    lens = Lens(640, 480, 500, 510, 315, 245, (-0.2 * rng.random(), 0.03, 0.002, -0.001, 0.0))
    mount = CameraMount(
        ahead=0.1, height=rng.uniform(0.2, 1), tilt=rng.uniform(0.1, 0.5), field_of_view=1
    )
    camera, tilt = Camera(lens, mount), rng.normal(0, 0.02, 2)
    pixels = rng.uniform((40, 280), (600, 450), (50, 2))
    ground = camera.to_ground(pixels, *tilt)
    assert np.column_stack(camera.to_pixels(*ground.T, *tilt)) == pytest.approx(pixels, abs=0.05)
    pose = camera.extrinsics(*tilt)
    points, turn = np.column_stack([ground, np.zeros(50)]), cv2.Rodrigues(pose[:, :3])[0]
    expected, _ = cv2.projectPoints(
        points, turn, pose[:, 3], lens.matrix, np.array(lens.distortion)
    )
    assert expected[:, 0] == pytest.approx(pixels, abs=0.05)


def test_distortion_does_not_fold_far_off_points_into_the_picture(rosbot):
    camera = Camera(Lens(640, 480, 500, 500, 320, 240, (-0.25, 0, 0, 0, 0)), rosbot.camera)
    column, _ = camera.to_pixels(np.array([1.0]), np.array([1.95]))
    assert not 0 <= column[0] < 640


@pytest.mark.parametrize("bad", [{"fx": 0}, {"fx": math.nan}, {"width": 320}])
def test_an_uncalibrated_lens_is_refused(bad):
    with pytest.raises(InputError, match="not calibrated"):
        Lens(**{"width": 640, "height": 480, "fx": 500, "fy": 500, "cx": 320, "cy": 240} | bad)


def test_a_lens_is_rescaled_but_not_to_another_aspect_ratio():
    assert Lens.ideal(640, 480, 1.0).resized(320, 240) == Lens.ideal(320, 240, 1.0)
    with pytest.raises(InputError, match="aspect ratio"):
        Lens.ideal(640, 480, 1.0).resized(320, 180)


@seeds
def test_clearance_agrees_with_the_distance_to_the_outline(seed):
    rng = np.random.default_rng(seed)
    footprint, pose = Footprint(length=0.5, width=0.3), Pose(*rng.uniform(-3, 3, 3))
    points = pose.position + rng.normal(0, 0.4, (60, 2))
    outline = pose.to_world(footprint.corners).astype(np.float32)
    expected = [-cv2.pointPolygonTest(outline, tuple(point), True) for point in points]
    found = footprint.clearance(points, np.array([[pose.x, pose.y, pose.yaw]]))[0]
    assert found == pytest.approx(expected, abs=1e-5)


@seeds
def test_angles_and_frames_round_trip(seed):
    rng = np.random.default_rng(seed)
    angles, pose, points = (
        rng.uniform(-1.4, 1.4, 3),
        Pose(*rng.normal(size=3)),
        rng.normal(size=(5, 2)),
    )
    assert roll_pitch_yaw(*quaternion(*angles)) == pytest.approx(angles)
    assert pose.to_local(pose.to_world(points)) == pytest.approx(points)


def test_a_quarter_circle_to_the_left_ends_ahead_and_left():
    end = Pose().moved(Velocity(2.0, 1.0), math.pi / 2)
    assert (end.x, end.y, end.yaw) == pytest.approx((2, 2, math.pi / 2))


def test_the_cheapest_path_goes_round_a_wall_and_is_none_without_a_gap():
    costs, remaining = np.ones((40, 40)), np.full((40, 40), np.inf)
    remaining[35, 5] = 0
    costs[19:21, :30] = np.inf
    path = cheapest_path(costs, (5, 5), remaining)
    assert arc_lengths(path)[-1] == pytest.approx(2 * math.hypot(14.5, 25) + 1, rel=0.04)
    costs[19:21] = np.inf
    assert cheapest_path(costs, (5, 5), remaining) is None
