"""Progress lines, on standard error."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

T = TypeVar("T")
LONGEST = 1e8
"""A job that stands still gives an estimate (s) too long to mean anything, or to print."""
LOG_PERIOD = 15.0
"""Seconds between lines where the output is a file, in which a line cannot be redrawn."""


@contextmanager
def progress_bar(title: str, total: float | None) -> Iterator[Callable[[float, str], None]]:
    """Gives a function that shows how much is done, with a remark."""
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[remark]}", markup=False),
    )
    with Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(title, total=total, remark="")
        logged = time.monotonic()

        def show(done: float, remark: str) -> None:
            nonlocal logged
            bar.update(task, completed=done, remark=remark)
            if not console.is_terminal and time.monotonic() > logged + LOG_PERIOD:
                logged = time.monotonic()
                left = bar.tasks[0].time_remaining
                share = f"{done / total:.0%}" if total else ""
                rest = f"({timedelta(seconds=round(left))} left)" if left and left < LONGEST else ""
                console.out(*filter(None, (title, share, rest, remark)), highlight=False)

        yield show


def counting(items: Iterable[T], title: str) -> Iterator[T]:
    """For items whose number is not known beforehand."""
    with progress_bar(title, None) as show:
        for done, item in enumerate(items):
            show(done, f"{done} frames")
            yield item


def track(items: Sequence[T], title: str) -> Iterator[T]:
    with progress_bar(title, len(items)) as show:
        for done, item in enumerate(items):
            show(done, "")
            yield item
