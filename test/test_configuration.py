import numpy as np
import pytest

from cali_nav.bringup import Bringup
from cali_nav.configuration import Configuration, flatten, load_configuration, nest
from cali_nav.errors import InputError
from cali_nav.robot import load_robot


def loaded(tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text)
    return load_configuration(tmp_path / "mine.yaml")


def test_the_shipped_file_states_the_declared_defaults():
    assert load_configuration() == Configuration()


@pytest.mark.parametrize(
    "node", ["cost_image_builder", "/cost_image_builder", "/**/cost_image_builder"]
)
@pytest.mark.parametrize("costs", ["class_costs.grass: 1", "class_costs: {grass: 1.0}"])
def test_a_file_changes_only_what_it_names(tmp_path, node, costs):
    text = f"{node}:\n  ros__parameters:\n    alpha: 1e-1\n    use_sim_time: false\n    {costs}\n"
    settings = loaded(tmp_path, text).cost_image_builder
    assert (settings.alpha, settings.class_costs["grass"], settings.class_costs["trail"]) == (
        0.1,
        1,
        0,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("local_planner: {ros__parameters: {margn: 0.1}}", "Did you mean 'margin'"),
        ("local_planer: {ros__parameters: {}}", "Did you mean 'local_planner'"),
        ("local_planner: {ros_parameters: {}}", "two underscores"),
        ("local_planner: {ros__parameters: {margin: 0}}", "from 0.04 to 1 m"),
        ("local_planner: {ros__parameters: {margin: .nan}}", "from 0.04 to 1 m"),
        ("local_planner: {ros__parameters: {margin: true}}", "must be a number"),
        ("local_planner: {ros__parameters: {margin.x: 1}}", "has no part"),
        ("- a list", "node names"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"mine\.yaml.*{cause}"):
        loaded(tmp_path, text)


@pytest.mark.parametrize("seed", range(5))
def test_a_saved_configuration_loads_as_it_was(tmp_path, seed):
    values = dict(
        zip(
            ["alpha", "class_costs.mud"],
            np.random.default_rng(seed).random(2).tolist(),
            strict=True,
        )
    )
    configuration = Configuration().with_values("cost_image_builder", values)
    configuration.save(tmp_path / "saved.yaml")
    assert load_configuration(tmp_path / "saved.yaml") == configuration
    assert flatten(nest(values)) == values


def test_generic_is_the_rosbot_on_the_stacks_own_topics(rosbot):
    assert load_robot("generic") == rosbot.changed({"remaps": {}, "pose_as_odometry": False})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"robot": "jackel"}, "Did you mean 'jackal'"),
        ({"simm": "true"}, "Did you mean 'sim'"),
        ({"seed": "3"}, "need sim:=true"),
        ({"armed": "maybe"}, "armed is 'maybe'"),
        ({"model": "absent.onnx"}, "does not exist"),
        ({"namespace": "two words"}, "namespace"),
    ],
)
def test_bad_launch_arguments_are_refused_before_anything_starts(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Bringup.parse(arguments)
