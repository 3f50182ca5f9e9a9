"""A ROS 1 master, the stand-in ROSbot, Wi-Fi, the bridge and the stack, all on loopback."""

import json
import socket
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from cali_nav.bridges.ros1.launcher import peer_environment
from cali_nav.bringup import Bringup, running, stack_processes
from cali_nav.isolation import enter_private_network
from cali_nav.nodes.spinning import ros_executor
from cali_nav.paths import SHARE
from cali_nav.processes import child
from support.rig import Operator
from support.wifi import Wifi

SYSTEM_PYTHON = "/usr/bin/python3"
HERE = Path(__file__).parent


class Field(ExitStack):
    def __init__(self, folder, scene):
        super().__init__()
        self.folder, self.wifi = folder, self.enter_context(closing(Wifi()))
        scene.save(folder / "scene.yaml")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.master = f"http://127.0.0.1:{self._port}"
        own = {"ROS_IP": "127.0.0.1", "ROS_HOME": str(folder), "WIFI_PORT": str(self.wifi.port)}
        self.environment = peer_environment(self.master) | own
        self._robot = self.enter_context(ExitStack())
        self._log = (folder / "truth").open("a+")
        self.callback(self._log.close)
        self.log = []

    def start_robot(self, watchdog=False, rate=12):
        def start(*command, **more):
            self._robot.enter_context(child(list(map(str, command)), self.environment | more))

        start(SYSTEM_PYTHON, "/usr/bin/rosmaster", "--core", "-p", self._port)
        files, link = (
            (self.folder / "scene.yaml", self.folder / "truth"),
            ["--over-wifi"] * (not watchdog),
        )
        start(
            sys.executable,
            HERE / "rosbot.py",
            *files,
            f"--rate={rate}",
            *link,
            PYTHONPATH=str(SHARE / "src"),
        )
        if watchdog:
            start(SYSTEM_PYTHON, HERE / "wifi.py", SHARE / "robot/cali_watchdog.py")

    def switch_robot_off(self):
        self._robot.close()

    def start_bridge(self):
        python = self.folder / "python"
        python.write_text(f'#!/bin/sh\nexec {SYSTEM_PYTHON} "{HERE / "wifi.py"}" "$@"\n')
        python.chmod(0o755)
        command = [sys.executable, "-m", "cali_nav.cli", "bridge", "--python", python]
        return self.enter_context(
            child(command, self.environment | {"PYTHONPATH": str(SHARE / "src")})
        )

    def ros1(self, code):
        """Runs `code` in a rospy node, on the robot's side."""
        start = "import rospy, time; rospy.init_node('tester', anonymous=True)\n"
        return child([SYSTEM_PYTHON, "-c", start + code], self.environment)

    def records(self, key, since=0):
        """What the robot has logged under `key`, each with its time."""
        self.log += map(json.loads, self._log.readlines())
        return [(each["t"], each[key]) for each in self.log if key in each and each["t"] > since]

    def latest(self, key):
        found = self.records(key)
        return found[-1][1] if found else None


@contextmanager
def stack_in_field(model, folder, scene, **arguments):
    enter_private_network()
    bringup = Bringup(model=model, **arguments)
    with Field(folder, scene) as field, running(stack_processes(bringup)) as processes:
        field.bridge = field.start_bridge()
        with ros_executor([]) as executor:
            yield field, Operator(executor, processes, "")
