"""Runs many missions: kinematic ones spread over the cores, and those in Gazebo in turn."""

import multiprocessing
import signal
import statistics
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cali_nav.parallel import cores
from cali_nav.processes import end_with_parent
from cali_nav.progress import progress_bar
from cali_nav.sim.mission import Mission
from cali_nav.sim.results import Result
from cali_nav.sim.runner import run_mission
from cali_nav.tuning import keep_freed_memory


def run_all(missions: list[Mission], out: Path) -> Iterator[Result]:
    keep_freed_memory()
    run_one = partial(run_mission, out=out)
    if missions[0].engine == "gazebo" or len(missions) == 1:
        yield from map(run_one, missions)
        return
    workers = min(cores(), len(missions))
    with (
        multiprocessing.Pool(workers, _become_worker) as pool,
        progress_bar("Missions", len(missions)) as show,
    ):
        for done, result in enumerate(pool.imap(run_one, missions), start=1):
            show(done, "")
            yield result


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    end_with_parent(signal.SIGTERM)


def summary(results: list[Result]) -> str:
    counts = Counter(result.outcome for result in results)
    text = f"{len(results)} missions: {counts['reached']} reached, {counts['collided']} collided, "
    text += f"{counts['blocked']} blocked, {counts['timeout']} timed out."
    ratios = [r.distance / r.shortest for r in results if r.outcome == "reached" and r.shortest]
    if ratios:
        text += f" Those reached averaged {statistics.mean(ratios):.3f}× the shortest way."
    return text
