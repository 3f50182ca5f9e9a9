import math

import numpy as np
import pytest

from cali_nav.errors import InputError
from cali_nav.geometry.polyline import arc_lengths, distance_to_line
from cali_nav.geometry.pose import Pose
from cali_nav.planning.status import State, Status
from cali_nav.sim.forest import generate_forest
from cali_nav.sim.judge import Judge
from cali_nav.sim.obstacles import Obstacles
from cali_nav.sim.scene import load_scene
from cali_nav.sim.shortest import shortest_length
from support.driving import ring, scene_with

CLEAN = "start: [0, 0, 0]\ngoals: [[5, 0]]\ntrunks: [[2, 0, 0.1]]\n"


@pytest.mark.parametrize("seed", range(4))
def test_a_forest_has_a_long_winding_trail_with_every_kind_of_obstacle_and_a_way_through(
    seed, tmp_path
):
    scene = generate_forest(seed)
    trail, obstacles = np.array(scene.trails[0].points), Obstacles.of(scene)
    assert arc_lengths(trail)[-1] > 1.05 * math.dist(trail[0], trail[-1])
    on_trail = distance_to_line(obstacles.centres, trail) < scene.trails[0].width / 2
    assert set(np.array(obstacles.kinds)[on_trail]) == {"trunk", "bush", "rock", "log", "water"}
    assert shortest_length(scene, width=0.7) > 30
    assert generate_forest(seed, "winter") == scene.changed({"season": "winter"})
    scene.save(tmp_path / "scene.yaml")
    assert load_scene(tmp_path / "scene.yaml") == scene


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("0.1", "1e-1").encode(),
    ],
)
def test_a_scene_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "scene.yaml").write_bytes(saved)
    assert load_scene(tmp_path / "scene.yaml") == scene_with(
        [(5, 0)], trunks=[(2, 0, 0.1)], time_limit=300
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "trunks: []\n", "duplicate key"),
        (CLEAN.replace("trunks", "trunk"), "Did you mean 'trunks'"),
        (CLEAN.replace("0.1", "-0.1"), "greater than 0"),
        (CLEAN.replace("0.1", "0,1"), "at most 3 items"),
        (CLEAN.replace("5, 0", ".nan, 0"), "finite"),
        (CLEAN.replace("5, 0", "5000, 0"), "limit is 200 m"),
        (CLEAN + "format: 2\n", "format is 2"),
        ("goals: [[1, 1]]", "start is missing"),
        (CLEAN + "#" * 1_000_000, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_scene_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"(?s)bad\.yaml.*{cause}"):
        load_scene(tmp_path / "bad.yaml")


@pytest.mark.parametrize(
    "contents",
    [
        {"trunks": [(1, 0, 0.2)]},
        {"rocks": [(1, 0, 0.2, 0.1)]},
        {"bushes": [(1, 0, 0.2, 0.5)]},
        {"water": [(1, 0, 0.2)]},
        {"logs": [(1, -2, 1, 3, 0.2)]},
        {"people": [(1, 0, 1, 0, 0)]},
    ],
    ids=lambda contents: next(iter(contents)),
)
def test_touching_any_obstacle_with_the_bumper_is_a_collision(rosbot, contents):
    judge = Judge(scene_with(**contents), rosbot.footprint)
    judge.observe(0, Pose(0.695, 0))
    assert judge.ending is None
    judge.observe(0.1, Pose(0.705, 0))
    assert judge.ending.outcome == "collided"


def test_the_judge_wants_every_goal_in_order_and_does_not_take_the_stacks_word(rosbot):
    judge = Judge(scene_with([(3, 0), (6, 0)]), rosbot.footprint)
    judge.observe(0, Pose(6, 0))
    assert judge.ending is None
    judge.hear(Status(State.REACHED, "at the goal"))
    assert judge.ending.outcome == "timeout"


def test_the_shortest_way_round_a_disc_matches_geometry():
    scene = scene_with([(8, 0)], trunks=[(4, 0, 1.8)], goal_tolerance=0.05)
    tangents, arc = 2 * math.sqrt(4**2 - 2**2), 2 * math.pi / 3
    assert shortest_length(scene, width=0.4) == pytest.approx(tangents + arc, rel=0.015)
    assert shortest_length(scene_with(trunks=ring(4, 0, 1.4)), width=0.2) is None
