"""One sample's folder: its picture, its prediction, its record, and perhaps its labels."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from cali_nav.datasets.pictures import note_of
from cali_nav.declarations import Declared, validate
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.classes import colours_for

IMAGE, PREDICTION, RECORD, LABELS = "image.jpg", "prediction.png", "sample.json", "labels.png"
EXPORTED = "exported"

Reason = Literal["hard", "picked", "takeover", "emergency stop", "request"]


class Record(Declared):
    format: Literal[1] = 1
    reason: Reason
    score: float
    recording: str
    """The drive, file or folder that the frame is from."""
    stamp: float
    """Seconds in that recording's clock; for still pictures, their place in the folder."""
    pose: tuple[float, float, float] | None = None
    """x, y and yaw in the odometry frame."""
    model: str
    """The hash of the model that made the prediction."""


@dataclass(frozen=True)
class Sample:
    folder: Path
    record: Record

    @classmethod
    def read(cls, folder: Path) -> "Sample":
        try:
            content = json.loads((folder / RECORD).read_bytes())
        except ValueError as error:
            raise InputError(f"{folder / RECORD} is not valid JSON: {error}.") from None
        return cls(folder, validate(Record, content, folder / RECORD))

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_labelled(self) -> bool:
        return (self.folder / LABELS).exists()

    @property
    def is_exported(self) -> bool:
        return (self.folder / EXPORTED).exists()

    @property
    def state(self) -> str:
        return "labelled" if self.is_labelled else "exported" if self.is_exported else "new"

    @property
    def best_labels(self) -> Path:
        return self.folder / (LABELS if self.is_labelled else PREDICTION)


def files_of(
    record: Record, rgb: Pixels, prediction: Pixels, classes: tuple[str, ...]
) -> dict[str, bytes]:
    picture = io.BytesIO()
    Image.fromarray(rgb).save(picture, "JPEG", quality=95, subsampling=0)
    return {
        IMAGE: picture.getvalue(),
        PREDICTION: encode_ids(prediction, classes),
        RECORD: record.model_dump_json(indent=2).encode(),
    }


def encode_ids(ids: Pixels, classes: tuple[str, ...]) -> bytes:
    """A palette PNG that names its own classes, so that one rename replaces both."""
    picture = Image.fromarray(ids)
    palette = [value for colour in colours_for(classes) for value in colour]
    picture.putpalette(palette + [0] * (768 - len(palette)))
    notes = PngInfo()
    notes.add_text("classes", json.dumps(classes))
    file = io.BytesIO()
    picture.save(file, "PNG", pnginfo=notes)
    return file.getvalue()


def classes_in(path: Path) -> tuple[str, ...]:
    if (note := note_of(path, "classes")) is None:
        raise InputError(f"{path} has lost its list of classes. Use `cali samples import`.")
    return tuple(json.loads(note))
