"""`cali finetune`: a better model from a store's labels, or a refusal that says what got worse."""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cali_nav.cli import options
from cali_nav.datasets.grouping import grouping_of
from cali_nav.datasets.labelled import LabelledSet
from cali_nav.datasets.recognise import open_labelled
from cali_nav.declarations import read_named
from cali_nav.errors import InputError
from cali_nav.learning.comparison import Change, objections
from cali_nav.learning.recipe import Recipe
from cali_nav.samples.labelled import labelled_part, split
from cali_nav.samples.store import Store
from cali_nav.tuning import keep_freed_memory, use_one_opencv_thread

UNCHECKED = (
    "Not checked: any real place that the old model knew, because only fresh renders were "
    "replayed. To keep and check those, give their labelled frames with --replay."
)


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("store", type=Path, metavar="STORE")
    options.add_out_model(parser)
    options.add_model(parser)
    parser.add_argument(
        "--replay",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="DATA",
        help="labelled sets of the places not to forget (default: fresh renders)",
    )
    parser.add_argument("--recipe", default="finetune", metavar="R", help="a name or a file")
    parser.add_argument("--steps", type=options.steps, help="default: the recipe's")
    parser.add_argument("--seed", type=options.seed)


def run(arguments: Namespace) -> int:
    out, store = arguments.out, Store(arguments.store)
    if out.resolve() == arguments.model.resolve():
        raise InputError(f"{out} is the old model, which would be lost. Choose another --out.")
    if len(labelled := [sample for sample in store.samples() if sample.is_labelled]) < 2:
        raise InputError(
            f"{store.root} has {len(labelled)} labelled samples. It takes two to learn and to "
            "check, and dozens to do so well. Use `cali samples export`, then `import`."
        )
    recipe = read_named(Recipe, "recipe", arguments.recipe)
    recipe = options.with_given(recipe, steps=arguments.steps, seed=arguments.seed)

    from cali_nav.learning.improvement import Improvement, Place, old_place
    from cali_nav.reporting.finetune_report import write_report

    keep_freed_memory()
    use_one_opencv_thread()
    improvement, name = Improvement(arguments.model, recipe), store.root.resolve().name
    known = improvement.old.info
    learnt, held_out = split(labelled, known.classes, known.origin.get("samples", ()))
    new = Place("the new place", labelled_part(learnt, name), labelled_part(held_out, name))
    grouping, report = grouping_of(known), out.with_suffix(".report.html")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="cali_nav-") as folder:
        replay = [open_labelled(path, grouping) for path in arguments.replay]
        olds = [old_place(data) for data in replay or [_fresh_renders(Path(folder), recipe.seed)]]
        changes = improvement.learn(new, olds)
        faults, remarks = objections(changes[0], changes[1:]), [] if replay else [UNCHECKED]
        remarks += [text for change in changes for text in change.unchecked]
        if improvement.caution:
            remarks.append(
                f"Its drivable classes were turned down by {improvement.caution:g} logits, "
                "so that it calls no more of what blocks free than the old model."
            )
        places = list(zip(changes, (place.held_out for place in [new, *olds]), strict=True))
        models = improvement.old.predict, improvement.predict
        write_report(report, places, models, improvement.classes, faults, remarks)
    print(*map(_summary, changes), *remarks, f"Report: {report}", sep="\n")
    if faults:
        print("cali finetune: the new model is refused.", *faults, sep="\n", file=sys.stderr)
        return 1
    improvement.save(out, [sample.name for sample in learnt])
    print(f"Swap it in with: ros2 param set /segmenter model {out.resolve()}")
    return 0


def _fresh_renders(folder: Path, seed: int) -> LabelledSet:
    from cali_nav.sim.gazebo.rendering import Shoot, render

    render(Shoot(forests=10, views=36, seed=2**20 + seed), folder / "renders")
    return open_labelled(folder / "renders")


def _summary(change: Change) -> str:
    miou, free = (
        " → ".join("–" if value is None else f"{100 * value:.1f}" for value in pair)
        for pair in (
            (change.before.miou, change.after.miou),
            (change.before.blocking_called_free, change.after.blocking_called_free),
        )
    )
    return f"On {change.place}: mIoU {miou}; blocking pixels called free {free}%."
