import math

import numpy as np
from rcl_interfaces.srv import (
    DescribeParameters,
    GetParameters,
    ListParameters,
    SetParametersAtomically,
)
from rclpy.parameter import Parameter

from cali_nav.configuration import NODES, ROS_OWN
from cali_nav.geometry.pose import STOP
from cali_nav.nodes.messages import from_image
from cali_nav.perception.classes import CLASSES, colours_for
from support.colour_model import write_colour_model
from support.driving import scene_with
from support.rig import stack_on_rig


def value_of(rig, node, name):
    return rig.call(GetParameters, f"{node}/get_parameters", names=[name]).values[0].double_value


def next_costs(rig):
    heard = rig.heard["cost_image"]
    # One frame may have been on its way when the reply came.
    wanted = len(heard) + 2
    rig.wait_for(lambda: len(heard) >= wanted)
    return from_image(heard[-1], "32FC1")


def test_every_parameter_is_described_and_every_number_is_bounded(rig):
    for node in NODES:
        names = set(rig.call(ListParameters, f"{node}/list_parameters").result.names) - set(ROS_OWN)
        reply = rig.call(DescribeParameters, f"{node}/describe_parameters", names=list(names))
        assert len(reply.descriptors) >= 2
        for descriptor in reply.descriptors:
            assert descriptor.description
            assert not descriptor.dynamic_typing
            if descriptor.type in (Parameter.Type.DOUBLE.value, Parameter.Type.INTEGER.value):
                assert descriptor.floating_point_range or descriptor.integer_range


def test_values_are_taken_as_people_type_them_or_refused_with_the_range(rig):
    for typed, meant in ((1, 1.0), ("1e-3", 0.001)):
        assert rig.set("local_planner", "collision_weight", typed).successful
        assert value_of(rig, "local_planner", "collision_weight") == meant
    for bad in (math.nan, -1):
        refusal = rig.set("local_planner", "collision_weight", bad)
        assert not refusal.successful
        assert "100" in refusal.reason
    mixed = [Parameter("target_weight", value=2.0), Parameter("planner", value="fastest")]
    parameters = [parameter.to_parameter_msg() for parameter in mixed]
    service = "local_planner/set_parameters_atomically"
    assert not rig.call(SetParametersAtomically, service, parameters=parameters).result.successful
    assert value_of(rig, "local_planner", "target_weight") == 1.0


def test_a_change_shows_in_the_next_cost_image(colour_model):
    with stack_on_rig(colour_model, scene_with(trunks=[(1.2, 0.2, 0.1)])) as rig:
        narrow = next_costs(rig)
        assert rig.set("cost_image_builder", "alpha", 0.6).successful
        assert np.nanmean(next_costs(rig)) > np.nanmean(narrow) + 0.03
        assert rig.set("cost_image_builder", "class_costs.grass", 1).successful
        assert np.nanmin(next_costs(rig)) == 1


def test_a_transition_that_is_not_allowed_fails_and_the_node_lives(rig):
    rig.wait_until_ready()
    assert not rig.transition("segmenter", id=1)
    assert not rig.transition("segmenter", id=222)
    assert [rig.state_of(node) for node in NODES] == ["active"] * len(NODES)


def test_a_bad_model_is_refused_and_a_model_with_other_ids_is_read_by_name(rig, tmp_path):
    rig.get_going()
    refusal = rig.set("segmenter", "model", str(tmp_path / "absent.onnx"))
    assert not refusal.successful
    assert "absent.onnx" in refusal.reason

    reordered = write_colour_model(tmp_path / "reordered.onnx", CLASSES[::-1])
    assert rig.set("segmenter", "model", str(reordered)).successful
    rig.spin(1)
    rig.wait_until_driving()
    grounds = {float(from_image(image, "32FC1")[-1, 160]) for image in rig.heard["cost_image"]}
    assert grounds == {float(np.float32(0.3))}

    names = ("trail", "meadow", *CLASSES[2:])
    renamed = write_colour_model(tmp_path / "renamed.onnx", names, colours_for(CLASSES))
    assert rig.set("segmenter", "model", str(renamed)).successful
    rig.wait_for(lambda: next_costs(rig).min() == 1)
    rig.wait_for(lambda: rig.command == STOP or rig.command.speed < 0)
    assert rig.set("cost_image_builder", "class_costs.meadow", 0.2).successful
    assert next_costs(rig).min() < 1
    assert rig.set("segmenter", "model", str(reordered)).successful
    rig.wait_for(lambda: next_costs(rig)[-1, 160] == np.float32(0.3))


def test_a_model_that_was_written_anew_under_the_same_name_is_swapped_in(rig, tmp_path):
    path = write_colour_model(tmp_path / "mine.onnx")
    assert rig.set("segmenter", "model", str(path)).successful
    write_colour_model(path, ("trail", "meadow", *CLASSES[2:]), colours_for(CLASSES))
    assert rig.set("segmenter", "model", str(path)).successful
    rig.wait_for(lambda: next_costs(rig).min() == 1)


def test_a_node_that_failed_to_configure_can_be_mended_and_retried(colour_model, tmp_path):
    (tmp_path / "junk.onnx").write_text("not a model")
    with stack_on_rig(tmp_path / "junk.onnx") as rig:
        assert rig.state_of("segmenter") == "unconfigured"
        assert rig.state_of("local_planner") == "active"
        rig.arm()
        rig.wait_for_status("junk.onnx is not an ONNX model")
        assert rig.set("segmenter", "model", str(colour_model)).successful
        assert rig.transition("segmenter", label="configure")
        assert rig.transition("segmenter", label="activate")
        rig.wait_until_ready()
