"""Parameter files, in ROS 2's format, checked against the nodes' declarations."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cali_nav.declarations import Declared, read_yaml, unknown_name, validate
from cali_nav.errors import InputError
from cali_nav.paths import PARAMS
from cali_nav.perception.settings import CostSettings, SegmenterSettings
from cali_nav.planning.settings import GuardSettings, PlannerSettings

DEFAULT_FILE = PARAMS / "cali_nav.yaml"


class Configuration(Declared):
    """The settings of each node, under the node's name, in the order of the data flow."""

    segmenter: SegmenterSettings = SegmenterSettings()
    cost_image_builder: CostSettings = CostSettings()
    local_planner: PlannerSettings = PlannerSettings()
    command_guard: GuardSettings = GuardSettings()

    def with_values(self, node: str, values: Mapping[str, Any]) -> "Configuration":
        """`values` may have dotted names, as ROS parameters do."""
        merged = flatten(getattr(self, node).model_dump()) | flatten(values)
        settings = validate(type(getattr(self, node)), nest(merged), node)
        return self.model_copy(update={node: settings})

    def with_file(self, path: Path) -> "Configuration":
        configuration, content = self, read_yaml(path)
        try:
            for node, values in _sections(content):
                configuration = configuration.with_values(node, values)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return configuration


NODES = tuple(Configuration.model_fields)


def load_configuration(path: Path | None = None) -> Configuration:
    """The shipped parameters, and over them those in `path`."""
    shipped = Configuration().with_file(DEFAULT_FILE)
    return shipped.with_file(path) if path else shipped


def _sections(content: Any) -> list[tuple[str, Mapping[str, Any]]]:
    if not isinstance(content, Mapping | None):
        raise InputError("it must hold node names, each with ros__parameters under it.")
    sections = []
    for name, section in (content or {}).items():
        if (node := str(name).rpartition("/")[2]) not in NODES:
            raise InputError(unknown_name("node", node, list(NODES)))
        if not isinstance(section, Mapping) or list(section) != ["ros__parameters"]:
            raise InputError(f"{name} must have the one key ros__parameters (two underscores).")
        if not isinstance(values := section["ros__parameters"] or {}, Mapping):
            raise InputError(f"{name}.ros__parameters must hold lines such as 'name: value'.")
        # `ros2 param dump` lists these, which the launch arguments decide.
        sections.append((node, {k: v for k, v in values.items() if k not in _SET_AT_LAUNCH}))
    return sections


_SET_AT_LAUNCH = ("robot", "use_sim_time", "start_type_description_service")


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in values.items():
        name = f"{prefix}{key}"
        flat |= flatten(value, f"{name}.") if isinstance(value, Mapping) else {name: value}
    return flat


def nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for name, value in flat.items():
        group, dot, member = name.partition(".")
        if not dot:
            nested[name] = value
        elif isinstance(nested.setdefault(group, {}), dict):
            nested[group][member] = value
        else:
            raise InputError(f"{group} is one value, and has no part named '{member}'.")
    return nested
