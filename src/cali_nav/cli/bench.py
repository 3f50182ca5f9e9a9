"""`cali bench`: our delay, beside the paper's pipeline and the bare model call, in one run."""

import json
import re
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

from cali_nav.cli import options
from cali_nav.configuration import load_configuration
from cali_nav.parallel import cores
from cali_nav.perception.settings import Provider
from cali_nav.reporting.tables import markdown_table
from cali_nav.tuning import keep_freed_memory


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seconds", type=options.whole_number(2, 60), default=10, help="of each drive"
    )
    parser.add_argument("--seed", type=options.seed, default=0, help="chooses the forest")
    parser.add_argument("--quick", action="store_true", help="only 640×480 at 30 Hz")
    options.add_model(parser, default=None)
    parser.add_argument("--provider", choices=get_args(Provider), help="default: cpu")
    options.add_params(parser)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")


def run(arguments: Namespace) -> None:
    from cali_nav.bench.baseline import time_baseline
    from cali_nav.bench.footage import footage_of
    from cali_nav.bench.live import time_live
    from cali_nav.bench.player import Feed
    from cali_nav.bench.results import Results
    from cali_nav.bench.spread import Spread
    from cali_nav.bench.stages import floor_calls, time_stages
    from cali_nav.perception.model import Model

    keep_freed_memory()
    configuration = load_configuration(arguments.params).with_shortcuts(
        model=arguments.model, provider=arguments.provider
    )
    settings, arcs = configuration.segmenter, configuration.local_planner.primitives
    provider = Model(settings.model_path, settings.threads, settings.provider).provider
    more_arcs = configuration.with_values("local_planner", {"primitives": 10 * (arcs - 1) + 1})
    footage = footage_of(arguments.seed, arguments.seconds)
    usual = [Feed(jpeg=False), Feed(jpeg=True)]
    others = [replace(feed, size=(1920, 1080)) for feed in usual]
    others += [replace(feed, rate=3 * feed.rate) for feed in usual]
    others.append(Feed(jpeg=False, tuned=False))
    runs, floor = [], []
    for feed in usual if arguments.quick else usual + others:
        print(f"Driving with {feed}", file=sys.stderr)
        # Spread over the run, because a machine's speed drifts.
        floor += floor_calls(footage)
        runs.append(time_live(footage, feed, configuration))
    results = Results(
        machine=f"{cores()} cores of {_processor()}",
        provider=provider,
        floor=Spread.of(floor),
        stages=time_stages(footage, configuration),
        with_more_primitives=time_stages(footage, more_arcs),
        baseline=time_baseline(footage, cores()),
        usual=runs[: len(usual)],
        others=runs[len(usual) :],
    )
    print(f"{results.machine}, {provider}", *map(markdown_table, results.tables()), sep="\n\n")
    if arguments.json:
        arguments.json.parent.mkdir(parents=True, exist_ok=True)
        arguments.json.write_text(json.dumps({"format": 1, **asdict(results)}, indent=2) + "\n")


def _processor() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return found[1] if found else "an unnamed processor"
