"""Which frames to keep: of a whole set at once, or one by one as a robot drives."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from cali_nav.geometry.arrays import Floats, Mask
from cali_nav.samples.scoring import Impression, scores_of
from cali_nav.samples.settings import Score

BLURRED = 0.5
"""Of the usual sharpness."""
DUPLICATE = 0.12
"""The distance between two frames' looks below which the second adds nothing."""
LIKENESS = 0.6
"""The distance at which labels of one frame teach about a third as much on another."""
WITNESSES = 1000
"""A frame's worth is judged on at most this many others."""
MEMORY = 300
SETTLING = 10


class Lessons:
    """A frame is worth the doubt that its labels would lift, on itself and on frames like it.

    So the tenth frame of one confusing place is worth less than the first of another.
    """

    def __init__(self, scores: Floats) -> None:
        """`scores` are the witnesses'. A likeness is that of a frame to each of them."""
        self._scores = scores.astype(np.float32)
        self._taught = np.zeros_like(self._scores)

    def worth(self, likeness: Floats) -> Floats:
        return np.maximum(likeness - self._taught, 0) @ self._scores

    def learn(self, likeness: Floats) -> None:
        self._taught = np.maximum(self._taught, likeness)


def choose(impressions: list[Impression], count: int, score: Score) -> dict[int, float]:
    """The best `count` frames' scores by index, best first; fewer if the rest are duplicates."""
    scores = scores_of(impressions, score)
    if score == "entropy":
        chosen = np.argsort(-scores, kind="stable")[:count].tolist()
    else:
        chosen = _most_instructive(impressions, scores, count)
    return {index: float(scores[index]) for index in chosen}


def _most_instructive(impressions: list[Impression], scores: Floats, count: int) -> list[int]:
    stride = math.ceil(len(impressions) / WITNESSES)
    lessons = Lessons(scores[::stride])
    looks = _looks_of(impressions)
    likeness = _likeness(looks, _looks_of(impressions[::stride]))
    chosen: list[int] = []
    worth = np.where(_sharp(impressions), lessons.worth(likeness) + 1e-6 * scores, -np.inf)
    while len(chosen) < count and worth.max() > -np.inf:
        # Worth only falls, so only the leader's needs working out afresh.
        best = int(worth.argmax())
        worth[best] = lessons.worth(likeness[best]) + 1e-6 * scores[best]
        if worth[best] >= worth.max():
            chosen.append(best)
            lessons.learn(likeness[best])
            worth[_distances(looks, looks[[best]])[:, 0] < DUPLICATE] = -np.inf
    return chosen


class Chooser:
    """The same choice online: a frame is kept if it is worth more than most recent ones were."""

    def __init__(self) -> None:
        self._recent: deque[Impression] = deque(maxlen=MEMORY)
        self._kept: deque[Impression] = deque(maxlen=MEMORY)
        self._worths: deque[float] = deque(maxlen=MEMORY)
        self.last_score = 0.0

    def wants(self, frame: Impression, share: float, score: Score) -> bool:
        recent = [*self._recent, frame]
        worth = self.last_score = float(scores_of(recent, score)[-1])
        if score == "default":
            # A robot that stands still must not fill the memory with one view.
            if is_duplicate(frame, list(self._recent)[-1:]) or is_duplicate(frame, self._kept):
                return False
            if self._kept:
                worth *= 1 - float(_likeness(_looks_of(self._kept), frame.looks[None]).max())
        self._recent.append(frame)
        if score == "default" and not _sharp(recent)[-1]:
            return False
        self._worths.append(worth)
        settled = len(self._worths) >= SETTLING * (1 - share)
        wanted = share > 0 and settled and worth >= np.quantile(self._worths, 1 - share)
        if wanted:
            self._kept.append(frame)
        return bool(wanted)


def is_duplicate(frame: Impression, others: Sequence[Impression]) -> bool:
    looks = _looks_of(others).reshape(-1, len(frame.looks))
    return bool((_distances(looks, frame.looks[None]) < DUPLICATE).any())


def _sharp(impressions: Sequence[Impression]) -> Mask:
    sharpness = np.array([each.sharpness for each in impressions])
    return (sharpness >= BLURRED * np.median(sharpness)) & (sharpness > 0)


def _looks_of(impressions: Sequence[Impression]) -> Floats:
    return np.array([each.looks for each in impressions])


def _likeness(some: Floats, others: Floats) -> Floats:
    """Of each of some looks to each of the others, from 0 to 1."""
    return np.exp(-_distances(some, others) / LIKENESS)


def _distances(some: Floats, others: Floats) -> Floats:
    squares = (some**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * some @ others.T
    return np.sqrt(np.maximum(squares, 0))
