"""The nodes' live parameters, as their own descriptors give them."""

import asyncio
import io
from dataclasses import dataclass

from rcl_interfaces.msg import ParameterDescriptor
from rcl_interfaces.srv import DescribeParameters, GetParameters, ListParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python

from cali_nav.configuration import NODES, ROS_OWN, Configuration
from cali_nav.console.controls import Controls
from cali_nav.errors import InputError
from cali_nav.nodes.parameters import CHOICES

Value = str | int | float | bool


@dataclass(frozen=True)
class Control:
    name: str
    value: Value
    description: str
    choices: list[str]
    range: tuple[float, float] | None
    whole: bool


async def controls_of(controls: Controls, node: str) -> list[Control]:
    values = await _values(controls, node)
    names = [name for name in values if name not in ROS_OWN]
    reply = await controls.call(DescribeParameters, f"{node}/describe_parameters", names=names)
    return [_control(each, values[each.name]) for each in reply.descriptors]


async def set_parameter(controls: Controls, node: str, name: str, text: str) -> str:
    """The node reads the text, just as it does that of `ros2 param set`."""
    changes = [Parameter(name, value=text).to_parameter_msg()]
    reply = await controls.call(SetParameters, f"{node}/set_parameters", parameters=changes)
    if not reply.results[0].successful:
        raise InputError(reply.results[0].reason)
    return ""


async def as_yaml(controls: Controls) -> str:
    """All the nodes must answer, or the file would put their parameters back unnoticed."""
    configuration, text = Configuration(), io.StringIO()
    found = await asyncio.gather(*(_values(controls, node) for node in NODES))
    for node, values in zip(NODES, found, strict=True):
        # With a simulation's store, the file would put a robot's frames among simulated ones.
        left_out = {*ROS_OWN, *["store"] * bool(values["use_sim_time"])}
        kept = {name: value for name, value in values.items() if name not in left_out}
        configuration = configuration.with_values(node, kept)
    configuration.save(text)
    return text.getvalue()


async def _values(controls: Controls, node: str) -> dict[str, Value]:
    names = (await controls.call(ListParameters, f"{node}/list_parameters")).result.names
    values = (await controls.call(GetParameters, f"{node}/get_parameters", names=names)).values
    return dict(zip(names, map(parameter_value_to_python, values), strict=True))


def _control(descriptor: ParameterDescriptor, value: Value) -> Control:
    limits = next(iter([*descriptor.integer_range, *descriptor.floating_point_range]), None)
    _, _, choices = descriptor.additional_constraints.partition(CHOICES)
    return Control(
        name=descriptor.name,
        value=value,
        description=descriptor.description,
        choices=choices.split(", ") if choices else [],
        range=limits and (limits.from_value, limits.to_value),
        whole=bool(descriptor.integer_range),
    )
