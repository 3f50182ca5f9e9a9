"""Parameter files, in ROS 2's format, checked against the nodes' declarations."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from cali_nav.declarations import D, Declared, read_yaml, unknown_name, validate, write_yaml
from cali_nav.errors import InputError
from cali_nav.paths import PARAMS
from cali_nav.perception.settings import CostSettings, SegmenterSettings
from cali_nav.planning.settings import GuardSettings, PlannerSettings
from cali_nav.samples.settings import RecorderSettings

DEFAULT_FILE = PARAMS / "cali_nav.yaml"
ROS_OWN = ("use_sim_time", "start_type_description_service")
"""Parameters that every node has. `ros2 param dump` lists them, but launching decides them."""
SHORTCUTS = {
    "model": ("segmenter", "model"),
    "provider": ("segmenter", "provider"),
    "samples": ("hard_sample_recorder", "store"),
}
"""Parameters that are also options of their own."""


class Configuration(Declared):
    """The settings of each node, under the node's name, in the order of the data flow."""

    segmenter: SegmenterSettings = SegmenterSettings()
    cost_image_builder: CostSettings = CostSettings()
    local_planner: PlannerSettings = PlannerSettings()
    hard_sample_recorder: RecorderSettings = RecorderSettings()
    command_guard: GuardSettings = GuardSettings()

    def with_values(self, node: str, values: Mapping[str, Any]) -> "Configuration":
        try:
            settings = with_values(getattr(self, node), values)
        except InputError as error:
            raise InputError(f"{node}: {error}") from None
        return self.model_copy(update={node: settings})

    def with_shortcuts(self, **values: object) -> "Configuration":
        """With those of `SHORTCUTS` that are given."""
        configuration = self
        for shortcut, value in values.items():
            if value:
                node, name = SHORTCUTS[shortcut]
                configuration = configuration.with_values(node, {name: str(value)})
        return configuration

    def with_file(self, path: Path) -> "Configuration":
        configuration, content = self, read_yaml(path)
        try:
            for node, values in _sections(content):
                configuration = configuration.with_values(node, values)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return configuration

    def as_in_paper(self) -> "Configuration":
        """The baseline's field and planner, with the best of the tunings that were tried."""
        field = self.with_values("cost_image_builder", {"sedf": "paper", "alpha": 0.25})
        planner = {"planner": "paper", "collision_weight": 4.0, "primitives": 101}
        return field.with_values("local_planner", planner)

    def save(self, path: Path | IO[str]) -> None:
        nodes = self.model_dump().items()
        write_yaml(path, {f"/**/{node}": {"ros__parameters": values} for node, values in nodes})


NODES = tuple(Configuration.model_fields)


def load_configuration(path: Path | None = None) -> Configuration:
    """The shipped parameters, and over them those in `path`."""
    shipped = Configuration().with_file(DEFAULT_FILE)
    return shipped.with_file(path) if path else shipped


def _sections(content: Any) -> list[tuple[str, Mapping[str, Any]]]:
    if not isinstance(content, Mapping | None):
        raise InputError("it must hold node names, each with ros__parameters under it.")
    sections: list[tuple[str, Mapping[str, Any]]] = []
    for name, section in (content or {}).items():
        if (node := str(name).rpartition("/")[2]) not in NODES:
            raise InputError(unknown_name("node", node, list(NODES)))
        if not isinstance(section, Mapping) or list(section) != ["ros__parameters"]:
            raise InputError(f"{name} must have the one key ros__parameters (two underscores).")
        if not isinstance(values := section["ros__parameters"] or {}, Mapping):
            raise InputError(f"{name}.ros__parameters must hold lines such as 'name: value'.")
        sections.append((node, {k: v for k, v in values.items() if k not in ROS_OWN}))
    return sections


def with_values(settings: D, values: Mapping[str, Any]) -> D:
    """A checked copy. `values` may have dotted names, as ROS parameters do."""
    return validate(type(settings), nest(flatten(settings.model_dump()) | flatten(values)))


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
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
