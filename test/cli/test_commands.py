import json
import os
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from cali_nav.paths import DEFAULT_MODEL
from support.commands import cali
from support.data import write_set
from support.driving import scene_with


def test_segment_writes_labels_at_the_inputs_size_and_goes_on_past_a_bad_file(
    colour_model, tmp_path, capsys
):
    data, out = write_set(tmp_path / "data"), tmp_path / "out"
    (data / "images/0 bad.jpg").write_text("not a picture")
    assert cali("segment", data / "images", "--out", out, "--model", colour_model) == 2
    assert "0 bad.jpg" in capsys.readouterr().err
    found, truth = (np.asarray(Image.open(root / "labels/1.png")) for root in (out, data))
    assert (found == truth).mean() > 0.98
    assert len(list((out / "overlays").iterdir())) == 2
    assert (out / "classes.txt").read_text().split() == (data / "classes.txt").read_text().split()


def test_segment_never_replaces_drawn_labels_or_one_result_with_another(
    colour_model, tmp_path, capsys
):
    one, other = write_set(tmp_path / "one"), write_set(tmp_path / "other")
    drawn = (one / "labels/0.png").read_bytes()
    assert cali("segment", one, "--out", one, "--model", colour_model) == 2
    assert (one / "labels/0.png").read_bytes() == drawn
    assert cali("segment", one, other, "--out", tmp_path / "out", "--model", colour_model) == 2
    assert "would both be labelled" in capsys.readouterr().err


def test_segment_replaces_its_own_labels_but_not_corrected_ones(colour_model, tmp_path):
    command = (
        "segment",
        write_set(tmp_path / "data"),
        "--out",
        tmp_path / "out",
        "--model",
        colour_model,
    )
    assert (cali(*command), cali(*command)) == (0, 0)
    os.utime(tmp_path / "out/labels/0.png", (time.time() + 5,) * 2)
    assert cali(*command) == 2


def test_mission_leaves_the_scene_file_that_it_was_given(tmp_path):
    (tmp_path / "mine").mkdir()
    scene, text = tmp_path / "mine/scene.yaml", "# Mine\nstart: [0, 0, 0]\ngoals: [[1.5, 0]]\n"
    scene.write_text(text)
    command = ("mission", "--engine", "kinematic", "--scene", scene, "--out", tmp_path)
    assert (cali(*command), cali(*command, "--season", "winter")) == (0, 2)
    assert scene.read_text() == text


@pytest.fixture(scope="module")
def shipped_scores(shared, tmp_path_factory):
    splits = [shared / f"data/ycor/splits/{season}_test.txt" for season in ("summer", "autumn")]
    path = tmp_path_factory.mktemp("scores") / "scores.json"
    assert cali("evaluate", *splits, "--json", path) == 0
    return json.loads(path.read_text())


def test_the_shipped_model_is_as_good_on_real_trails_as_its_card_says(shipped_scores):
    assert shipped_scores["drivable_iou"] >= 0.78
    assert shipped_scores["blocking_called_free_lower_half"] <= 0.145
    assert sum(path.stat().st_size for path in DEFAULT_MODEL.parent.iterdir()) < 30e6


@pytest.mark.xfail(strict=True, reason="not reached: see models/README.md")
@pytest.mark.parametrize(("iou", "called_free"), [(0.83, 1), (0.86, 0.08)])
def test_the_shipped_model_reaches_its_goals_on_real_trails(shipped_scores, iou, called_free):
    assert shipped_scores["drivable_iou"] >= iou
    assert shipped_scores["blocking_called_free_lower_half"] < called_free


def test_mission_writes_each_scenes_folder_and_fails_unless_all_are_reached(tmp_path):
    scene_with([(3, 0)]).save(tmp_path / "<b>open.yaml")
    scene_with([(30, 0)], time_limit=2).save(tmp_path / "far.yaml")
    scenes = sorted(tmp_path.glob("*.yaml"))
    assert cali("mission", "--engine", "kinematic", "--scene", scenes[0], "--out", tmp_path) == 0
    assert cali("mission", "--engine", "kinematic", "--scene", *scenes, "--out", tmp_path) == 1
    outcomes = [
        json.loads((tmp_path / s.stem / "result.json").read_text())["outcome"] for s in scenes
    ]
    assert outcomes == ["reached", "timeout"]
    track = np.genfromtxt(tmp_path / "<b>open/trajectory.csv", delimiter=",", names=True)
    assert np.diff(track["t"]).max() <= 0.1
    assert track["x"][-1] == pytest.approx(2, abs=0.05)
    report = (tmp_path / "<b>open/report.html").read_text()
    assert "<b>" not in report
    assert "http" not in report.split("base64,")[0]


def test_the_papers_planner_hits_a_log_that_ours_goes_round(tmp_path):
    scene_with([(6, 0)], logs=[(2.5, -1.5, 2.5, 1.5, 0.1)]).save(tmp_path / "log.yaml")
    outcomes = []
    for planner in ("paper", "default"):
        cali(
            "mission",
            "--engine",
            "kinematic",
            "--scene",
            tmp_path / "log.yaml",
            "--planner",
            planner,
            "--out",
            tmp_path,
        )
        outcomes.append(json.loads((tmp_path / "log/result.json").read_text())["outcome"])
    assert outcomes == ["collided", "reached"]


def test_the_nodes_do_not_import_torch():
    modules = ", ".join(f"cali_nav.nodes.{name}" for name in ("main", "segmenter", "local_planner"))
    code = f"import sys, {modules}; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
