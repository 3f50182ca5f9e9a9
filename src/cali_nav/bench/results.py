"""A whole run of the benchmark, and how it stands against the goals."""

from collections.abc import Iterator
from dataclasses import dataclass

from cali_nav.bench.live import Live
from cali_nav.bench.spread import Spread
from cali_nav.bench.stages import Stages

Row = tuple[str, ...]


@dataclass(frozen=True)
class Results:
    machine: str
    provider: str
    baseline: Spread
    floor: Spread
    stages: Stages
    with_more_primitives: Stages
    usual: list[Live]
    """The feeds that the goals are for."""
    others: list[Live]

    def tables(self) -> Iterator[list[Row]]:
        """The first row of each holds its titles."""
        yield [("Alone, in ms", "Median", "99%", "Mean"), *self._stage_rows()]
        titles = "Median", "99%", "Commands/s", "Moving", "CPU", "Memory", "RSS"
        yield [("Camera to cmd_vel, in ms", *titles), *map(_live_row, self.usual + self.others)]
        yield [("Goal", "Measured", ""), *self._goal_rows()]

    def _stage_rows(self) -> Iterator[Row]:
        ours, more = self.stages, self.with_more_primitives
        for title, spread in {
            "Baseline: the paper's pipeline": self.baseline,
            "Floor: the bare model call": self.floor,
            "Decoding a JPEG": ours.jpeg,
            "Segmenting": ours.segmenting,
            "Cost image": ours.cost_image,
            f"Planning, {ours.primitives} arcs": ours.planning,
            f"Planning, {more.primitives} arcs": more.planning,
            "Route, after the command": ours.thinking_ahead,
        }.items():
            yield title, *(f"{ms:.2f}" for ms in (spread.median, spread.p99, spread.mean))

    def _goal_rows(self) -> Iterator[Row]:
        def worst(title: str, values: list[float], limit: float, least: bool = False) -> Row:
            met = min(values) >= limit if least else max(values) <= limit
            goal = f"{title}, {'at least' if least else 'at most'} {limit:.3g}"
            return goal, ", ".join(f"{v:.3g}" for v in values), "met" if met else "missed"

        runs, floor, ours = self.usual, self.floor.median, self.stages
        delays, more = [run.delay.median for run in runs], self.with_more_primitives
        yield worst("Commands a second", [run.commands_per_second for run in runs], 29, least=True)
        yield worst("Baseline ÷ delay", [self.baseline.median / d for d in delays], 50, least=True)
        yield worst("Delay ÷ floor", [delay / floor for delay in delays], 2)
        yield worst("99% ÷ median", [run.delay.p99 / run.delay.median for run in runs], 2)
        yield worst(
            "Cost image and planning ÷ floor", [ours.cost_and_planning.median / floor], 1 / 3
        )
        yield worst("Planning with 10× the arcs", [more.planning.median / ours.planning.median], 10)
        if self.others:
            growth = max(run.last_delay.median / run.first_delay.median for run in self.others)
            yield worst("Delay under overload, last ÷ first quarter", [growth], 1.5)
        yield worst("Memory in MB", [run.memory_mb for run in runs], 700)
        yield worst("Nodes that load torch", [max(run.nodes_with_torch for run in runs)], 0)
        yield worst("% of a core without frames", [100 * run.idle_cpu for run in runs], 5)
        yield worst("Seconds until active", [run.seconds_to_active for run in runs], 5)


def _live_row(run: Live) -> Row:
    return (
        run.title,
        *(f"{ms:.1f}" for ms in (run.delay.median, run.delay.p99)),
        f"{run.commands_per_second:.1f}",
        f"{run.moving_share:.0%}",
        f"{run.cpu:.0%}",
        f"{run.memory_mb:.0f} MB",
        f"{run.rss_mb:.0f} MB",
    )
