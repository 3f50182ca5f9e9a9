import numpy as np
import pytest

from cali_nav.errors import InputError
from cali_nav.perception.classes import CLASSES, GRASS, OBSTACLE, TRAIL
from cali_nav.perception.cost_image import build_costs, check_class_names
from cali_nav.perception.settings import CostSettings


def costs_of(labels, confidence=None, classes=CLASSES, **settings):
    return build_costs(labels, confidence, classes, CostSettings(**settings)).image


def wall_on_the_left(width=20):
    labels = np.full((60, 121), TRAIL, np.uint8)
    labels[:, : width + 1] = OBSTACLE
    return labels


def test_cost_falls_linearly_to_zero_at_alpha_times_the_largest_distance():
    row = costs_of(wall_on_the_left(), alpha=0.5, near_row=0)[50]
    assert row[[21, 45, 70, 120]] == pytest.approx([0.95 * 0.98, 0.95 * 0.5, 0, 0], abs=1e-3)


def test_the_middle_of_an_obstacle_blocks_and_nothing_else_does():
    labels = wall_on_the_left()
    assert ((costs_of(labels, alpha=1) == 1) == (labels == OBSTACLE)).all()


def test_the_papers_field_calls_the_middle_of_an_obstacle_clear():
    assert costs_of(wall_on_the_left(60), sedf="paper")[50, 5] == 0


@pytest.mark.parametrize(("label", "cost"), [(TRAIL, 0), (GRASS, 0.3), (OBSTACLE, 1)])
def test_a_frame_of_one_class_has_that_classes_cost(label, cost):
    assert costs_of(np.full((30, 40), label, np.uint8)) == pytest.approx(cost)


def test_far_edges_spread_no_cost():
    labels = np.full((60, 80), TRAIL, np.uint8)
    labels[:30] = OBSTACLE
    assert costs_of(labels, near_row=0.6)[30:].max() == 0


def test_doubt_makes_ground_unknown_but_leaves_obstacles_blocking():
    labels = wall_on_the_left()
    costs = costs_of(labels, np.full(labels.shape, 60, np.uint8))
    assert np.isnan(costs[labels == TRAIL]).all()
    assert (costs[labels == OBSTACLE] == 1).all()


def test_classes_go_by_name_and_one_without_a_cost_blocks():
    costs = costs_of(np.array([[0, 1, 2]], np.uint8), classes=("mud", "trail"), alpha=0)
    assert costs[0] == pytest.approx([1, 0, np.nan], nan_ok=True)


def test_a_misspelt_class_is_refused_with_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'grass'"):
        check_class_names(CLASSES, CostSettings(class_costs={"gras": 1}))


def test_a_speck_is_dropped_but_not_a_pebble_a_stalk_or_a_tip_at_the_border():
    labels = np.full((240, 320), GRASS, np.uint8)
    labels[200:206, 50:56] = labels[200:210, 100:110] = labels[120:200, 200] = labels[
        237:, 250:253
    ] = OBSTACLE
    blocked = costs_of(labels) == 1
    assert [blocked[202, 52], blocked[202, 102], blocked[150, 200], blocked[238, 251]] == [
        False,
        True,
        True,
        True,
    ]
