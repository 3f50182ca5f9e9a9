"""Parameters of the segmenter and the cost image builder."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from cali_nav.declarations import Declared, number
from cali_nav.paths import DEFAULT_MODEL

DEFAULT_COSTS = {
    "trail": 0.0,
    "grass": 0.3,
    "vegetation": 1.0,
    "obstacle": 1.0,
    "water": 1.0,
    "sky": 1.0,
}
Provider = Literal["cpu", "cuda", "tensorrt"]
ClassCost = Annotated[float, number(..., 0, 1, "", "Cost of driving on this class; 1 blocks.")]


class SegmenterSettings(Declared):
    model: str = Field(default="", description="The model file; empty for the shipped one.")
    steadying: float = number(
        2.0, 0, 10, "", "Lead in logits that a pixel's last classes keep; 0 for none."
    )
    provider: Provider = Field(
        default="cpu", description="What runs the model. It never falls back."
    )
    threads: int = number(2, 1, 64, "", "Threads that run the model.")

    @property
    def model_path(self) -> Path:
        return Path(self.model).expanduser() if self.model else DEFAULT_MODEL


class CostSettings(Declared):
    alpha: float = number(
        0.15, 0, 1, "", "α: how far an edge's cost spreads, as a share of the largest distance."
    )
    near_row: float = number(
        0.55, 0, 1, "", "Edges above this share of the picture's height are too far to spread cost."
    )
    speck: float = number(
        0.0008,
        0,
        0.01,
        "",
        "Blocked islands below this share of the picture are noise, not obstacles.",
    )
    min_confidence: float = number(0.4, 0, 1, "", "Less certain pixels are unknown, never free.")
    class_costs: dict[str, ClassCost] = Field(
        default=DEFAULT_COSTS, description="Cost of each class by name. A class without one blocks."
    )
    sedf: Literal["mended", "paper"] = Field(
        default="mended",
        description="`paper` is the baseline's field, and is for comparisons only.",
    )

    @field_validator("class_costs")
    @classmethod
    def _keep_unmentioned_costs(cls, costs: dict[str, float]) -> dict[str, float]:
        return DEFAULT_COSTS | costs
