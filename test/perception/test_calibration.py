import re

import numpy as np
import pytest
from PIL import Image
from std_msgs.msg import Header

from cali_nav.errors import InputError
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.mount import CameraMount
from cali_nav.geometry.mount_fit import Mark, fit_mount
from cali_nav.nodes.messages import to_camera_info
from cali_nav.perception.calibration import lens_of_message, load_calibration, save_calibration
from cali_nav.robot import load_robot
from support.commands import cali

TYPED = """\
image_width: 640
image_height: 480
camera_name: front
camera_matrix: {rows: 3, cols: 3, data: [520, 0, 319.5, 0., 521.0, 239.5, 0, 0, 1]}
distortion_coefficients: {rows: 1, cols: 5, data: [-0.2, 0.05, 1e-05, 0, 0]}
projection_matrix: {rows: 3, cols: 4, data: [400, 0, 300, -48, 0, 400, 200, 0, 0, 0, 1, 0]}
"""
LENS = Lens(640, 480, 520, 521, 319.5, 239.5, (-0.2, 0.05, 1e-5, 0, 0))
GROUND = np.array([(0.9, 0.1), (1.3, -0.3), (2.0, 0.4), (3.0, 0)])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_is_read_by_k_and_d(tmp_path, encoding):
    (tmp_path / "c.yaml").write_text(TYPED, encoding, newline="\r\n")
    assert load_calibration(tmp_path / "c.yaml") == LENS


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("[520", "[0"), "fx = 0"),
        (("[520", "[.nan"), "fx = nan"),
        (("image_width: 640", "image_width: 320"), "cx = 319.5 in a width of 320"),
        (("camera_name: front", "distortion_model: equidistant"), "model 'equidistant'"),
        (("image_height: ", "image_height:\xa0"), "no-break spaces"),
        (("camera_name", "\tcamera_name"), "tabs"),
        ((", 0, 0, 1]", "]"), "camera_matrix.data"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(tmp_path, change, cause):
    (tmp_path / "c.yaml").write_text(TYPED.replace(*change))
    with pytest.raises(InputError, match=rf"c\.yaml.*{re.escape(cause)}"):
        load_calibration(tmp_path / "c.yaml")


def test_the_real_files_are_read_or_refused_by_name(shared):
    folder = shared / "data/calibration"
    for name in (
        "usb_cam_camera_info",
        "image_common_test_calibration",
        "monoforce_marv_camera_front",
    ):
        lens = load_calibration(folder / f"{name}.yaml")
        assert 0.3 * lens.width < lens.cx < 0.7 * lens.width
    with pytest.raises(InputError, match=r"rellis_nerian_camera_info\.yaml is not in the format"):
        load_calibration(folder / "rellis_nerian_camera_info.yaml")


def marks_for(mount, rng):
    pixels = np.column_stack(Camera(LENS, mount).to_pixels(*GROUND.T)) + rng.normal(0, 0.5, (4, 2))
    return [Mark(*pixel, *place) for pixel, place in zip(pixels, GROUND, strict=True)]


@pytest.mark.parametrize("seed", range(15))
def test_height_and_tilt_are_found_from_marks(seed, rosbot):
    rng = np.random.default_rng(seed)
    true = CameraMount(
        ahead=-0.016, height=rng.uniform(0.12, 0.4), tilt=rng.uniform(0, 0.3), field_of_view=1
    )
    found = fit_mount(LENS, rosbot.camera, marks_for(true, rng)).mount
    assert (found.height, found.tilt) == pytest.approx((true.height, true.tilt), abs=0.005)


def test_marks_in_centimetres_or_with_left_and_right_confused_are_refused(rosbot):
    marks = marks_for(rosbot.camera, np.random.default_rng(0))
    for ahead, left in ((100, 100), (1, -1)):
        with pytest.raises(InputError):
            fit_mount(
                LENS,
                rosbot.camera,
                [Mark(m.column, m.row, ahead * m.ahead, left * m.left) for m in marks],
            )


def test_calibrate_writes_a_profile_and_a_grid(tmp_path, rosbot, capsys):
    true = rosbot.camera.changed({"height": 0.26, "tilt": 0.1})
    Image.new("RGB", (640, 480), "green").save(tmp_path / "frame.png")
    save_calibration(LENS, tmp_path / "lens.yaml")
    marks = [
        f"--mark={m.column},{m.row}={m.ahead},{m.left}"
        for m in marks_for(true, np.random.default_rng(0))
    ]
    files = tmp_path / "frame.png", "--calibration", tmp_path / "lens.yaml", "--out", tmp_path
    assert cali("calibrate", *files, *marks) == 0
    robot = load_robot(str(tmp_path / "robot.yaml"))
    assert (robot.camera.height, robot.remaps) == (pytest.approx(0.26, abs=0.003), rosbot.remaps)
    assert f"{Camera(LENS, robot.camera).blind_distance:.2f} m ahead" in capsys.readouterr().out
    column, row = (
        np.ravel(Camera(LENS, true).to_pixels(np.array([1.0]), np.array([-0.37])))
        .round()
        .astype(int)
    )
    grid = np.asarray(Image.open(tmp_path / "grid.png"))
    assert grid[row - 1 : row + 2, column, 0].max() > 150
    assert grid[row + 9, column, 0] == 0


def test_a_window_of_the_sensor_keeps_its_focal_length():
    info = to_camera_info(Lens(1280, 960, 1000, 1000, 640, 480), Header())
    info.roi.x_offset, info.roi.y_offset, info.roi.width, info.roi.height = 300, 200, 640, 480
    lens = lens_of_message(info).resized(640, 480)
    assert (lens.fx, lens.cx, lens.cy) == (1000, 340, 280)
