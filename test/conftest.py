import os
import shutil
import subprocess
from pathlib import Path

import pytest

from cali_nav.robot import load_robot
from cali_nav.tuning import use_one_opencv_thread
from support.colour_model import write_colour_model

use_one_opencv_thread()


@pytest.fixture(autouse=True)
def _keep_samples_out_of_the_users_store(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data_home")))


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared")
    return folder


@pytest.fixture(scope="session")
def ros1():
    modules = "import rospy, rosmaster, sensor_msgs.msg, geometry_msgs.msg, cv_bridge"
    python = Path("/usr/bin/python3")
    if not python.exists() or subprocess.call([python, "-c", modules], env={}):
        pytest.skip("needs Debian's ROS 1 packages, which .ci/run lists")
    return python


@pytest.fixture(scope="session")
def chromium():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs Debian's Chromium, which .ci/run lists")
    return path


@pytest.fixture(scope="session")
def rosbot():
    return load_robot("rosbot2_pro")


@pytest.fixture(scope="session", params=["rosbot2_pro", "jackal"])
def robot(request):
    return load_robot(request.param)


@pytest.fixture(scope="session")
def colour_model(tmp_path_factory):
    return write_colour_model(tmp_path_factory.mktemp("model") / "colours.onnx")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything is provided, a skip would hide a test that did not run."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CALI_NAV_NO_SKIPS"):
        report.outcome = "failed"
    return report
