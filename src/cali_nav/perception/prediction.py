"""What a model makes of a frame."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Pixels, Size

FINEST = 16
"""Pixels across one cell of the logits, beyond which an edge is placed no better."""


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
        if size[0] > FINEST * self.logits.shape[2]:
            halved = self.labels((size[0] // 2, -(-size[1] // 2)))
            return cv2.resize(halved, size, interpolation=cv2.INTER_NEAREST_EXACT)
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
