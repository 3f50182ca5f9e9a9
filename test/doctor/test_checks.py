from types import SimpleNamespace

import numpy as np
import pytest
from std_msgs.msg import Header

from cali_nav.configuration import NODES
from cali_nav.doctor.checks import CHECKS
from cali_nav.doctor.observations import Endpoint, Observations, Stream
from cali_nav.geometry.lens import Lens
from cali_nav.nodes.health import Health
from cali_nav.nodes.messages import to_camera_info, to_image

IMAGE = "sensor_msgs/msg/Image"
FRAME = (
    np.random.default_rng(0)
    .integers(256, size=(6, 8, 3), dtype=np.uint8)
    .repeat(10, 0)
    .repeat(10, 1)
)


def stream(name, kind, rate=20, lag=0.02, latest=None, reliable=True):
    arrivals = [(time, time - lag) for time in np.linspace(0, 3, 3 * rate + 1)]
    return Stream(name, [Endpoint("driver", kind, reliable)], [], arrivals, latest)


def camera(**changes):
    return stream("/camera/image_raw", IMAGE, **{"latest": to_image(FRAME, Header())} | changes)


def info(width=640, height=480):
    return stream("/info", "", latest=to_camera_info(Lens.ideal(width, height, 1), Header()))


def findings(robot, **changes):
    healthy = {
        "camera": camera(),
        "camera_info": info(),
        "odometry": stream("/odom", "nav_msgs/msg/Odometry"),
        "command": Stream(
            "/cmd_vel", subscribers=[Endpoint("base", "geometry_msgs/msg/Twist", True)]
        ),
        "nodes": dict.fromkeys(NODES, Health(True, "active", {})),
        "topics": {"/cost_image": [IMAGE], "/usb_cam/image": [IMAGE]},
    }
    seen = Observations(**healthy | changes, ended=3)
    return [f for check in CHECKS.values() for f in check(seen, robot) if f.verdict != "ok"]


def test_a_healthy_robot_has_nothing_to_mend(rosbot):
    assert findings(rosbot) == []


@pytest.mark.parametrize(
    ("changes", "verdict", "text", "remedy"),
    [
        (
            {"camera": Stream("/camera/image_raw")},
            "failed",
            "nothing publishes",
            "one of /usb_cam/image in",
        ),
        (
            {"camera": camera(rate=1, reliable=False)},
            "failed",
            "1.0 Hz, best effort",
            "fastdds.xml",
        ),
        ({"camera": camera(lag=0.7)}, "failed", "0.700 s after", "compressed"),
        ({"camera": camera(latest=to_image(0 * FRAME, Header()))}, "failed", "unusable", "black"),
        (
            {"camera": camera(latest=SimpleNamespace(encoding="16UC1", width=8))},
            "failed",
            "unusable",
            "colour topic",
        ),
        ({"camera_info": Stream("/info")}, "failed", "nothing arrives", "calibration_file"),
        ({"camera_info": info(1280, 720)}, "failed", "unusable", "aspect ratio"),
        ({"odometry": stream("/odom", "std_msgs/msg/String")}, "failed", "is std_msgs", "nav_msgs"),
        (
            {
                "odometry": stream("/odom", "nav_msgs/msg/Odometry", lag=1359),
                "camera": camera(lag=1359.05),
            },
            "warning",
            "1359.00 s behind",
            "chrony",
        ),
        ({"command": Stream("/cmd_vel")}, "failed", "nothing listens", "cali bridge"),
        ({"nodes": {}}, "failed", "segmenter is not running", "ROS_DOMAIN_ID"),
    ],
)
def test_each_fault_is_found_with_its_remedy(rosbot, changes, verdict, text, remedy):
    first, *_ = findings(rosbot, **changes)
    assert (first.verdict, text in first.text, remedy in first.remedy) == (verdict, True, True)
