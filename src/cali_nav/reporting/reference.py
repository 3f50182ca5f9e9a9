"""Writes docs/reference.md from the declarations, when run as a module."""

from collections.abc import Iterable, Iterator
from typing import Any

from cali_nav.bringup import Bringup
from cali_nav.configuration import NODES, Configuration
from cali_nav.declarations import Declared
from cali_nav.learning.recipe import Recipe
from cali_nav.nodes import topics
from cali_nav.paths import SHARE
from cali_nav.reporting.tables import markdown_table
from cali_nav.robot import Robot

PAGE = SHARE / "docs/reference.md"


def reference_page() -> str:
    every_topic = [value for value in vars(topics).values() if isinstance(value, topics.Topic)]
    parts = [
        "# Reference",
        "Generated from the declarations by `./run python -m cali_nav.reporting.reference`.",
        "## Launch arguments",
        "For `ros2 launch cali_nav bringup.launch.py` and `cali up`, as `name:=value`.",
        _declared(Bringup),
        "## Topics",
        "Names are relative to the namespace. A robot profile may remap them. Every image keeps "
        "its camera frame's header.",
        _table(
            ("Topic", "Type", "Content"),
            ((f"`{t.name}`", t.type.__name__, t.about) for t in every_topic),
        ),
        "## Services",
        _table(
            ("Service", "Type", "Effect"),
            [
                (f"`{topics.ARM}`", "SetBool", "Arms or disarms."),
                (f"`{topics.CANCEL}`", "Trigger", "Drops the mission."),
                (f"`{topics.FOLLOW_TRAIL}`", "Trigger", "Follows the trail in view to its end."),
                (f"`{topics.SAVE_SAMPLE}`", "Trigger", "Saves the latest frame for labelling."),
            ],
        ),
        "## Parameters",
        "`ros2 param set /NODE NAME VALUE` takes effect on the next frame. A file for `params:=` "
        "or `--params` is laid out like `params/cali_nav.yaml`, or as `ros2 param dump` writes it.",
    ]
    for node in NODES:
        parts += [f"### {node}", _declared(type(getattr(Configuration(), node)))]
    parts += [
        "## Robot profile",
        "A file for `robot:=` or `--robot`, like those in `params/robots/`.",
        _declared(Robot),
        "## Training recipe",
        "A file for `cali train --recipe`, like those in `params/recipes/`.",
        _declared(Recipe),
    ]
    return "\n\n".join(parts) + "\n"


def _declared(kind: type[Declared]) -> str:
    return _table(("Name", "Default", "Range", "Meaning"), _rows(kind, ""))


def _rows(kind: type[Declared], prefix: str) -> Iterator[tuple[str, ...]]:
    schemas = kind.model_json_schema()["properties"]
    for name, field in kind.model_fields.items():
        schema: dict[str, Any] = schemas[name]
        if isinstance(field.annotation, type) and issubclass(field.annotation, Declared):
            yield from _rows(field.annotation, f"{name}.")
            continue
        default = schema.get("default")
        if isinstance(default, dict):
            default = ", ".join(f"{key} {value:g}" for key, value in default.items())
        limits = ", ".join(schema.get("enum", []))
        if "maximum" in schema:
            limits = f"{schema['minimum']:g} to {schema['maximum']:g} {schema['unit']}".strip()
        shown = "" if default is None else str(default).lower()
        yield f"`{prefix}{name}`", shown, limits, field.description or "The format's version."


def _table(titles: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return markdown_table([titles, *rows], aligned=False)


if __name__ == "__main__":
    PAGE.write_text(reference_page(), encoding="utf-8")
