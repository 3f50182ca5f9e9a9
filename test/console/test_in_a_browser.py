"""The real page in Chromium, on a stack that drives in Gazebo."""

import re
import time
import zipfile

import pytest
from playwright.sync_api import expect

from cali_nav.configuration import flatten, load_configuration
from cali_nav.geometry.pose import STOP
from cali_nav.isolation import enter_private_network
from cali_nav.nodes import messages, topics
from cali_nav.nodes.spinning import ros_executor
from cali_nav.planning.odometry_messages import from_odometry
from cali_nav.samples.store import Store
from support.console import console_of, page_at
from support.driving import scene_with
from support.rig import Operator

expect.set_options(timeout=20_000)
MEAN_RED = """() => {
  const canvas = document.querySelector("#camera canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.reduce((sum, value, index) => sum + (index % 4 ? 0 : value), 0) / (data.length / 4);
}"""


@pytest.fixture(scope="module")
def simulation(tmp_path_factory, chromium):
    folder = tmp_path_factory.mktemp("console")
    scene_with([(9, 0)], rocks=[(1.4, 0.5, 0.2, 0.2)]).save(folder / "scene.yaml")
    settings = f"scene:={folder}/scene.yaml", f"samples:={folder}/store"
    enter_private_network()
    with (
        console_of(
            folder / "log", "up", "sim:=true", "armed:=false", "console:=true", *settings
        ) as url,
        ros_executor([]) as executor,
    ):
        yield url, folder, Operator(executor, {}, "")


@pytest.fixture
def page(simulation, chromium):
    with page_at(simulation[0], chromium) as opened:
        expect(opened.locator("#camera")).not_to_have_class("stale", timeout=90_000)
        expect(opened.locator("#map")).not_to_have_class("stale")
        yield opened


@pytest.fixture
def operator(simulation):
    return simulation[2]


def fresh(operator, topic):
    heard = []
    subscription = operator.node.create_subscription(topic.type, topic.name, heard.append, 1)
    operator.wait_for(lambda: heard)
    operator.node.destroy_subscription(subscription)
    return heard[0]


def odometry(operator):
    return from_odometry(fresh(operator, topics.ODOM))


def wait_until_still(operator):
    operator.wait_for(lambda: abs(odometry(operator).velocity.speed) < 0.005)


def arm(page):
    page.click("#arm")
    page.click("#yes")


def test_changing_alpha_changes_the_cost_image_on_the_page(page, operator):
    page.get_by_label("Cost", exact=True).check()
    page.get_by_label("Tune").check()
    expect(page.locator("#camera-legend")).to_contain_text("blocked")
    alpha, seen = page.get_by_label("alpha", exact=True), []
    for value in ("0", "1"):
        alpha.fill(value)
        alpha.press("Enter")
        page.wait_for_timeout(2000)
        costs = messages.from_image(fresh(operator, topics.COST_IMAGE), "32FC1")
        seen.append((((costs > 0.5) & (costs < 1)).mean(), page.evaluate(MEAN_RED)))
    (share_before, red_before), (share_after, red_after) = seen
    assert share_before == 0 < share_after - 0.1
    assert red_after > red_before + 10


def test_controls_follow_ros_refuse_bad_values_and_are_saved(page, operator, tmp_path):
    page.get_by_label("Tune").check()
    alpha = page.get_by_label("alpha", exact=True)
    expect(alpha).to_be_visible()
    assert operator.set("cost_image_builder", "alpha", 0.17).successful
    expect(alpha).to_have_value("0.17")
    alpha.fill("7")
    alpha.press("Enter")
    expect(page.locator("#notice")).to_contain_text("out of range")
    expect(alpha).to_have_value("0.17")
    expected = load_configuration().with_values("cost_image_builder", {"alpha": 0.17})
    expect(page.locator(".parameter")).to_have_count(len(flatten(expected.model_dump())))
    with page.expect_download() as download:
        page.click("#save-parameters")
    assert load_configuration(download.value.path()) == expected


def test_a_clicked_goal_is_driven_to_and_the_stop_button_stops_the_robot(page, operator):
    start, box = odometry(operator).pose, page.locator("#map canvas").bounding_box()
    metre = min(box["width"], box["height"]) / 5
    page.mouse.click(
        box["x"] + box["width"] / 2 + 0.5 * metre, box["y"] + box["height"] / 2 - 2.4 * metre
    )
    expect(page.locator("#notice")).to_have_text("The goal is sent.")
    page.wait_for_timeout(500)
    (goal,) = fresh(operator, topics.MARKERS).markers[-1].points
    assert (goal.x - start.x, goal.y - start.y) == pytest.approx((2.4, -0.5), abs=0.05)
    arm(page)
    operator.wait_for(lambda: odometry(operator).pose.x > start.x + 0.4)
    page.click("#stop")
    expect(page.locator("#state")).to_have_text("emergency stop")
    wait_until_still(operator)
    stopped = odometry(operator).pose
    assert stopped.distance_to((goal.x, goal.y)) > 0.5
    page.click("#release")
    arm(page)
    expect(page.locator("#state")).to_have_text("reached", timeout=60_000)
    assert odometry(operator).pose.distance_to((goal.x, goal.y)) < 0.35


@pytest.mark.parametrize("ending", ["release", "page closed"])
def test_the_pad_drives_only_while_it_is_held(page, operator, ending):
    box = page.locator("#pad").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 10)
    page.mouse.down()
    operator.wait_for(lambda: odometry(operator).velocity.speed > 0.25)
    page.mouse.up() if ending == "release" else page.close()
    wait_until_still(operator)
    operator.wait_for_status("disarmed")
    assert operator.command == STOP


def test_a_picture_that_is_stale_looks_it(page, operator):
    assert operator.transition("segmenter", label="deactivate")
    expect(page.locator("#camera")).to_have_class("stale")
    expect(page.locator("#nodes .faulty")).to_have_text("segmenter: inactive")
    assert "grayscale" in page.eval_on_selector("#camera canvas", "c => getComputedStyle(c).filter")
    assert operator.transition("segmenter", label="activate")
    expect(page.locator("#camera")).not_to_have_class("stale")


def test_samples_are_shown_by_name_as_text_discarded_and_exported(page, simulation):
    page.get_by_text("Save this frame").click()
    expect(page.locator("#notice")).to_contain_text(re.compile("Saved|being saved"))
    store, name = Store(simulation[1] / "store"), "<img src=x onerror=alert(1)>&#"
    while not store.names():
        time.sleep(0.1)
    store.add(name, {file.name: file.read_bytes() for file in store.samples()[-1].folder.iterdir()})
    page.get_by_label("Samples").check()
    card = page.locator(".card", has_text=name)
    card.scroll_into_view_if_needed()
    expect(card.locator("img")).to_have_js_property("naturalWidth", 320)
    card.get_by_text("Discard").click()
    page.click("#yes")
    expect(card).to_have_count(0)
    assert name not in store.names()
    with page.expect_download() as download:
        page.click("#export")
    exported = [s.name for s in store.samples() if s.is_exported]
    assert exported
    with zipfile.ZipFile(download.value.path()) as archive:
        assert {f"JPEGImages/{each}.jpg" for each in exported} < {*archive.namelist()}


def test_on_a_phone_the_stop_is_always_in_view_and_nothing_overflows(simulation, chromium):
    with page_at(simulation[0], chromium, 360, 640, is_mobile=True, has_touch=True) as page:
        for scroll in (0, 5000):
            page.evaluate(f"scrollTo(0, {scroll})")
            expect(page.locator("#stop")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
