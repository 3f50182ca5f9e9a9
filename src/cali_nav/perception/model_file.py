"""What a model file says about itself."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from cali_nav.declarations import Declared, validate
from cali_nav.errors import InputError
from cali_nav.perception.classes import Colour

METADATA_KEY = "cali_nav"
INPUT, OUTPUT = "image", "logits"


class ModelInfo(Declared):
    format: Literal[1] = 1
    classes: tuple[str, ...] = Field(min_length=2, max_length=255)
    colours: tuple[Colour, ...]
    origin: dict[str, Any] = Field(description="How the model was made: network, data, method.")


def read_info(metadata: Mapping[str, str], path: Path) -> ModelInfo:
    try:
        return validate(ModelInfo, json.loads(metadata[METADATA_KEY]), path)
    except (KeyError, json.JSONDecodeError):
        raise InputError(
            f"{path} is an ONNX file, but has no cali_nav class table. Make one with `cali train`."
        ) from None
