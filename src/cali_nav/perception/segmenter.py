"""Labels camera frames with an ONNX model."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.perception.model_file import INPUT, OUTPUT, read_info
from cali_nav.perception.providers import open_session, require
from cali_nav.perception.settings import Provider

Size = tuple[int, int]
"""Width and height."""


@dataclass(frozen=True)
class Prediction:
    logits: Floats
    """(classes, height, width), coarser than the frame."""

    @cached_property
    def probabilities(self) -> Floats:
        odds = np.exp(self.logits - self.logits.max(axis=0))
        return odds / odds.sum(axis=0)

    def labels(self, size: Size) -> Pixels:
        """Class ids. Logits are enlarged first, which places edges between their coarse cells."""
        best = cv2.resize(self.logits[0], size)
        labels = np.zeros(best.shape, np.uint8)
        # Several times faster than argmax, which strides across the planes.
        for label, plane in enumerate(self.logits[1:], start=1):
            scores = cv2.resize(plane, size)
            np.maximum(labels, (scores > best).view(np.uint8) * np.uint8(label), out=labels)
            np.maximum(best, scores, out=best)
        return labels

    def confidence(self, size: Size) -> Pixels:
        """The likeliest class's probability, from 0 to 255."""
        return _as_picture(self.probabilities.max(axis=0), size)

    def entropy(self, size: Size) -> Pixels:
        """From 0 (certain) to 255 (all classes alike)."""
        nats = -(self.probabilities * np.log(self.probabilities + 1e-12)).sum(axis=0)
        return _as_picture(nats / np.log(len(self.logits)), size)


def _as_picture(shares: Floats, size: Size) -> Pixels:
    return cv2.resize(cv2.convertScaleAbs(shares, alpha=255), size)


class Model:
    """A model file, checked and warmed up."""

    def __init__(self, path: Path, threads: int = 2, provider: Provider = "cpu") -> None:
        require(provider)
        try:
            content = path.read_bytes()
            self.digest = hashlib.sha256(content).hexdigest()[:16]
            self._session = open_session(content, self.digest, provider, threads)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"The model {path} cannot be read: {error.strerror}.") from None
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise InputError(f"{path} is not an ONNX model: {error}") from None
        self.provider = self._session.get_providers()[0]
        self.info = read_info(self._session.get_modelmeta().custom_metadata_map, path)
        _, height, width, _ = self._session.get_inputs()[0].shape
        self.input_size: Size = width, height
        given = len(self.predict(np.zeros((height, width, 3), np.uint8)).logits)
        if given != len(self.info.classes):
            raise InputError(f"{path} names {len(self.info.classes)} classes but scores {given}.")

    def predict(self, rgb: Pixels) -> Prediction:
        (logits,) = self._session.run([OUTPUT], {INPUT: shrink(rgb, self.input_size)[None]})
        return Prediction(logits[0])

    def label_size(self, rgb: Pixels) -> Size:
        """As fine as the model's input, in the frame's own proportions."""
        width = self.input_size[0]
        return width, max(1, round(width * rgb.shape[0] / rgb.shape[1]))


def shrink(picture: Pixels, size: Size) -> Pixels:
    """Resizes without aliasing. Halving is fast, where averaging by any other ratio is not."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return picture if picture.shape[1::-1] == size else cv2.resize(picture, size)
