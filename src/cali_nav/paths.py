"""Where the shipped parameters and model are, and where we keep things for the user."""

import os
from pathlib import Path

SHARE = next(
    folder
    for parent in Path(__file__).resolve().parents
    for folder in (parent, parent / "share/cali_nav")
    if (folder / "params/cali_nav.yaml").is_file()
)
PARAMS = SHARE / "params"
DEFAULT_MODEL = SHARE / "models/trail.onnx"


def data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "cali_nav"


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cali_nav"
