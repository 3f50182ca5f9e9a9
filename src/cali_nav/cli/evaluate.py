"""`cali evaluate`: a model's scores on labelled images."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from cali_nav.cli import options
from cali_nav.datasets.recognise import open_labelled
from cali_nav.declarations import unknown_name
from cali_nav.errors import InputError
from cali_nav.perception.cost_image import BLOCKED, cost_table
from cali_nav.perception.scores import Scores, Tally
from cali_nav.perception.segmenter import Model
from cali_nav.perception.settings import CostSettings, SegmenterSettings
from cali_nav.perception.steadying import Steadier
from cali_nav.progress import track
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
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the scores here")


def run(arguments: Namespace) -> None:
    keep_freed_memory()
    sets, model = [open_labelled(path) for path in arguments.data], Model(arguments.model)
    known = model.info.classes
    if not any(name in known for source in sets for name in source.classes):
        raise InputError(
            f"For this model, {unknown_name('class', sets[0].classes[0], list(known))}"
        )
    # A class that the model lacks still counts: it scores 0, and it blocks.
    classes = tuple(dict.fromkeys([*known, *(name for source in sets for name in source.classes)]))
    drivable = cost_table(classes, CostSettings())[: len(classes)] < BLOCKED
    tally = Tally(classes, drivable, in_sequence=arguments.steadying is not None)
    lead = SegmenterSettings().changed({"steadying": arguments.steadying or 0}).steadying
    for source in sets:
        steadier = Steadier()
        tally.start_sequence()
        for sample in track(source.samples, source.name):
            image, truth = source.load(sample, classes)
            prediction = steadier.steady(model.predict(image), lead)
            tally.add(truth, prediction.labels((truth.shape[1], truth.shape[0])))
    scores = tally.scores()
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
    print(f"{'Frames':30}{scores.frames}")
    if scores.flicker is not None:
        rows["Flicker, in % of pixels"] = 100 * scores.flicker
    for title, value in rows.items():
        print(f"{title:30}{'absent' if value is None else f'{value:.3f}'}")
