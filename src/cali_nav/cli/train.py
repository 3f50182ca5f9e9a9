"""`cali train`: from labelled images, and unlabelled ones of another place, to a model file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from cali_nav.cli import options
from cali_nav.datasets.grouping import load_grouping
from cali_nav.datasets.recognise import open_frames, open_labelled
from cali_nav.declarations import read_named
from cali_nav.errors import InputError
from cali_nav.learning.recipe import Method, Recipe
from cali_nav.perception.classes import in_usual_order
from cali_nav.tuning import keep_freed_memory, use_one_opencv_thread

DEFAULT_METHOD: Method = "icali-plus"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--method",
        choices=get_args(Method),
        help=f"default: {DEFAULT_METHOD}, or source-only without a target",
    )
    data = {"type": Path, "nargs": "+", "action": "extend", "metavar": "DATA"}
    parser.add_argument("--source", required=True, help="labelled sets", **data)  # type: ignore[arg-type]
    parser.add_argument("--target", default=[], help="folders, videos or bags", **data)  # type: ignore[arg-type]
    options.add_topic(parser)
    options.add_out_model(parser)
    parser.add_argument("--recipe", metavar="R", help="a name from params/recipes/, or a file")
    parser.add_argument("--steps", type=options.steps, help="default: the recipe's")
    parser.add_argument("--seed", type=options.seed)
    parser.add_argument(
        "--from-scratch", action="store_true", help="do not download the ImageNet weights"
    )
    parser.add_argument(
        "--checkpoint-every",
        type=options.whole_number(0, 86_400),
        default=60,
        metavar="SECONDS",
        help="default: %(default)s",
    )


def run(arguments: Namespace) -> None:
    method, recipe = _method(arguments), _recipe(arguments)
    grouping = load_grouping(recipe.grouping)
    sets = [open_labelled(path, grouping) for path in arguments.source]
    targets = [
        (path.resolve().name, open_frames(path, arguments.topic)) for path in arguments.target
    ]
    classes = in_usual_order(name for source in sets for name in source.classes)
    if not 2 <= len(classes) <= 255:
        raise InputError(f"A model needs 2 to 255 classes, but the data has {len(classes)}.")

    from cali_nav.learning.job import Job, run_job

    keep_freed_memory()
    use_one_opencv_thread()
    targets = [] if method == "source-only" else targets
    run_job(Job(method, recipe, classes, sets, targets, arguments.out, arguments.checkpoint_every))


def _method(arguments: Namespace) -> Method:
    method: Method = arguments.method or (DEFAULT_METHOD if arguments.target else "source-only")
    if method != "source-only" and not arguments.target:
        raise InputError(f"{method} needs --target: frames of the new place, without labels.")
    return method


def _recipe(arguments: Namespace) -> Recipe:
    recipe = read_named(Recipe, "recipe", arguments.recipe) if arguments.recipe else Recipe()
    pretrained = False if arguments.from_scratch else None
    return options.with_given(
        recipe, steps=arguments.steps, seed=arguments.seed, pretrained=pretrained
    )
