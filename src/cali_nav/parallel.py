"""Frames that do not depend on one another, spread over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
MAX_WORKERS = 8


def cores() -> int:
    return len(os.sched_getaffinity(0))


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """As `map`. Unlike an executor's own, it reads only a few items ahead.

    Threads will do, because decoders, OpenCV and ONNX Runtime release the GIL.
    """
    workers = min(cores(), MAX_WORKERS)
    started: deque[Future[R]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > 2 * workers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
