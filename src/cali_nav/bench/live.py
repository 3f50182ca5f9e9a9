"""The stack in its own processes, from a camera's stamp to `cmd_vel` through DDS."""

import os
import signal
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil
from lifecycle_msgs.srv import GetState
from std_msgs.msg import Header
from std_srvs.srv import SetBool

from cali_nav.bench.footage import ROBOT, Footage
from cali_nav.bench.player import Feed, Player
from cali_nav.bench.spread import Spread
from cali_nav.bringup import Bringup, running, stack_processes
from cali_nav.configuration import NODES, Configuration
from cali_nav.errors import InputError
from cali_nav.geometry.pose import Pose
from cali_nav.isolation import enter_private_network
from cali_nav.nodes import messages, topics
from cali_nav.nodes.spinning import PROFILES, ros_executor
from cali_nav.processes import end_with_parent
from cali_nav.tuning import keep_freed_memory

PATIENCE = 60.0
IDLE_TIME = 4.0
SETTLING_FRAMES = 30


@dataclass(frozen=True)
class Live:
    title: str
    delay: Spread
    first_delay: Spread
    last_delay: Spread
    """Over the first and last quarters of the drive. A queue that builds up parts them."""
    commands_per_second: float
    """Those on cmd_vel that answer a frame of their own."""
    moving_share: float
    cpu: float
    """Of all nodes together, as a share of one core."""
    idle_cpu: float
    """With odometry, but no frames."""
    memory_mb: float
    rss_mb: float
    """The nodes' resident sizes, added up. That counts each shared library five times."""
    seconds_to_active: float
    nodes_with_torch: int


@dataclass(frozen=True)
class Started:
    player: Player
    nodes: list[psutil.Process]
    seconds_to_active: float


def time_live(footage: Footage, feed: Feed, configuration: Configuration) -> Live:
    # In a fresh process, because Fast DDS reads its profile only once.
    with ProcessPoolExecutor(1, get_context("spawn"), end_with_parent, (signal.SIGKILL,)) as fresh:
        return fresh.submit(_time_here, footage, feed, configuration).result()


@contextmanager
def started_stack(footage: Footage, feed: Feed, configuration: Configuration) -> Iterator[Started]:
    keep_freed_memory()
    enter_private_network()
    with (
        tempfile.TemporaryDirectory(prefix="cali_nav-") as name,
        ros_executor([], sends_images=feed.tuned) as executor,
        (Path(name) / "log").open("w") as log,
    ):
        folder, player = Path(name), Player(executor, footage, feed)
        configuration.save(folder / "params.yaml")
        bringup = Bringup(robot=ROBOT, params=folder / "params.yaml", samples=folder / "samples")
        # Ours has been read by now, and each node chooses its own.
        os.environ.pop(PROFILES, None)
        began = time.monotonic()
        with running(stack_processes(bringup), log) as processes:
            try:
                _wait_until_active(player)
                nodes = [psutil.Process(process.pid) for process in processes.values()]
                yield Started(player, nodes, time.monotonic() - began)
            except TimeoutError:
                said = (folder / "log").read_text()[-2000:]
                raise InputError(f"The stack did not start driving.\n{said}") from None


def _time_here(footage: Footage, feed: Feed, configuration: Configuration) -> Live:
    with started_stack(footage, feed, configuration) as stack:
        set_off(stack.player, footage)
        return _measure(stack, feed)


def _measure(stack: Started, feed: Feed) -> Live:
    player, nodes = stack.player, stack.nodes

    def cpu_seconds() -> float:
        return float(sum(sum(node.cpu_times()[:2]) for node in nodes))

    before, duration = cpu_seconds(), player.play()
    cpu, delays, plans = (cpu_seconds() - before) / duration, player.delays(), list(player.plans)
    if not delays:
        raise InputError(f"The stack answered none of the frames of {feed}.")
    maps = [node.memory_maps() for node in nodes]
    areas = list(chain.from_iterable(maps))
    before, began = cpu_seconds(), time.monotonic()
    while (idle := time.monotonic() - began) < IDLE_TIME:
        player.show(-1, with_frame=False)
    return Live(
        title=str(feed),
        delay=Spread.of(delays),
        first_delay=Spread.of(delays[: len(delays) // 4 + 1]),
        last_delay=Spread.of(delays[3 * len(delays) // 4 :]),
        commands_per_second=len(delays) / duration,
        moving_share=sum(moves for _, _, moves in plans) / len(plans),
        cpu=cpu,
        idle_cpu=(cpu_seconds() - before) / idle,
        memory_mb=_bytes_held(areas) / 1e6,
        rss_mb=sum(area.rss for area in areas) / 1e6,
        seconds_to_active=stack.seconds_to_active,
        nodes_with_torch=sum("libtorch" in str(each) for each in maps),
    )


def _bytes_held(areas: list[Any]) -> int:
    """Unlike PSS, it does not hand the benchmark a share of the libraries that it loads too."""
    files: dict[str, int] = defaultdict(int)
    for area in areas:
        files[area.path] = max(files[area.path], area.rss - area.anonymous)
    return sum(files.values()) + sum(area.anonymous for area in areas)


def _wait_until_active(player: Player) -> None:
    for node in NODES:
        # A node answers only once it has tried to activate itself.
        if _call(player, GetState, f"{node}/get_state").current_state.label != "active":
            raise TimeoutError


def set_off(player: Player, footage: Footage) -> None:
    """Armed, with its goal, at the footage's start."""
    player.plans.clear()
    goals = player.publisher(topics.WAYPOINTS)
    _stand_until(player, lambda: len(player.plans) > SETTLING_FRAMES)
    goals.publish(
        messages.to_path([Pose(*goal) for goal in footage.goals], Header(frame_id="odom"))
    )
    _call(player, SetBool, topics.ARM, data=True)
    _stand_until(player, lambda: player.plans[-1][2])


def _call(player: Player, kind: Any, name: str, **request: object) -> Any:
    client = player.create_client(kind, name)
    _stand_until(player, client.service_is_ready)
    reply = client.call_async(kind.Request(**request))
    _stand_until(player, reply.done)
    return reply.result()


def _stand_until(player: Player, condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        player.show(0)
