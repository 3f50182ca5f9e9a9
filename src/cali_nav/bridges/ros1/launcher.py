"""The command and environment of the bridge's rospy process."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from rosbags.typesys import Stores, get_typestore

from cali_nav.bridges.ros1.table import Table
from cali_nav.errors import InputError

MASTER_PORT = 11311


def master_uri(text: str) -> str:
    """From a URI, a host, or a host and port."""
    try:
        parts = urlsplit(text.strip() if "://" in text else f"http://{text.strip()}")
        if parts.scheme == "http" and parts.hostname:
            return f"http://{parts.hostname}:{parts.port or MASTER_PORT}"
    except ValueError:
        pass
    raise InputError(f"'{text}' is not a ROS master's address, such as http://rosbot:11311.")


def peer_command(table: Table, python: str, master: str) -> list[str]:
    found = subprocess.run(
        [python, "-c", "import rospy"], env=peer_environment(master), capture_output=True
    )
    if found.returncode:
        raise InputError(
            f"{python} cannot import rospy. Install python3-rospy, or name another with --python."
        )
    noetic = get_typestore(Stores.ROS1_NOETIC)

    def described(kind: str) -> dict[str, Any]:
        if kind not in noetic.types:
            raise InputError(f"{kind} is not one of the standard messages of ROS 1.")
        definition, md5 = noetic.generate_msgdef(kind)
        return {"type": kind.replace("/msg/", "/"), "md5": md5, "definition": definition}

    topics = [
        {"name": entry.name, "to_ros1": entry.to_ros1, "backlog": entry.backlog}
        | described(entry.type)
        for entry in table.topics
    ]
    setup = {
        "topics": topics,
        "stamped": described("geometry_msgs/msg/TwistStamped"),
        "header": described("std_msgs/msg/Header"),
    }
    return [python, str(Path(__file__).with_name("peer.py")), json.dumps(setup)]


def peer_environment(master: str) -> dict[str, str]:
    environment = os.environ | {"ROS_MASTER_URI": master}
    # These lead to ROS 2's libraries and message packages, which would hide ROS 1's.
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH", "_ROS_WHEELS_BOOTSTRAP_COMPLETE"):
        environment.pop(name, None)
    return environment
