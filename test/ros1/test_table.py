import ast

import pytest

from cali_nav.bridges.ros1.launcher import master_uri
from cali_nav.bridges.ros1.table import DEFAULT_TABLE, load_table
from cali_nav.errors import InputError
from cali_nav.nodes import topics
from cali_nav.paths import SHARE


def test_the_shipped_table_carries_what_the_rosbot_profile_needs(rosbot):
    table = {
        e.name: (e.type.rpartition("/")[2], e.to_ros1) for e in load_table(DEFAULT_TABLE).topics
    }
    inward = (
        topics.COMPRESSED_IMAGE,
        topics.CAMERA_INFO,
        topics.ODOM,
        topics.POSE,
        topics.E_STOP,
        topics.TELEOP,
    )
    assert table == {
        "/" + rosbot.remaps.get(topic.name, topic.name): (topic.type.__name__, topic not in inward)
        for topic in (*inward, topics.COMMAND, topics.LABELS)
    }


def test_a_table_for_upstream_has_no_directions_and_long_queues(tmp_path):
    (tmp_path / "table.yaml").write_text(
        "topics:\n"
        "  - {topic: base/cmd_vel, type: geometry_msgs/msg/Twist}\n"
        "  - {topic: /odom, type: nav_msgs/msg/Odometry, queue_size: 7}\n"
    )
    entries = load_table(tmp_path / "table.yaml").topics
    assert [(e.name, e.to_ros1, e.backlog) for e in entries] == [
        ("/base/cmd_vel", True, 1),
        ("/odom", False, 7),
    ]


def test_a_topic_that_is_listed_both_ways_is_refused(tmp_path):
    line = "  - {{topic: {}, type: std_msgs/msg/Bool, direction: {}}}\n".format
    (tmp_path / "table.yaml").write_text("topics:\n" + line("/a", "1to2") + line("a", "2to1"))
    with pytest.raises(InputError, match="would echo"):
        load_table(tmp_path / "table.yaml")


@pytest.mark.parametrize(
    "typed", ["rosbot", "rosbot:11311", " http://rosbot:11311/ ", "http://rosbot"]
)
def test_the_master_as_people_type_it(typed):
    assert master_uri(typed) == "http://rosbot:11311"


@pytest.mark.parametrize(
    "path",
    [
        "robot/cali_watchdog.py",
        "src/cali_nav/bridges/ros1/peer.py",
        "src/cali_nav/bridges/ros1/wire.py",
    ],
)
def test_what_runs_on_noetic_is_python_3_8_and_needs_nothing_of_ours(path):
    tree = ast.parse((SHARE / path).read_text("utf-8"), feature_version=(3, 8))
    imports = [ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.Import | ast.ImportFrom)]
    assert not [line for line in imports if "cali_nav" in line]
