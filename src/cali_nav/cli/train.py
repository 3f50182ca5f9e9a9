"""`cali train`: from labelled images to a model file."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

import numpy as np

from cali_nav.cli import options
from cali_nav.datasets.recognise import open_labelled
from cali_nav.errors import InputError
from cali_nav.perception.classes import CLASSES, colours_for
from cali_nav.perception.model_file import ModelInfo
from cali_nav.tuning import keep_freed_memory


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--method", choices=["source-only"], default="source-only")
    parser.add_argument(
        "--source",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        metavar="DATA",
        help="labelled sets, whose classes are matched by name",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="F.onnx")
    steps = options.whole_number(1, 10_000_000)
    parser.add_argument("--steps", type=steps, default=7000, help="default: %(default)s")
    parser.add_argument("--seed", type=options.seed, default=0)
    parser.add_argument(
        "--from-scratch", action="store_true", help="do not download the ImageNet weights"
    )


def run(arguments: Namespace) -> None:
    if arguments.out.suffix != ".onnx" or arguments.out.is_dir():
        raise InputError(f"--out must name a file that ends in .onnx, not {arguments.out}.")
    sets = [open_labelled(path) for path in arguments.source]
    names = dict.fromkeys(name for source in sets for name in source.classes)
    classes = tuple(name for name in dict.fromkeys([*CLASSES, *names]) if name in names)
    if len(classes) < 2:
        raise InputError(f"The data has only the class '{classes[0]}'. A model needs two or more.")
    arguments.out.parent.mkdir(parents=True, exist_ok=True)

    from cali_nav.learning import export, network, training
    from cali_nav.learning.batches import Batches

    keep_freed_memory()
    recipe = training.Recipe(arguments.steps, arguments.seed, not arguments.from_scratch)
    batches = Batches(sets, classes, longest_side=2 * training.INPUT_SIZE[0])
    trained = training.train(batches, recipe)
    origin = {
        "method": arguments.method,
        "backbone": network.BACKBONE,
        "sources": [{"name": source.name, "frames": len(source.samples)} for source in sets],
        "recipe": asdict(recipe),
    }
    info = ModelInfo(classes=classes, colours=colours_for(classes), origin=origin)
    examples, _ = batches.draw(np.random.default_rng(0), 1, training.INPUT_SIZE)
    export.export(trained, info, examples[0].numpy(), arguments.out)
    print(f"{arguments.out}: {', '.join(classes)}")
