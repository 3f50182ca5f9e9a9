"""Each way to install, used from outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from cali_nav.paths import SHARE
from support.data import write_set
from support.driving import scene_with
from support.recordings import write_video
from support.samples import picture

OURS = ("PYTHONPATH", "LD_LIBRARY_PATH", "_ROS_WHEELS_BOOTSTRAP_COMPLETE", "AMENT_PREFIX_PATH")
OUTSIDE = {k: v for k, v in os.environ.items() if k not in OURS} | {"PATH": os.defpath}
COLCON = SHARE / "environment/colcon.txt"


def run(folder, *command, status=0):
    done = subprocess.run(
        list(map(str, command)), cwd=folder, env=OUTSIDE, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """Of the working tree, in a repository of its own: a build leaves files where it runs."""
    folder = tmp_path_factory.mktemp("workspace") / "src/cali_nav"
    litter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info")
    folder.mkdir(parents=True)
    for name in ("src", "launch", "models", "params", "resource", "robot"):
        shutil.copytree(SHARE / name, folder / name, ignore=litter)
    for name in ("setup.py", "setup.cfg", "pyproject.toml", "package.xml", "README.md", "LICENSE"):
        shutil.copy(SHARE / name, folder)
    author = "-c", "user.name=test", "-c", "user.email=test@cali-nav.invalid"
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "Copy"]):
        run(folder, "git", *words)
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(folder, sys.executable, "-m", "venv", folder)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def cali(request, clone, venv, tmp_path_factory):
    pip, source = venv / "bin/pip", f"git+{clone.as_uri()}"
    if request.param == "wheel":
        wheels = tmp_path_factory.mktemp("wheels")
        run(wheels, pip, "wheel", "--no-deps", clone)
        (source,) = wheels.glob("*.whl")
    run(venv, pip, "install", "--no-compile", source)
    yield venv / "bin/cali"
    run(venv, pip, "uninstall", "--yes", "cali_nav")


def drive_a_mission(folder, *cali):
    scene_with([(3, 0)], trunks=[(1.5, 0, 0.15)]).save(folder / "trunk.yaml")
    assert "trunk: reached" in run(
        folder, *cali, "mission", "--engine", "kinematic", "--scene", "trunk.yaml"
    )
    assert "2 of 2 pictures" in run(
        folder, *cali, "segment", write_set(folder / "set"), "--out", "labelled"
    )


def assert_whole(prefix):
    for name in ("launch/bringup.launch.py", "launch/cali_nav.rviz", "models/trail.safetensors"):
        assert (prefix / "share/cali_nav" / name).is_file()
    assert (prefix / "share/ament_index/resource_index/packages/cali_nav").is_file()
    assert list(prefix.glob("lib/*/site-packages/cali_nav/console/page/main.js"))


def test_the_plain_install_is_light_and_segments_replays_and_drives(cali, venv, tmp_path):
    assert "torch" not in run(tmp_path, venv / "bin/pip", "list")
    assert_whole(venv)
    drive_a_mission(tmp_path, cali)
    write_video(tmp_path / "drive.mp4", [picture(place) for place in range(3)])
    run(tmp_path, cali, "replay", "drive.mp4", "--out", "replayed")
    assert (tmp_path / "replayed/overlay.mp4").stat().st_size


@pytest.mark.parametrize("cali", ["wheel"], indirect=True)
@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("train --source set --out new.onnx", ".[train]"),
        ("bench", ".[train]"),
        ("console", ".[console]"),
        ("up", "ROS 2"),
        ("doctor", "ROS 2"),
        ("bridge", "ROS 2"),
        ("mission", "Gazebo"),
        ("render --out renders", "Gazebo"),
    ],
)
def test_a_missing_part_gets_one_line_on_what_to_install(cali, tmp_path, command, advice):
    write_set(tmp_path / "set")
    (line,) = run(tmp_path, cali, *command.split(), status=2).splitlines()
    assert advice in line
    assert [path.name for path in tmp_path.iterdir()] == ["set"]


def test_colcon_builds_a_package_that_finds_its_files(clone, tmp_path):
    tools, workspace = tmp_path / "tools", clone.parents[1]
    run(tmp_path, sys.executable, "-m", "venv", "--system-site-packages", tools)
    run(tmp_path, tools / "bin/pip", "install", "--no-compile", "-r", COLCON)
    run(workspace, tools / "bin/colcon", "build")
    prefix = workspace / "install/cali_nav"
    assert_whole(prefix)
    sourced = "sh", "-c", f'. {workspace}/install/setup.sh && exec "$@"', "sh"
    # colcon builds a package.xml that it cannot read as plain Python, and ROS then never finds it.
    assert str(prefix) in run(tmp_path, *sourced, "printenv", "AMENT_PREFIX_PATH")
    drive_a_mission(tmp_path, *sourced, prefix / "lib/cali_nav/cali")
    assert (prefix / "lib/cali_nav/cali_nodes").is_file()
