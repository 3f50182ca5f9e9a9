import subprocess
import sys
import time

import pytest

from cali_nav.nodes import topics
from cali_nav.sim.forest import generate_forest
from support.driving import scene_with
from support.field import stack_in_field

pytestmark = pytest.mark.usefixtures("ros1")
FOREST = generate_forest(3, length=9)
JOYSTICK = """
from geometry_msgs.msg import Twist, Vector3
stick = rospy.Publisher("/cmd_vel_teleop", Twist, queue_size=1)
while not rospy.is_shutdown():
    stick.publish(linear=Vector3(x=0.2))
    time.sleep(0.05)
"""
STOP_AND_RIVAL = """
from geometry_msgs.msg import Twist, Vector3
from std_msgs.msg import Bool
stop = rospy.Publisher("/e_stop", Bool, queue_size=1, latch=True)
stop.publish(True)
rival = rospy.Publisher("/cmd_vel", Twist, queue_size=1)
while not rospy.is_shutdown():
    rival.publish(angular=Vector3(z=0.0123))
    time.sleep(0.1)
"""


def set_off(operator, scene):
    operator.wait_for(lambda: "there is no goal" in planner_of(operator), patience=60)
    operator.send_goal(*scene.goals_from_start()[0])
    assert operator.arm().success


def planner_of(operator):
    heard = operator.heard[topics.PLANNER_STATUS.name]
    return heard[-1].message if heard else ""


def wait_for_watchdog(operator):
    def reports():
        return [report.status[0].message for report in operator.heard["/diagnostics"]]

    operator.wait_for(lambda: any("with the watchdog" in text for text in reports()))


def arrives(field, operator):
    operator.wait_for(lambda: field.latest("outcome"), patience=FOREST.time_limit + 10)
    return field.latest("outcome") == "reached"


@pytest.mark.parametrize(("delay", "watchdog"), [(0, False), (0.2, True)])
def test_a_forest_mission_through_the_bridge(colour_model, tmp_path, delay, watchdog):
    with stack_in_field(colour_model, tmp_path, FOREST) as (field, operator):
        field.wifi.delay = delay
        field.start_robot(watchdog)
        set_off(operator, FOREST)
        assert arrives(field, operator)


def test_a_stalled_link_stops_it_and_no_old_command_reaches_the_base(colour_model, tmp_path):
    with stack_in_field(colour_model, tmp_path, FOREST) as (field, operator):
        field.start_robot(watchdog=True)
        wait_for_watchdog(operator)
        set_off(operator, FOREST)
        operator.wait_for(lambda: field.latest("speed") > 0.28)
        stalled = time.time()
        field.wifi.flowing.clear()
        operator.spin(3)
        assert field.latest("speed") == 0
        # Disarmed meanwhile, so that any command to move that now arrives must be an old one.
        operator.arm(False)
        field.wifi.flowing.set()
        operator.spin(1.5)
        commands = field.records("command", since=stalled)
        assert any(when < stalled + 0.6 for when, command in commands if not any(command))
        assert not any(any(command) for when, command in commands if when > stalled + 0.2)
        assert operator.arm().success
        operator.wait_for(lambda: field.latest("speed") > 0.1)
        field.wifi.flowing.clear()
        operator.spin(3)
        assert field.latest("speed") == 0
        field.wifi.flowing.set()
        assert arrives(field, operator)


def test_the_bridge_outlives_the_robot_carries_the_stop_and_echoes_nothing(colour_model, tmp_path):
    scene = scene_with([(60, 0)], time_limit=600)
    with stack_in_field(colour_model, tmp_path, scene) as (field, operator):
        for _ in range(2):
            field.switch_robot_off()
            operator.wait_for(lambda: "no frame" in planner_of(operator))
            field.start_robot()
            operator.wait_for(lambda: "no frame" not in planner_of(operator), patience=60)
        set_off(operator, scene)
        operator.wait_for(lambda: field.latest("speed") > 0.28)

        doctor = [sys.executable, "-m", "cali_nav.cli", "doctor", "--save", tmp_path / "saved"]
        findings = subprocess.run(doctor, capture_output=True, text=True)
        assert findings.returncode == 0, findings.stdout + findings.stderr
        assert "CPUExecutionProvider" in findings.stdout
        assert "without the watchdog" in findings.stdout
        assert {path.name for path in (tmp_path / "saved").iterdir()} == {
            "frame.png",
            "calibration.yaml",
        }

        with field.ros1(STOP_AND_RIVAL):
            operator.wait_for_status("emergency_stop")
            operator.wait_for(lambda: any(c == [0, 0.0123] for _, c in field.records("command")))
            operator.spin(1)
        assert all(command.turn_rate != 0.0123 for command in operator.heard["cmd_vel"])
        assert operator.node.count_publishers("/cmd_vel") == 1


def test_a_joysticks_command_that_waited_out_a_stall_does_not_move_it(colour_model, tmp_path):
    with stack_in_field(colour_model, tmp_path, scene_with()) as (field, operator):
        field.start_robot(watchdog=True)
        wait_for_watchdog(operator)
        with field.ros1(JOYSTICK) as joystick:
            operator.wait_for(lambda: (field.latest("speed") or 0) > 0.1)
            field.wifi.flowing.clear()
            operator.spin(1.5)
            joystick.kill()
        released = time.time()
        field.wifi.flowing.set()
        operator.spin(1.5)
        assert not any(any(command) for _, command in field.records("command", since=released))


def test_stopping_the_stack_and_the_bridge_together_ends_in_a_zero(colour_model, tmp_path):
    scene = scene_with([(60, 0)])
    with stack_in_field(colour_model, tmp_path, scene) as (field, operator):
        field.start_robot()
        set_off(operator, scene)
        operator.wait_for(lambda: field.latest("speed") > 0.28)
        for process in (field.bridge, *operator.processes.values()):
            process.terminate()
        assert field.bridge.wait() == 0
        assert field.latest("command") == [0, 0]
