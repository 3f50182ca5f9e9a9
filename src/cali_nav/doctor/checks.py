"""Turns observations into findings, each failure with its remedy."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from cali_nav.bridges.ros1.table import BRIDGE_NODE, WATCHDOG_NOTES
from cali_nav.configuration import NODES
from cali_nav.doctor.observations import Observations, Stream
from cali_nav.errors import InputError
from cali_nav.geometry.camera import Camera
from cali_nav.perception.calibration import lens_of_message
from cali_nav.perception.decoding import LOSS_REMEDY, decode
from cali_nav.perception.picture_watch import PictureWatch
from cali_nav.planning.odometry import PLAUSIBLE_DELAY, clock_offset_of
from cali_nav.planning.settings import PlannerSettings
from cali_nav.robot import Robot

LEAST_RATE = 5.0
"""Below this (Hz), the guard stops the robot between one message and the next."""


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "warning", "failed"]
    text: str
    remedy: str = ""


Findings = Iterator[Finding]


def nodes(seen: Observations, robot: Robot) -> Findings:
    for name in NODES:
        if not (health := seen.nodes.get(name)):
            remedy = "Start `cali up`, with the same ROS_DOMAIN_ID and namespace as here."
            yield Finding("failed", f"{name} is not running", remedy)
        elif health.ok:
            figures = ", ".join(f"{key}: {value}" for key, value in health.figures.items())
            yield Finding("ok", f"{name} is active ({figures})" if figures else f"{name} is active")
        else:
            remedy = "Mend that. If it is not active, configure and activate it, or restart it."
            yield Finding("failed", f"{name}: {health.message}", remedy)


def bridge(seen: Observations, robot: Robot) -> Findings:
    if not (health := seen.nodes.get(BRIDGE_NODE)):
        return
    if not health.ok:
        yield Finding("failed", f"the bridge is {health.message}", "Check the Wi-Fi, and --master.")
    elif health.figures.get(seen.command.name) == "0":
        remedy = "Start the base's driver, or check ROS_IP and this computer's firewall."
        yield Finding("failed", f"nothing on the robot listens to {seen.command.name}", remedy)
    elif health.message.endswith(WATCHDOG_NOTES["dropping"]):
        remedy = "The link takes over 0.5 s there and back. Move closer, or send smaller frames."
        yield Finding("failed", f"the bridge is {health.message}", remedy)
    elif health.message.endswith(WATCHDOG_NOTES["absent"]):
        remedy = "Run robot/cali_watchdog.py on the robot, or old commands arrive after a dropout."
        yield Finding("warning", f"the bridge is {health.message}", remedy)
    else:
        yield Finding("ok", f"the bridge is {health.message}")


def camera(seen: Observations, robot: Robot) -> Findings:
    yield _flow(seen, seen.camera, ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"))
    if seen.camera.latest:
        try:
            PictureWatch().has_changed(rgb := decode(seen.camera.latest))
            yield Finding("ok", f"its frames are {rgb.shape[1]}×{rgb.shape[0]}, in colour")
        except InputError as error:
            yield Finding("failed", "its frames are unusable", str(error))


def calibration(seen: Observations, robot: Robot) -> Findings:
    planner = seen.nodes.get("local_planner")
    if planner and (file := planner.figures.get("calibration")):
        yield Finding("ok", f"the planner takes its calibration from {file}")
    elif not seen.camera_info.latest:
        remedy = "Remap camera/camera_info in the robot profile, or set calibration_file."
        yield Finding("failed", f"nothing arrives on {seen.camera_info.name}", remedy)
    else:
        try:
            lens = lens_of_message(seen.camera_info.latest)
            if seen.camera.latest:
                height, width, _ = decode(seen.camera.latest).shape
                lens = lens.resized(width, height)
            blind = Camera(lens, robot.camera).blind_distance
            yield Finding(
                "ok", f"fx is {lens.fx:.0f}, and the ground shows from {blind:.2f} m ahead"
            )
        except InputError as error:
            yield Finding("failed", "the calibration is unusable", str(error))


def odometry(seen: Observations, robot: Robot) -> Findings:
    yield _flow(seen, seen.odometry, ("nav_msgs/msg/Odometry", "geometry_msgs/msg/PoseStamped"))


def clocks(seen: Observations, robot: Robot) -> Findings:
    if not seen.odometry.arrivals:
        return
    least = min(seen.odometry.lags)
    offset, limits = clock_offset_of(least), PlannerSettings()
    if abs(offset) > PLAUSIBLE_DELAY:
        side = "behind" if offset > 0 else "ahead of"
        remedy = "The stack allows for it, but then cannot see a steady delay. Use chrony."
        yield Finding("warning", f"the robot's clock is {abs(offset):.2f} s {side} ours", remedy)
    else:
        yield Finding("ok", f"the clocks agree to within {abs(least):.3f} s")
    if seen.camera.arrivals:
        delay = statistics.median(seen.camera.lags) - offset
        text = f"frames arrive {delay:.3f} s after their stamps"
        if -limits.max_odometry_age <= delay <= 0.8 * limits.max_frame_age:
            yield Finding("ok", text)
        else:
            remedy = "Send smaller, compressed frames, and stamp them by the odometry's clock."
            yield Finding("failed", text, remedy)


def base(seen: Observations, robot: Robot) -> Findings:
    stream = seen.command
    ours = "geometry_msgs/msg/" + ("TwistStamped" if robot.stamped_commands else "Twist")
    if not stream.subscribers:
        remedy = "Start the base's driver or `cali bridge`, or remap cmd_vel in the robot profile."
        yield Finding("failed", f"nothing listens to {stream.name}", remedy)
    elif deaf := next((each for each in stream.subscribers if each.type != ours), None):
        remedy = f"Set stamped_commands: {str(not robot.stamped_commands).lower()} in the profile."
        yield Finding(
            "failed", f"{deaf.node} listens to {stream.name} for {deaf.type}, not {ours}", remedy
        )
    else:
        yield Finding("ok", f"{stream.subscribers[0].node} listens to {stream.name} for {ours}")
    for rival in {each.node for each in stream.publishers} - {"command_guard"}:
        remedy = "Send it to cmd_vel_teleop instead, so that the guard ranks it."
        yield Finding("warning", f"{rival} also publishes {stream.name}", remedy)


CHECKS: dict[str, Callable[[Observations, Robot], Findings]] = {
    check.__name__: check for check in (nodes, bridge, camera, calibration, odometry, clocks, base)
}


def _flow(seen: Observations, stream: Stream, kinds: tuple[str, ...]) -> Finding:
    if not stream.publishers:
        alike = [name for name, types in seen.topics.items() if set(types) & set(kinds)]
        others = [name for name in alike if not _is_our_picture(name)]
        remedy = (
            f"Remap it to one of {', '.join(others)} in the robot profile."
            if others
            else "Start its driver, or `cali bridge`."
        )
        return Finding("failed", f"nothing publishes {stream.name}", remedy)
    if stray := next((each for each in stream.publishers if each.type not in kinds), None):
        return Finding("failed", f"{stream.name} is {stray.type}", f"Remap it to a {kinds[0]}.")
    reliable = all(each.reliable for each in stream.publishers)
    flowing = stream.arrivals and seen.ended - stream.arrivals[-1][0] < 1
    rate = stream.rate if flowing else 0
    text = f"{stream.name} arrives at {rate:.1f} Hz, {'reliably' if reliable else 'best effort'}"
    if rate >= LEAST_RATE:
        return Finding("ok", text)
    lossy = not reliable and stream is seen.camera
    remedy = LOSS_REMEDY if lossy else f"It needs {LEAST_RATE:g} Hz. Check its driver and the link."
    return Finding("failed", text, remedy)


def _is_our_picture(topic: str) -> bool:
    return "segmentation/" in topic or topic.endswith("_image")
