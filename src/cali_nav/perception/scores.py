"""How well predicted labels match true ones."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from cali_nav.geometry.arrays import Mask, Pixels
from cali_nav.perception.classes import IGNORE


@dataclass(frozen=True)
class Scores:
    """Shares from 0 to 1; None where the true labels have nothing to measure on."""

    frames: int
    iou: dict[str, float | None]
    miou: float | None
    drivable_iou: float | None
    blocking_called_free: float | None
    blocking_called_free_lower_half: float | None
    called_free: dict[str, float | None]
    """The same for each blocking class, over the whole picture."""
    shares: dict[str, float]
    """Each class's share of the labelled pixels."""
    flicker: float | None
    """The share of pixels that change between drivable and not, and back in the next frame."""


class Tally:
    """Counts pixels by true and predicted class, for each half of the picture."""

    def __init__(self, classes: tuple[str, ...], drivable: Mask, in_sequence: bool = False) -> None:
        self._classes, self._drivable = classes, drivable
        self._counts = np.zeros((2, len(classes), len(classes)), np.int64)
        self._frames = 0
        self._recent: deque[Mask] = deque(maxlen=3 if in_sequence else 0)
        self._flickers: list[float] = []

    def add(self, truth: Pixels, predicted: Pixels) -> None:
        count = len(self._classes)
        pairs = truth.astype(np.uint16) * count + predicted
        for counts, half in zip(self._counts, np.array_split(pairs, 2), strict=True):
            found = np.bincount(half.ravel(), minlength=(IGNORE + 1) * count)
            counts += found[: count * count].reshape(count, count)
        self._frames += 1
        if self._recent.maxlen:
            self._recent.append(self._drivable[predicted])
        if len(self._recent) == 3 and len({frame.shape for frame in self._recent}) == 1:
            before, during, after = self._recent
            self._flickers.append(float(((during != before) & (during != after)).mean()))

    def start_sequence(self) -> None:
        self._recent.clear()

    def scores(self) -> Scores:
        whole, free = self._counts.sum(axis=0), self._drivable
        each = np.eye(len(self._classes), dtype=bool)

        def iou(chosen: Mask) -> float | None:
            both, true = whole[chosen][:, chosen].sum(), whole[chosen].sum()
            return float(both / (true + whole[:, chosen].sum() - both)) if true else None

        def called_free(counts: Pixels, chosen: Mask = ~free) -> float | None:
            blocking = counts[chosen].sum()
            return float(counts[chosen][:, free].sum() / blocking) if blocking else None

        by_class = dict(zip(self._classes, map(iou, each), strict=True))
        present = [value for value in by_class.values() if value is not None]
        return Scores(
            frames=self._frames,
            iou=by_class,
            miou=math.fsum(present) / len(present) if present else None,
            drivable_iou=iou(free),
            blocking_called_free=called_free(whole),
            blocking_called_free_lower_half=called_free(self._counts[1]),
            called_free={
                name: called_free(whole, only)
                for name, only in zip(self._classes, each, strict=True)
                if not free[only].any()
            },
            shares=dict(
                zip(self._classes, (whole.sum(1) / max(whole.sum(), 1)).tolist(), strict=True)
            ),
            flicker=float(np.mean(self._flickers)) if self._flickers else None,
        )
