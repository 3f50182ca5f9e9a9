"""A stand-in for the ROSbot 2.0 Pro on rospy, in a process with no ROS 2.

It has the robot's topics, JPEG frames and its 1 s timeout. Its camera shows
the scene in the classes' colours. It logs the truth, and each command that reaches the base.
"""

import argparse
import json
import sys
import threading
import time
from pathlib import Path

import cv2
import numpy as np

from cali_nav.geometry.pose import Velocity, quaternion
from cali_nav.perception.classes import CLASSES, colours_for
from cali_nav.robot import load_robot
from cali_nav.sim.judge import Judge
from cali_nav.sim.kinematic.base import Base
from cali_nav.sim.kinematic.disturbances import Disturbances
from cali_nav.sim.kinematic.label_camera import LabelCamera
from cali_nav.sim.scene import load_scene


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("scene", type=Path)
    parser.add_argument("log", type=Path)
    parser.add_argument("--rate", type=float, default=12)
    parser.add_argument("--over-wifi", action="store_true")
    arguments = parser.parse_args()
    sys.path.insert(0, "/usr/lib/python3/dist-packages")
    import rospy
    from geometry_msgs.msg import PoseStamped, Twist
    from sensor_msgs.msg import CameraInfo, CompressedImage
    from wifi import subscribe_over_wifi

    assert "rclpy" not in sys.modules
    if arguments.over_wifi:
        subscribe_over_wifi()
    rospy.init_node("rosbot", [], disable_rosout=True)
    scene, robot, rng = (
        load_scene(arguments.scene),
        load_robot("rosbot2_pro"),
        np.random.default_rng(0),
    )
    base = Base(scene.start_pose, robot.limits, Disturbances(), rng)
    camera, judge = (
        LabelCamera(scene, robot.camera, Disturbances(), rng),
        Judge(scene, robot.footprint),
    )
    began, log = time.time(), arguments.log.open("a", buffering=1)

    def on_command(twist):
        base.receive(Velocity(twist.linear.x, twist.angular.z), time.time() - began)
        log.write(
            json.dumps({"t": time.time(), "command": [twist.linear.x, twist.angular.z]}) + "\n"
        )

    rospy.Subscriber("/cmd_vel", Twist, on_command, tcp_nodelay=True)
    poses = rospy.Publisher("/pose", PoseStamped, queue_size=100)
    frames = rospy.Publisher("/camera/rgb/image_raw/compressed", CompressedImage, queue_size=100)
    infos = rospy.Publisher("/camera/rgb/camera_info", CameraInfo, queue_size=100)
    lens = camera.lens.resized(640, 480)
    info = CameraInfo(width=640, height=480, distortion_model="plumb_bob", K=lens.matrix.ravel())

    def film():
        palette, rate = (
            np.array(colours_for(CLASSES), np.uint8)[:, ::-1],
            rospy.Rate(arguments.rate),
        )
        while not rospy.is_shutdown():
            frame = CompressedImage(format="rgb8; jpeg compressed bgr8")
            frame.header.stamp = info.header.stamp = rospy.Time.now()
            # Stripes that change, as a moving camera's picture does.
            shading = rng.integers(0, 20, (24, 1, 1), np.uint8).repeat(10, axis=0)
            picture = palette.take(camera.capture(base, np.zeros((0, 2))), axis=0) - shading
            frame.data = cv2.imencode(".jpg", cv2.resize(picture, (640, 480), interpolation=0))[
                1
            ].tobytes()
            frames.publish(frame)
            infos.publish(info)
            rate.sleep()

    threading.Thread(target=film, daemon=True).start()
    while not rospy.is_shutdown():
        message, now = PoseStamped(), time.time()
        base.advance(now - began)
        judge.observe(now - began, base.pose)
        odometry, turn = base.odometry, message.pose.orientation
        message.header.stamp, message.header.frame_id = rospy.Time.from_sec(now), "/odom"
        message.pose.position.x, message.pose.position.y = odometry.pose.position
        turn.x, turn.y, turn.z, turn.w = quaternion(0, 0, odometry.pose.yaw)
        poses.publish(message)
        outcome = judge.ending and judge.ending.outcome
        log.write(
            json.dumps({"t": now, "speed": odometry.velocity.speed, "outcome": outcome}) + "\n"
        )
        time.sleep(0.04)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    main()
