#!/usr/bin/env python3
"""Runs on the robot (ROS 1, Python 3.8), and keeps old commands from its base.

TCP delivers every byte in the end, so after a Wi-Fi dropout a queue of commands arrives that no
longer fit the place. While this runs, `cali bridge` sends commands here, stamped in this
computer's clock, in place of sending them to cmd_vel.
"""

import threading
import time

import rospy
from geometry_msgs.msg import Twist, TwistStamped
from std_msgs.msg import Header

MAX_AGE = 0.5
"""Seconds. The bridge learns our clock over the link, so an age counts the way there and back."""
MAX_LEAD = 0.1
SILENCE = 0.25
ZEROS_FOR = 1.0
"""Seconds of zeros, in case one is lost. After that the base is left to others."""


class Watchdog:
    def __init__(self) -> None:
        self._lock, self._fresh_at = threading.Lock(), float("-inf")
        self._base = rospy.Publisher("cmd_vel", Twist, queue_size=1, tcp_nodelay=True)
        self._clock = rospy.Publisher("cali_watchdog/clock", Header, queue_size=1, tcp_nodelay=True)
        self._dropping = False
        rospy.Subscriber(
            "cali_watchdog/cmd_vel", TwistStamped, self._on_command, queue_size=1, tcp_nodelay=True
        )

    def _on_command(self, command: TwistStamped) -> None:
        age = (rospy.Time.now() - command.header.stamp).to_sec()
        self._dropping = not -MAX_LEAD <= age <= MAX_AGE
        if self._dropping:
            rospy.logwarn_throttle(2, f"Dropping commands: the last was {age:.2f} s old.")
            return
        with self._lock:
            self._fresh_at = time.monotonic()
            self._base.publish(command.twist)

    def keep_watch(self) -> None:
        # From this the bridge knows that we run, what time it is here, and how its commands fare.
        self._clock.publish(Header(stamp=rospy.Time.now(), frame_id="dropping" * self._dropping))
        with self._lock:
            if SILENCE <= time.monotonic() - self._fresh_at < SILENCE + ZEROS_FOR:
                self._base.publish(Twist())

    def stop(self) -> None:
        with self._lock:
            if time.monotonic() - self._fresh_at < SILENCE:
                self._base.publish(Twist())
            # Held while the zero leaves, so that no command follows it.
            time.sleep(0.1)


def main() -> None:
    rospy.init_node("cali_watchdog")
    watchdog = Watchdog()
    rospy.on_shutdown(watchdog.stop)
    while not rospy.is_shutdown():
        watchdog.keep_watch()
        time.sleep(0.025)


if __name__ == "__main__":
    main()
