"""Typed, bounded and described values, and the YAML files that hold them."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError

from cali_nav.errors import InputError
from cali_nav.paths import PARAMS

MAX_YAML_BYTES = 1_000_000


class Declared(BaseModel):
    """An immutable record that refuses unknown keys and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_slips(cls, values: Any) -> Any:
        for key, value in values.items() if isinstance(values, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown_name("key", str(key), list(cls.model_fields)))
            if isinstance(value, bool) and cls.model_fields[key].annotation in (int, float):
                raise ValueError(f"{key} must be a number, not {str(value).lower()}")
        return values

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A checked copy with `changes` applied, all or none."""
        return validate(type(self), {**self.model_dump(), **changes})


D = TypeVar("D", bound=Declared)
M = TypeVar("M", bound=BaseModel)


def number(default: Any, low: float, high: float, unit: str, description: str) -> Any:
    """Declares a number. `default` is `...` where there is none."""
    return Field(
        default,
        ge=low,
        le=high,
        description=description,
        json_schema_extra={"unit": unit},
    )


def unknown_name(kind: str, name: str, known: list[str]) -> str:
    nearest = difflib.get_close_matches(name, known, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(known)}."
    return f"unknown {kind} '{name}'. {hint}"


def validate(kind: type[M], values: Any, source: str | Path = "") -> M:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        faults = "; ".join(_explain(kind, fault) for fault in error.errors()[:3])
        raise InputError(f"{source}: {faults}" if source else faults) from None


def _explain(kind: type[BaseModel], fault: Mapping[str, Any]) -> str:
    place = ".".join(map(str, fault["loc"]))
    if fault["type"] == "missing":
        return f"{place} is missing"
    if fault["type"] == "value_error":
        return f"{place}: {fault['ctx']['error']}" if place else str(fault["ctx"]["error"])
    found = f"{place or 'the content'} is {fault['input']!r:.60}"
    schema = kind.model_json_schema()["properties"].get(place, {})
    if "maximum" in schema and "minimum" in schema:
        limits = f"from {schema['minimum']:g} to {schema['maximum']:g} {schema.get('unit', '')}"
        whole = "whole " if schema["type"] == "integer" else ""
        return f"{found}, but must be a {whole}number {limits.strip()}"
    return f"{found}: {fault['msg'].lower()}"


def read_yaml(path: Path) -> Any:
    """Reads YAML 1.2, in which `1e-3` is a number and a repeated key is an error."""
    try:
        if path.stat().st_size > MAX_YAML_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_YAML_BYTES:,} bytes.")
        return YAML(typ="safe").load(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except YAMLError as error:
        unseen = {b"\t": "tabs", "\xa0".encode(): "no-break spaces"}
        hints = [
            f" It has {n}: use plain spaces." for c, n in unseen.items() if c in path.read_bytes()
        ]
        raise InputError(f"{path} is not valid YAML.{''.join(hints)} {error}") from None


def read_named(kind: type[D], noun: str, name: str) -> D:
    """Reads the shipped `params/<noun>s/<name>.yaml`, or else the user's file called `name`."""
    shipped = {path.stem: path for path in sorted((PARAMS / f"{noun}s").glob("*.yaml"))}
    path = shipped.get(name, Path(name).expanduser())
    if not path.suffix and not path.exists():
        raise InputError(unknown_name(noun, name, list(shipped)))
    return validate(kind, read_yaml(path), path)


def write_yaml(path: Path | IO[str], values: Any) -> None:
    writer = YAML(typ="safe")
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.dump(values, path)
