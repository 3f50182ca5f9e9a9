"""`cali evaluate`: a model's scores on labelled images."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from cali_nav.cli import options
from cali_nav.datasets.grouping import grouping_of, load_grouping
from cali_nav.datasets.recognise import open_labelled
from cali_nav.datasets.scoring import score
from cali_nav.errors import InputError
from cali_nav.parallel import in_parallel
from cali_nav.perception.model import Model
from cali_nav.perception.scores import Scores
from cali_nav.perception.settings import SegmenterSettings
from cali_nav.tuning import keep_freed_memory


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA", help="scored as one set")
    options.add_model(parser)
    parser.add_argument(
        "--steadying",
        type=float,
        nargs="?",
        const=SegmenterSettings().steadying,
        metavar="LEAD",
        help="take each set as consecutive frames: steady them, and score flicker",
    )
    parser.add_argument(
        "--grouping", metavar="G", help="of a public set's classes (default: as in training)"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the scores here")


def run(arguments: Namespace) -> None:
    keep_freed_memory()
    model = Model(arguments.model, threads=1)
    grouping = load_grouping(arguments.grouping) if arguments.grouping else grouping_of(model.info)
    sets, known = [open_labelled(path, grouping) for path in arguments.data], model.info.classes
    if not any(name in known for source in sets for name in source.classes):
        raise InputError(
            f"The data has none of the model's classes ({', '.join(known)}). "
            "Check classes.txt, or give a --grouping."
        )
    SegmenterSettings().changed({"steadying": arguments.steadying or 0})
    scores = score(model.predict, known, sets, arguments.steadying, each=in_parallel)
    _print(scores)
    if arguments.json:
        arguments.json.parent.mkdir(parents=True, exist_ok=True)
        arguments.json.write_text(json.dumps({"format": 1, **asdict(scores)}, indent=2) + "\n")


def _print(scores: Scores) -> None:
    rows = {f"IoU of {name}": value for name, value in scores.iou.items()} | {
        "mIoU": scores.miou,
        "IoU of drivable ground": scores.drivable_iou,
        "Blocking pixels called free": scores.blocking_called_free,
        "  in the lower half": scores.blocking_called_free_lower_half,
    }
    rows |= {f"  of {name}": value for name, value in scores.called_free.items()}
    print(f"{'Frames':30}{scores.frames}")
    if scores.flicker is not None:
        rows["Flicker, in % of pixels"] = 100 * scores.flicker
    for title, value in rows.items():
        print(f"{title:30}{'absent' if value is None else f'{value:.3f}'}")
