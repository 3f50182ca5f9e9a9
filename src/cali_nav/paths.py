"""Where the shipped parameters and model are, in a checkout or an installation."""

from pathlib import Path

SHARE = next(
    folder
    for parent in Path(__file__).resolve().parents
    for folder in (parent, parent / "share/cali_nav")
    if (folder / "params/cali_nav.yaml").is_file()
)
PARAMS = SHARE / "params"
DEFAULT_MODEL = SHARE / "models/trail.onnx"
