import math
from dataclasses import replace

from cali_nav.geometry.pose import STOP, Pose
from cali_nav.nodes import topics


def test_stops_while_an_input_is_missing_names_it_and_goes_on(rig):
    rig.get_going()
    for sending, topic in (("sends_odometry", "odom"), ("sends_frames", "camera/image_raw")):
        setattr(rig, sending, False)
        rig.wait_for_status("stopped", topic)
        rig.wait_until_stopped()
        setattr(rig, sending, True)
        rig.wait_until_driving()


def test_drives_with_a_robot_clock_that_is_far_off_and_reports_the_offset(rig):
    rig.clock_offset = -1359.0
    rig.get_going()

    def offsets():
        reports = [status for report in rig.heard["/diagnostics"] for status in report.status]
        return [float(p.value) for s in reports for p in s.values if "offset" in p.key]

    rig.wait_for(offsets)
    assert abs(offsets()[-1] - 1359) < 1


def test_stops_when_delay_grows_though_frames_arrive(rig):
    rig.get_going()

    def later_and_later(frame):
        rig.camera_delay += 0.05
        return frame

    rig.alter_frame = later_and_later
    rig.wait_for_status("stopped", "camera/image_raw", "old")
    rig.wait_until_stopped()


def test_a_jump_in_time_or_odometry_disarms_and_clears_the_memory(rig):
    def jump_back():
        rig.clock_offset -= 30

    def jump_aside():
        rig.alter_odometry = lambda s: replace(s, pose=Pose(s.pose.x, s.pose.y + 5, s.pose.yaw))

    def spoil():
        rig.alter_odometry = lambda s: replace(s, pose=Pose(math.nan, 0, 0))

    for fault, cause in (
        (jump_back, "jumped back"),
        (jump_aside, "5.0 m"),
        (spoil, "not a number"),
    ):
        rig.get_going()
        fault()
        rig.wait_for_status("disarmed", cause)
        assert rig.command == STOP
        rig.spin(0.5)
        assert rig.status.startswith("disarmed")


def test_refuses_a_goal_in_an_unknown_frame(rig):
    rig.wait_until_ready()
    rig.arm()
    rig.send_goal(frame="map")
    rig.wait_for_status("refused", "'map'", "'odom'")
    assert set(rig.heard["cmd_vel"]) == {STOP}


def test_a_bad_picture_stops_the_robot_with_the_reason_and_the_node_lives(rig):
    def black(frame):
        frame.data = bytes(len(frame.data))
        return frame

    def misdescribed(frame):
        frame.step = 2 * frame.width
        return frame

    rig.get_going()
    for spoil, cause in ((black, "black"), (misdescribed, "step of 640")):
        rig.alter_frame = spoil
        rig.wait_for_status("stopped", cause)
        rig.wait_until_stopped()
        rig.alter_frame = lambda frame: frame
        rig.wait_until_driving()
    assert len(rig.heard[topics.COST_IMAGE.name]) > len(rig.heard[topics.PLANNED.name]) / 2
