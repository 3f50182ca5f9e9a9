"""Joins the classes of public data sets into fewer."""

from typing import Literal, Self

from pydantic import Field, model_validator

from cali_nav.declarations import Declared, read_named, validate
from cali_nav.perception.model_file import ModelInfo

DEFAULT_GROUPING = "trail"
UNGROUPED = "none"


class Grouping(Declared):
    format: Literal[1] = 1
    groups: dict[str, tuple[str, ...]] = Field(default={})
    """The classes in each group. Without any, every class stays as it is."""

    @model_validator(mode="after")
    def _refuse_a_class_in_two_groups(self) -> Self:
        members = [name for names in self.groups.values() for name in set(names)]
        if twice := sorted({name for name in members if members.count(name) > 1}):
            raise ValueError(f"'{twice[0]}' is in two groups")
        return self

    def group_of(self, name: str) -> str | None:
        if not self.groups:
            return None if name == "void" else name
        return next((group for group, members in self.groups.items() if name in members), None)


def grouping_of(model: ModelInfo) -> Grouping:
    """The one that a model was trained with."""
    return validate(Grouping, model.origin.get("grouping") or load_grouping())


def load_grouping(name: str = DEFAULT_GROUPING) -> Grouping:
    """`name` is a shipped grouping's, a file's, or `none`."""
    return Grouping() if name == UNGROUPED else read_named(Grouping, "grouping", name)
