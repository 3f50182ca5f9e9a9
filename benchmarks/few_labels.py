"""Fine-tunes on a few of YCOR's labels, chosen in each way, and prints the table.

The data set's labels stand in for a person's. Results that exist are not made again.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from shifts import Shift, miou, open_shift, record, records, spread

from cali_nav.datasets.recognise import open_labelled
from cali_nav.datasets.scoring import score
from cali_nav.declarations import read_named
from cali_nav.learning.comparison import objections
from cali_nav.learning.improvement import Improvement, Place, old_place
from cali_nav.learning.recipe import Recipe
from cali_nav.perception.model import Model
from cali_nav.samples import labelled
from cali_nav.samples.picking import best_of, impressions_of
from cali_nav.samples.sample import Record, Sample
from cali_nav.samples.scoring import Impression
from cali_nav.tuning import keep_freed_memory, use_one_opencv_thread

ROWS = [
    *(
        (choice, share, "focal-rmi")
        for share in (5, 20)
        for choice in ("ours", "entropy", "random", "easiest")
    ),
    *(("ours", share, "cross-entropy") for share in (5, 20)),
    ("all", 100, "focal-rmi"),
]


def chosen(impressions: dict[int, Impression], choice: str, share: float, seed: int) -> list[int]:
    count = round(share * len(impressions))
    if choice in ("random", "all"):
        return np.random.default_rng(seed).permutation(list(impressions))[:count].tolist()
    if choice == "easiest":
        return sorted(impressions, key=lambda place: impressions[place].entropy)[:count]
    return list(best_of(impressions, share, "default" if choice == "ours" else "entropy"))


def new_place(shift: Shift, places: list[int]) -> Place:
    """Split as `cali finetune` splits a store that was picked from the target."""
    records = (
        Record(reason="picked", score=0, recording="", stamp=at, model="") for at in sorted(places)
    )
    parts = labelled.split_by_stretches([Sample(Path(), each) for each in records])
    frames = (tuple(shift.target.samples[int(s.record.stamp)] for s in part) for part in parts)
    return Place("the new place", *(replace(shift.target, samples=part) for part in frames))


def run(shift: Shift, model: Path, source_test: Path, recipe: Recipe, prefix: Path) -> None:
    old, source = Model(model), open_labelled(source_test)
    impressions = impressions_of(shift.target_frames, old, print)
    on_source = score(old.predict, old.info.classes, [source])
    scores = score(old.predict, old.info.classes, [shift.test])
    record(Path(f"{prefix}.none.0.none.json"), scores, shift.scored, source_loss=0, refused=False)
    for choice, share, loss in ROWS:
        if (path := Path(f"{prefix}.{choice}.{share}.{loss}.json")).exists():
            continue
        improvement = Improvement(model, recipe.changed({"loss": loss}))
        place = new_place(shift, chosen(impressions, choice, share / 100, recipe.seed))
        new, *olds = improvement.learn(place, [old_place(shift.source)])
        scores, after = (
            score(improvement.predict, shift.classes, [s]) for s in (shift.test, source)
        )
        record(
            path,
            scores,
            shift.scored,
            source_loss=miou(on_source, shift.classes) - miou(after, shift.classes),
            refused=bool(objections(new, olds)),
            caution=improvement.caution,
        )


def print_table(out: Path) -> None:
    for choice, share, loss in [("none", 0, "none"), *ROWS]:
        found = records(out, f"*.{choice}.{share}.{loss}")
        cells = [spread(each["miou"] for each in found)]
        cells += [
            spread(100 * e["iou"][name] for e in found) for name in ("grass", "obstacle", "water")
        ]
        cells += [spread(100 * each["blocking_called_free_lower_half"] for each in found)]
        cells += [
            spread(each["source_loss"] for each in found),
            str(sum(e["refused"] for e in found)),
        ]
        print(f"| {choice} | {share}% | {loss} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds ycor/")
    parser.add_argument("--renders", type=Path, required=True)
    parser.add_argument("--other-renders", type=Path, required=True, help="to score the source on")
    parser.add_argument(
        "--model", type=Path, required=True, help="adapted from the renders to YCOR"
    )
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seeds", nargs="*", type=int, default=[1, 2, 3])
    parser.add_argument("--recipe", default="quick-finetune")
    arguments = parser.parse_args()
    keep_freed_memory()
    use_one_opencv_thread()
    arguments.out.mkdir(parents=True, exist_ok=True)
    shift = open_shift("renders", arguments.data, arguments.renders)
    for seed in arguments.seeds:
        recipe = read_named(Recipe, "recipe", arguments.recipe).changed({"seed": seed})
        run(shift, arguments.model, arguments.other_renders, recipe, arguments.out / str(seed))
    print_table(arguments.out)


if __name__ == "__main__":
    main()
