"""Robot profiles: body, limits, camera mount and topic names."""

from typing import Literal

from pydantic import Field

from cali_nav.declarations import Declared, number, read_named
from cali_nav.geometry.footprint import Footprint
from cali_nav.geometry.mount import CameraMount

DEFAULT_ROBOT = "rosbot2_pro"


class Wheels(Declared):
    track: float = number(..., 0.05, 3, "m", "Distance between the left and right wheels.")
    base: float = number(..., 0.02, 3, "m", "Distance between the axles.")
    radius: float = number(..., 0.01, 1, "m", "Wheel radius.")


class Limits(Declared):
    speed: float = number(..., 0.01, 5, "m/s", "Top speed, also under teleoperation.")
    turn_rate: float = number(..., 0.05, 10, "rad/s", "Top turn rate, also under teleoperation.")
    cruise_speed: float = number(..., 0.01, 5, "m/s", "Fastest that the planner drives.")
    cruise_turn_rate: float = number(..., 0.05, 10, "rad/s", "Fastest that the planner turns.")
    acceleration: float = number(..., 0.05, 20, "m/s²", "How fast speed may rise.")
    braking: float = number(..., 0.05, 20, "m/s²", "Deceleration that the base always achieves.")
    turn_acceleration: float = number(..., 0.1, 50, "rad/s²", "How fast turn rate may change.")
    command_timeout: float = number(..., 0.01, 5, "s", "How long the base keeps its last command.")


class Robot(Declared):
    format: Literal[1] = 1
    footprint: Footprint
    mass: float = number(..., 0.1, 1000, "kg", "Mass, for the simulator.")
    wheels: Wheels
    limits: Limits
    camera: CameraMount
    stamped_commands: bool = Field(
        default=False, description="Whether the base takes TwistStamped."
    )
    pose_as_odometry: bool = Field(
        default=False, description="Whether `pose` stands in for `odom` until that is heard."
    )
    remaps: dict[str, str] = Field(
        default={}, description="The robot's own names for the stack's topics."
    )


def load_robot(name_or_file: str) -> Robot:
    """A shipped profile by name, or a user's own file."""
    return read_named(Robot, "robot", name_or_file)
