import csv
import subprocess
import sys
from dataclasses import replace

import av
import numpy as np
import pytest

from cali_nav.geometry.pose import Pose, Velocity
from cali_nav.sim.kinematic.base import Base
from cali_nav.sim.kinematic.disturbances import Disturbances
from cali_nav.sim.kinematic.label_camera import LabelCamera
from cali_nav.sim.scene import Trail
from support.colour_model import PALETTE
from support.commands import cali
from support.driving import scene_with
from support.recordings import BAG_KINDS, Bag, write_video

TRAIL = scene_with(trails=[Trail(width=1.2, points=[(-2, 0), (90, 0)])])


def drive(robot, count):
    rng = np.random.default_rng(0)
    base, camera = (
        Base(Pose(), robot.limits, Disturbances(), rng),
        LabelCamera(TRAIL, robot.camera, Disturbances(), rng),
    )
    for index in range(count):
        base.receive(Velocity(0.3, 0), index / 10)
        base.advance(index / 10)
        picture = PALETTE[camera.capture(base, np.zeros((0, 2)))] - rng.integers(
            0, 20, (24, 1, 1), np.uint8
        ).repeat(10, 0)
        yield replace(base.odometry, stamp=100 + index / 10), picture


def record(path, kind, robot, count, odometry=True):
    with Bag(path, kind) as bag:
        for sample, picture in drive(robot, count):
            if odometry:
                bag.odometry("/wheels/odometry", sample)
            bag.image("/front/image", sample.stamp + 0.01, picture)
    return bag.path


def products(out):
    with (out / "frames.csv").open(encoding="utf-8") as file, av.open(out / "overlay.mp4") as video:
        return list(csv.DictReader(file)), len(list(video.decode(video=0)))


@pytest.mark.parametrize("kind", BAG_KINDS)
def test_a_bag_with_odometry_is_planned_on(kind, colour_model, rosbot, tmp_path):
    bag = record(tmp_path / "<b>drive", kind, rosbot, 20)
    assert cali("replay", bag, "--model", colour_model, "--out", tmp_path / "out") == 0
    rows, frames = products(tmp_path / "out")
    assert (len(rows), frames) == (20, 20)
    assert (rows[-1]["state"], float(rows[-1]["t"])) == ("driving", pytest.approx(1.9))
    assert float(rows[-1]["speed"]) > 0.2
    assert "<b>" not in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_video_is_labelled_without_odometry_and_a_black_frame_is_counted(
    colour_model, rosbot, tmp_path
):
    frames = [picture * (index != 4) for index, (_, picture) in enumerate(drive(rosbot, 10))]
    video = write_video(tmp_path / "walk.mp4", frames)
    assert cali("replay", video, "--model", colour_model, "--out", tmp_path) == 0
    rows, _ = products(tmp_path)
    assert [row["frame"] for row in rows if row["state"] == "dropped"] == ["4"]
    assert float(rows[0]["drivable_share"]) > 0.8


@pytest.mark.parametrize("name", ["spot_raw", "spot_compressed"])
def test_the_real_bags_are_replayed_by_their_colour_camera(name, shared, tmp_path):
    assert cali("replay", shared / f"data/bags/{name}.bag", "--out", tmp_path) == 0
    rows, frames = products(tmp_path)
    assert ([row["state"] for row in rows], frames) == (["idle"], 1)


def test_a_bag_ten_times_as_long_takes_no_more_memory_and_no_ros(colour_model, rosbot, tmp_path):
    code = (
        "import sys; from cali_nav.cli.main import main; main(sys.argv[1:]); "
        "assert 'rclpy' not in sys.modules; "
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    peaks = []
    for count in (50, 500):
        bag = record(tmp_path / f"bag{count}", "ros1", rosbot, count)
        command = [
            sys.executable,
            "-c",
            code,
            "replay",
            bag,
            "--model",
            colour_model,
            "--out",
            tmp_path,
        ]
        peaks.append(int(subprocess.check_output(command).split()[-1]) / 1000)
    # The longer bag holds 104 MB more.
    assert peaks[1] - peaks[0] < 15
