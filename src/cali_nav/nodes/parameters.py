"""A node's settings as ROS parameters, all from their one declaration."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError
from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node
from rclpy.parameter import Parameter

from cali_nav.configuration import ROS_OWN, flatten, with_values
from cali_nav.declarations import Declared
from cali_nav.errors import InputError

S = TypeVar("S", bound=Declared)
CHOICES = "One of: "


class LiveSettings(Generic[S]):
    """`adopt` takes new settings into use, or raises InputError to refuse them."""

    def __init__(self, node: Node, settings: S, adopt: Callable[[S], None]) -> None:
        self._node, self._adopt = node, adopt
        self.being_set: set[str] = set()
        """The names in the request that `adopt` is called for, changed or not."""
        # The node declared whatever came with --ros-args, unchecked and without descriptors.
        names = node.get_parameters_by_prefix("").keys() - ROS_OWN
        given = {name: node.get_parameter(name).value for name in names}
        self.current = with_values(settings, given)
        for name in given:
            node.undeclare_parameter(name)
        for name, value in flatten(self.current.model_dump()).items():
            self.declare(name, value)
        node.add_pre_set_parameters_callback(self._coerce)
        node.add_on_set_parameters_callback(self._set)

    def declare(self, name: str, value: Any) -> None:
        if not self._node.has_parameter(name):
            self._node.declare_parameter(name, value, self._describe(name), ignore_override=True)

    def _describe(self, name: str) -> ParameterDescriptor:
        group = type(self.current).model_json_schema()["properties"][name.partition(".")[0]]
        schema = group.get("additionalProperties", group)
        descriptor = ParameterDescriptor(description=schema["description"])
        if unit := schema.get("unit"):
            descriptor.description += f" [{unit}]"
        if "enum" in schema:
            descriptor.additional_constraints = CHOICES + ", ".join(schema["enum"])
        low, high = schema.get("minimum"), schema.get("maximum")
        if schema["type"] == "integer":
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high)]
        elif schema["type"] == "number":
            limits = FloatingPointRange(from_value=float(low), to_value=float(high))
            descriptor.floating_point_range = [limits]
        return descriptor

    def _coerce(self, parameters: list[Parameter]) -> list[Parameter]:
        """`ros2 param set` sends `1` as an integer and `1e-3` as text."""
        values = flatten(self.current.model_dump())

        def coerced(parameter: Parameter) -> Parameter:
            if parameter.name not in values or isinstance(parameter.value, bool):
                return parameter
            try:
                value = TypeAdapter(type(values[parameter.name])).validate_python(parameter.value)
            except ValidationError:
                return parameter
            return Parameter(parameter.name, value=value)

        return list(map(coerced, parameters))

    def _set(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            changes = {p.name: p.value for p in parameters if p.name not in ROS_OWN}
            settings, self.being_set = with_values(self.current, changes), set(changes)
            self._adopt(settings)
        except InputError as error:
            self._node.get_logger().warning(f"Parameters not changed: {error}")
            return SetParametersResult(successful=False, reason=str(error))
        self.current = settings
        return SetParametersResult(successful=True)
