"""Where the camera is on the robot."""

from typing import Annotated

from pydantic import Field

from cali_nav.declarations import Declared, number

Share = Annotated[float, Field(ge=0, le=1)]
Polygon = Annotated[tuple[tuple[Share, Share], ...], Field(min_length=3, max_length=200)]


class CameraMount(Declared):
    ahead: float = number(..., -3, 3, "m", "How far ahead of the body's centre the lens is.")
    height: float = number(..., 0.03, 3, "m", "Height of the lens above the ground.")
    tilt: float = number(..., -0.3, 1.3, "rad", "How far below the horizon the camera looks.")
    field_of_view: float = number(..., 0.3, 2.6, "rad", "Horizontal view, for the simulator.")
    mask: tuple[Polygon, ...] = Field(
        default=(),
        max_length=20,
        description="Polygons round the robot's own body, of [x, y] from 0 to 1 across and down.",
    )
