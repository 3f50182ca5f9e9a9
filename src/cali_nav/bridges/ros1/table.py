"""The table of bridged topics, in the format of ros1_bridge's parameter_bridge."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from cali_nav.declarations import Declared, read_yaml, validate
from cali_nav.paths import PARAMS

DEFAULT_TABLE = PARAMS / "ros1_bridge.yaml"
BRIDGE_NODE = "cali_bridge"
WATCHDOG_NOTES = {
    "absent": ", without the watchdog",
    "passing": ", with the watchdog",
    "dropping": ", but the watchdog drops commands as too old",
}
_OUTPUTS = ("cmd_vel", "labels", "confidence", "entropy", "cost_image", "local_plan", "ground_map")


class Quality(Declared):
    """Of the ROS 2 side."""

    history: Literal["keep_last"] = "keep_last"
    depth: int | None = Field(default=None, ge=1, le=1000)
    reliability: Literal["reliable", "best_effort"] = "reliable"
    durability: Literal["volatile", "transient_local"] = "volatile"


class Entry(Declared):
    topic: str = Field(pattern=r"^/?[A-Za-z]\w*(/[A-Za-z]\w*)*$")
    type: str = Field(pattern=r"^\w+/msg/\w+$")
    queue_size: int = Field(default=100, ge=1, le=1000)
    direction: Literal["1to2", "2to1"] | None = None
    qos: Quality = Quality()

    @property
    def name(self) -> str:
        return "/" + self.topic.lstrip("/")

    @property
    def to_ros1(self) -> bool:
        """Each topic crosses one way only, so nothing can echo."""
        if self.direction:
            return self.direction == "2to1"
        return self.topic.rpartition("/")[2] in _OUTPUTS

    @property
    def backlog(self) -> int:
        """Only the newest picture or command is worth passing on, whatever the table says."""
        return 1 if "Image" in self.type or "/Twist" in self.type else self.queue_size


class Table(Declared):
    topics: tuple[Entry, ...] = Field(min_length=1, max_length=250)
    services_1_to_2: Any = None
    services_2_to_1: Any = None

    @model_validator(mode="after")
    def _refuse_what_cannot_be_served(self) -> Self:
        names = [entry.name for entry in self.topics]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"{twice} is listed twice, and would echo")
        if self.services_1_to_2 or self.services_2_to_1:
            raise ValueError("services are not bridged: remove them")
        return self


def load_table(path: Path) -> Table:
    return validate(Table, read_yaml(path), path)
