import json
import os
import signal
import subprocess
import sys
import time
import uuid
from functools import partial
from itertools import pairwise

import numpy as np
import psutil
import pytest

from cali_nav.datasets.recognise import open_labelled
from cali_nav.perception.classes import CLASSES
from cali_nav.sim.forest import generate_forest
from cali_nav.sim.obstacles import Obstacles
from support.driving import scene_with


@pytest.fixture
def mark():
    return uuid.uuid4().hex


def start(mark, *arguments):
    command = ["cali", *map(str, arguments)]
    environment = os.environ | {"CALI_TEST_MARK": mark}
    # Tests that run in the background would hand on their deafness to Ctrl-C.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, text=True, preexec_fn=hear
    )


def descendants(mark):
    """Found by their environment, which orphans keep too."""
    processes = psutil.process_iter(["environ", "name"])
    return [
        p.info["name"] for p in processes if (p.info["environ"] or {}).get("CALI_TEST_MARK") == mark
    ]


def wait_for(condition, patience=60):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_the_rosbot_drives_round_obstacles_on_its_camera_alone(mark, tmp_path):
    scene = generate_forest(0, length=10)
    middle = np.array(
        [point for point in scene.trails[0].points if 0 < point[0] < scene.goals[0][0] - 1]
    )
    assert min(Obstacles.of(scene).gap_to(*ends) for ends in pairwise(middle)) < 0
    scene.save(tmp_path / "short.yaml")
    mission = start(mark, "mission", "--scene", tmp_path / "short.yaml", "--out", tmp_path)
    assert mission.wait() == 0, mission.stdout.read()
    result = json.loads((tmp_path / "short/result.json").read_text())
    assert result["outcome"] == "reached"
    assert result["least_gap"] > 0
    assert result["share_on_trail"] > 0.7
    assert "data:video/mp4;base64" in (tmp_path / "short/report.html").read_text()
    assert descendants(mark) == []


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_mission_leaves_no_process_behind(mark, tmp_path, how):
    mission = start(mark, "mission", "--out", tmp_path)
    log = tmp_path / "forest_0/stack.log"
    wait_for(lambda: log.exists() and "driving" in log.read_text())
    assert "gz-sim-server" in descendants(mark)
    mission.send_signal(how)
    mission.wait()
    wait_for(lambda: descendants(mark) == [], patience=10)
    assert not (tmp_path / "forest_0/result.json").exists()


def test_render_makes_a_set_whose_labels_fit_its_pictures(mark, tmp_path):
    out = tmp_path / "set"
    assert (
        start(
            mark, "render", "--out", out, "--forests", 1, "--views", 12, "--season", "winter"
        ).wait()
        == 0
    )
    rendered = open_labelled(out)
    pairs = [rendered.load(sample, CLASSES) for sample in rendered.samples]
    assert len(pairs) == 12
    for image, labels in pairs:
        snow, trees = (image[labels == CLASSES.index(name)] for name in ("grass", "vegetation"))
        if min(len(snow), len(trees)) > 5000:
            assert snow.mean() > trees.mean()
    assert set(np.unique([labels for _, labels in pairs])) >= {0, 1, 2, 3}


def test_a_slow_simulator_that_also_pauses_is_safe(mark, tmp_path):
    scene_with([(3.6, 0)], rocks=[(1.7, 0, 0.2, 0.2)]).save(tmp_path / "rock.yaml")
    mission = start(
        mark, "mission", "--scene", tmp_path / "rock.yaml", "--pace", 0.3, "--out", tmp_path
    )
    log = tmp_path / "rock/stack.log"
    wait_for(lambda: log.exists() and "driving" in log.read_text())
    time.sleep(5)
    (gazebo,) = (p for p in psutil.Process(mission.pid).children() if p.name() == "gz-sim-server")
    gazebo.suspend()
    wait_for(lambda: "the simulator is paused" in log.read_text().splitlines()[-1], patience=10)
    gazebo.resume()
    assert mission.wait() == 0, mission.stdout.read()


def test_the_shipped_model_and_planner_wait_for_a_person(mark, tmp_path):
    scene_with([(5, 0)], people=[(2.8, -1.5, 2.8, 1.5, 4)]).save(tmp_path / "person.yaml")
    mission = start(mark, "mission", "--scene", tmp_path / "person.yaml", "--out", tmp_path)
    assert mission.wait() == 0, mission.stdout.read()
    assert "moved into the way" in (tmp_path / "person/stack.log").read_text()


def test_a_simulation_refuses_a_domain_in_which_a_robot_is_running(rig):
    rig.wait_until_ready()
    rig.arm()
    command = [sys.executable, "-m", "cali_nav.sim.gazebo.main", "--robot", "generic"]
    simulator = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    rig.wait_for(simulator.poll)
    assert "may be a real robot" in simulator.stderr.read()
    rig.wait_for_status("idle", "there is no goal")
