"""Every choice that a training run makes, as a file that can be shared."""

from typing import Annotated, Literal

from pydantic import Field

from cali_nav.datasets.grouping import DEFAULT_GROUPING
from cali_nav.declarations import Declared, number

Method = Literal["source-only", "da", "ca", "cali", "icali", "output-space", "icali-plus"]
Side = Annotated[int, Field(ge=32, le=2048)]
Width = Annotated[int, Field(ge=1, le=2048)]


def _rate(default: float, step: str) -> float:
    return number(default, 0, 100, "", f"{step} rate, as a multiple of the supervised step's.")


class Architecture(Declared):
    head: Literal["fast", "deeplab-v2", "deeplab-v3+"] = Field(
        default="fast", description="What is built on the backbone."
    )
    backbone: str = Field(
        default="mobilenetv3_large_100.ra_in1k", description="A convolutional timm model."
    )
    input_size: tuple[Side, Side] = Field(
        default=(320, 240), description="Width and height to which the model stretches a frame."
    )


class Recipe(Declared):
    format: Literal[1] = 1
    network: Architecture = Architecture()
    pretrained: bool = Field(
        default=True, description="Start from the backbone's ImageNet weights."
    )
    grouping: str = Field(default=DEFAULT_GROUPING, description="Joins public sets' classes.")

    steps: int = number(3000, 1, 10_000_000, "", "M: iterations.")
    seed: int = number(0, 0, 2**31 - 1, "", "Chooses the starting weights and every batch.")
    batch_size: int = number(8, 1, 1024, "", "Frames from each domain, for each process.")
    crop_size: tuple[Side, Side] = Field(
        default=(256, 176),
        description="Training views. An average one shows 4/5 of a frame's width.",
    )
    recolour: bool = Field(default=True, description="Vary colour and exposure, and paste views.")
    frozen_norm: bool = Field(default=True, description="Keep ImageNet's batch statistics.")
    mixed_precision: bool | None = Field(
        default=None, description="Left out: on a GPU, and on a CPU with bfloat16."
    )

    loss: Literal["cross-entropy", "focal-rmi"] = Field(
        default="cross-entropy", description="The loss on labelled pixels."
    )
    caution: float = number(0.0, 0, 10, "", "Taken off the drivable classes' logits at the end.")
    optimiser: Literal["adamw", "sgd"] = Field(
        default="adamw", description="AdamW with a cosine decay, or the paper's SGD with poly."
    )
    backbone_rate: float = number(1.5e-4, 0, 1, "", "Learning rate of the backbone.")
    head_rate: float = number(3e-3, 0, 1, "", "Learning rate of everything after it.")
    weight_decay: float = number(0.02, 0, 1, "", "Applied in the supervised step.")

    warm_up: float = number(0.33, 0, 1, "", "Share of the steps before adaptation starts.")
    interval: int = number(10, 1, 1_000_000, "", "I: iterations before the games change over.")
    domain_rate: float = _rate(0.2, "The domain game's")
    class_rate: float = _rate(0.2, "The class game's")
    separation_rate: float = _rate(0.02, "The weight regulariser's")
    mixing_rate: float = _rate(1.0, "The mixed step's")
    weak_share: float = number(0.5, 0, 1, "", "Share of the classes that count as weak.")
    discriminator: tuple[Width, ...] = Field(
        default=(32, 64), max_length=6, description="Widths of the discriminator's layers."
    )
    discriminator_rate: float = number(4e-4, 0, 1, "", "The discriminator's learning rate.")

    @property
    def kept_side(self) -> int:
        """Frames are kept at up to this size, which leaves detail for close-ups."""
        return 2 * max(*self.network.input_size, *self.crop_size)
