"""Parameters of the planner and the guard."""

from typing import Literal

from pydantic import Field

from cali_nav.declarations import Declared, number

GUARD_TIMEOUT = 0.3
"""The longest (s) that the guard may keep a planned command. The veto counts on it."""
LONGEST_TELEOP = 1.0


class PlannerSettings(Declared):
    planner: Literal["default", "paper"] = Field(
        default="default",
        description="`paper` is the baseline. It has no veto, and it hits things.",
    )
    calibration_file: str = Field(
        default="", description="A file from camera_calibration, to use in place of camera_info."
    )
    collision_weight: float = number(0.15, 0, 100, "", "w1: weight of the cost image along an arc.")
    target_weight: float = number(
        1.0, 0, 100, "1/m", "w2: weight of an arc's distance from the route."
    )
    heading_weight: float = number(
        0.03, 0, 100, "m²", "a: weight of heading within the target cost."
    )
    steadiness_weight: float = number(
        0.01, 0, 100, "m", "Cost of changing curvature between frames."
    )
    ground_weight: float = number(
        5.0, 0, 100, "", "Extra metres that a metre at class cost 1 is worth."
    )
    speed_share: float = number(1.0, 0.05, 1, "", "Share of the robot's cruise speed to drive at.")
    primitives: int = number(201, 5, 4001, "", "Number of arcs to choose from.")
    horizon: float = number(1.1, 0.5, 3, "m", "Length of the arcs.")
    margin: float = number(0.1, 0.04, 1, "m", "Gap kept to any cell that is not known to be free.")
    comfort: float = number(0.3, 0.01, 2, "m", "Further gap that the route keeps where it can.")
    sight: float = number(4.0, 1, 6, "m", "Range of mapping; at most 13 camera heights are used.")
    tilt_error: float = number(
        0.012, 0, 0.1, "rad", "Doubt in the camera's tilt, which shortens free ground."
    )
    free_lifetime: float = number(45.0, 1, 600, "s", "How long ground out of view counts as free.")
    obstacle_lifetime: float = number(
        240.0, 1, 3600, "s", "The longest that an obstacle out of view is kept."
    )
    clearing_time: float = number(
        0.4, 0.05, 10, "s", "How long an obstacle's place must be seen free."
    )
    goal_tolerance: float = number(0.3, 0.02, 10, "m", "How near the last goal counts as reached.")
    waypoint_tolerance: float = number(
        0.4, 0.02, 10, "m", "How near a goal on the way counts as passed."
    )
    patience: float = number(
        1.0, 0, 600, "s", "How long to wait for the way to clear before recovering."
    )
    recoveries: int = number(
        6, 0, 50, "", "Recoveries without progress before giving up as blocked."
    )
    max_frame_age: float = number(0.5, 0.05, 2, "s", "An older frame stops the robot.")
    max_odometry_age: float = number(0.3, 0.05, 2, "s", "Older odometry stops the robot.")


class GuardSettings(Declared):
    plan_timeout: float = number(
        GUARD_TIMEOUT, 0.05, GUARD_TIMEOUT, "s", "Silence from the planner that stops the robot."
    )
    wall_timeout: float = number(
        1.0,
        0.05,
        5,
        "s",
        "The same by the wall clock, which also runs while a simulator is paused.",
    )
    teleop_timeout: float = number(
        0.25, 0.05, LONGEST_TELEOP, "s", "How long a teleoperation command lasts."
    )
