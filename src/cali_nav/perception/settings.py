"""Parameters of the segmenter and the cost image builder."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from cali_nav.declarations import Declared, number

DEFAULT_COSTS = {
    "trail": 0.0,
    "grass": 0.3,
    "vegetation": 1.0,
    "obstacle": 1.0,
    "water": 1.0,
    "sky": 1.0,
}
ClassCost = Annotated[float, number(..., 0, 1, "", "Cost of driving on this class; 1 blocks.")]


class SegmenterSettings(Declared):
    model: str = Field("", description="The model file; empty for the shipped one.")
    threads: int = number(2, 1, 64, "", "Threads that run the model.")


class CostSettings(Declared):
    alpha: float = number(
        0.15, 0, 1, "", "α: how far an edge's cost spreads, as a share of the largest distance."
    )
    near_row: float = number(
        0.55, 0, 1, "", "Edges above this share of the picture's height are too far to spread cost."
    )
    min_confidence: float = number(0.4, 0, 1, "", "Less certain pixels are unknown, never free.")
    class_costs: dict[str, ClassCost] = Field(
        DEFAULT_COSTS, description="Cost of each class by name. A class without one blocks."
    )
    sedf: Literal["mended", "paper"] = Field(
        "mended", description="`paper` is the baseline's field, and is for comparisons only."
    )

    @field_validator("class_costs")
    @classmethod
    def _keep_unmentioned_costs(cls, costs: dict[str, float]) -> dict[str, float]:
        return DEFAULT_COSTS | costs
