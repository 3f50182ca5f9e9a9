"""The program behind `console:=true`."""

import sys

from rclpy.utilities import remove_ros_args

from cali_nav.cli.main import main as cali


def main() -> int:
    return cali(["console", *remove_ros_args()[1:]])


if __name__ == "__main__":
    sys.exit(main())
