import signal

import pytest
from geometry_msgs.msg import Twist
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from cali_nav.geometry.pose import STOP
from cali_nav.nodes import topics
from support.rig import stack_on_rig


def test_a_real_robot_starts_disarmed_and_plans_without_touching_the_base(rig):
    rig.wait_until_ready()
    rig.send_goal()
    rig.spin(1)
    assert rig.status.startswith("disarmed")
    assert rig.heard["cmd_vel"] == []


@pytest.mark.parametrize(
    ("node", "how"),
    [
        ("command_guard", signal.SIGINT),
        ("command_guard", signal.SIGTERM),
        ("local_planner", signal.SIGKILL),
        ("local_planner", signal.SIGSTOP),
    ],
)
def test_the_last_command_is_zero_when_a_process_is_signalled_at_speed(rig, node, how):
    rig.get_going()
    rig.processes[node].send_signal(how)
    rig.wait_until_stopped()
    rig.spin(0.6)
    assert rig.command == STOP
    rig.processes[node].send_signal(signal.SIGCONT)


def test_deactivation_stops_the_robot_and_a_restart_leaves_it_disarmed(rig):
    for node in ("command_guard", "local_planner"):
        rig.get_going()
        assert rig.transition(node, label="deactivate")
        rig.wait_until_stopped()
        assert rig.transition(node, label="activate")
        rig.wait_for_status("disarmed")
        assert rig.command == STOP


def test_an_emergency_stop_holds_until_it_is_released_and_the_robot_is_armed(rig):
    rig.get_going()
    rig.tell(topics.E_STOP._replace(qos=topics.LOSSY), Bool(data=True))
    rig.wait_for_status("emergency_stop")
    assert not rig.arm().success
    rig.tell(topics.E_STOP, Bool(data=False))
    rig.wait_for_status("emergency_stop", "arm to go on")
    assert rig.command == STOP
    assert rig.arm().success
    rig.wait_until_driving()


def test_a_takeover_disarms_and_cancelling_stops(rig):
    rig.get_going()
    rig.call(Trigger, topics.CANCEL)
    rig.wait_for_status("idle", "cancelled")
    rig.wait_until_stopped()
    rig.get_going()
    rig.tell(topics.TELEOP, Twist())
    rig.wait_for_status("disarmed", "took over")
    assert rig.command == STOP


def test_drives_composed_in_a_namespace_and_armed_from_the_start(colour_model):
    with stack_on_rig(colour_model, composed=True, namespace="fox", armed=True) as rig:
        assert set(rig.processes) == {"stack", "command_guard"}
        rig.wait_until_ready()
        rig.send_goal(1.2, 0.3)
        rig.wait_for_status("reached")
        assert rig.base.pose.distance_to((1.2, 0.3)) < 0.35
