"""Durations, summed up."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Spread:
    """In milliseconds."""

    median: float
    p99: float
    mean: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "Spread":
        median, p99 = 1000 * np.percentile(seconds, [50, 99])
        return cls(float(median), float(p99), 1000 * float(np.mean(seconds)))


class Stopwatch:
    def __init__(self) -> None:
        self.laps: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.laps[stage].append(time.perf_counter() - began)

    def spread(self, *stages: str) -> Spread:
        """Of each frame's sum over `stages`."""
        return Spread.of(np.sum([self.laps[stage] for stage in stages], axis=0))
