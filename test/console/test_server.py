import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import aiohttp
import psutil
import pytest

from cali_nav.geometry.pose import STOP
from cali_nav.nodes import topics
from support.console import console_of, fetch
from support.rig import stack_on_rig

GETS = [
    "",
    "link",
    "view",
    "ground",
    "parameters/segmenter",
    "parameters.yaml",
    "samples",
    "thumbnail?name=a",
    "page/main.js",
]
POSTS = [
    "stop",
    "release",
    "arm",
    "disarm",
    "goals",
    "cancel",
    "follow_trail",
    "save_sample",
    "parameters/segmenter",
    "discard",
    "export",
]


@pytest.fixture(scope="module")
def running(colour_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    arguments = "console", "--robot", "generic", "--namespace", "one", "--port", 0
    with (
        stack_on_rig(colour_model, namespace="one", samples=folder / "store") as rig,
        console_of(folder / "log", *arguments) as url,
    ):
        rig.wait_until_ready()
        yield rig, url


def meanwhile(rig, work):
    """The rig is the robot too, so it must keep spinning."""
    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(work)
        rig.wait_for(job.done)
    return job.result()


def test_it_listens_on_loopback_alone(running):
    port = urlsplit(running[1]).port
    listening = [c.laddr for c in psutil.net_connections("tcp") if c.status == "LISTEN"]
    assert [address.ip for address in listening if address.port == port] == ["127.0.0.1"]


def test_every_address_refuses_a_missing_or_wrong_token_and_another_origin(running):
    rig, url = running
    root, token, _ = url.rsplit("/", 2)
    for path, body in [(path, None) for path in GETS] + [(path, {}) for path in POSTS]:
        for wrong in ("", f"{token[:-1]}/", f"{token}0/", "%C3%A9/"):
            assert fetch(f"{root}/{wrong}{path}", body)[0] == 403
        for origin in ("null", "http://127.0.0.1:1", f"{root}.example"):
            assert fetch(url + path, body, Origin=origin)[0] == 403
    assert fetch(url, Origin=root)[0] == fetch(url.rstrip("/"))[0] == 200
    rig.spin(0.5)
    assert rig.status == "disarmed: it has not been armed"


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("goals", {"goals": [[float("nan"), 0]], "frame": "odom"}, "finite"),
        ("goals", {"goals": [], "frame": "odom"}, "at least 1"),
        ("arm", {}, "held up"),
        ("follow_trail", {}, "held up"),
        ("goals", {"goals": [[1, 0]], "frame": "odom"}, "held up"),
        ("view?layer=depth", None, "'labels', 'entropy' or 'cost'"),
        ("parameters/local_planner", {"name": "margin", "value": "0"}, "Min: 0.04, Max: 1.0"),
        ("thumbnail?name=../samples", None, "no sample"),
    ],
)
def test_a_bad_request_is_told_why(running, path, body, words):
    rig, url = running
    rig.spin(1.2)
    status, content = meanwhile(rig, lambda: fetch(url + path, body))
    assert (status, words in content.decode()) == (400, True), content


async def take_turns(url, turns):
    """Each is the seconds to wait, and what to send."""
    async with aiohttp.ClientSession() as session, session.ws_connect(url + "link") as link:
        for pause, drive in turns:
            await asyncio.sleep(pause)
            await link.send_json({"drive": drive})
            snapshot = await link.receive_json()
    return snapshot


def test_watching_does_not_take_over_and_a_command_that_was_held_up_is_dropped(running):
    rig, url = running
    rig.get_going()
    turns = [(0.08, None)] * 30 + [(0.5, [-1, 0])] * 2
    snapshot = meanwhile(rig, lambda: asyncio.run(take_turns(url, turns)))
    assert (snapshot["state"], snapshot["armed"]) == ("driving", True)
    assert all(node["ok"] for node in snapshot["nodes"].values())
    assert 3 < float(snapshot["frame_rate"]) < 14
    meanwhile(rig, lambda: asyncio.run(take_turns(url, [(0.05, [-1, 0])] * 20)))
    assert min(command.speed for command in rig.heard["cmd_vel"]) == pytest.approx(-0.3)
    rig.wait_for_status("disarmed", "took over")
    assert rig.command == STOP


def test_the_stack_draws_nothing_once_no_page_asks(running):
    rig, url = running

    def drawn():
        shown = topics.PREVIEW, topics.MARKERS, topics.IMAGE_MARKERS
        return sum(rig.node.count_subscribers(f"/one/{topic.name}") for topic in shown)

    rig.wait_for(lambda: not drawn())
    while (
        not (view := json.loads(meanwhile(rig, lambda: fetch(url + "view"))[1])) or not view["arcs"]
    ):
        pass
    # The rig's picture is 320 pixels wide, and its robot stands on open ground.
    columns = [column for column, row in view["arcs"]["open"] if 120 < row < 240]
    assert min(columns) < 100 < 220 < max(columns)
    assert drawn()
    rig.wait_for(lambda: not drawn())


def test_the_robots_place_grows_old_when_odometry_stops(running):
    rig, url = running
    watch = [(0.1, None)] * 20
    assert meanwhile(rig, lambda: asyncio.run(take_turns(url, watch)))["surroundings"]["age"] < 1
    rig.sends_odometry = False
    assert meanwhile(rig, lambda: asyncio.run(take_turns(url, watch)))["surroundings"]["age"] > 1
    rig.sends_odometry = True


def test_a_stop_that_the_guard_does_not_confirm_is_not_reported_as_done(running):
    rig, url = running
    assert meanwhile(rig, lambda: fetch(url + "stop", {})) == (200, b'"Stopped."')
    assert rig.transition("command_guard", label="deactivate")
    status, content = meanwhile(rig, lambda: fetch(url + "stop", {}))
    assert (status, b"not confirmed" in content) == (400, True)
