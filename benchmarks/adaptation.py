"""Trains every method on each shift, and prints the table. Results that exist are kept."""

import argparse
from pathlib import Path

import torch
from shifts import Shift, open_shift, record, records, spread

from cali_nav.datasets.scoring import score
from cali_nav.declarations import read_named
from cali_nav.learning.harm import HarmCheck
from cali_nav.learning.methods import PLANS
from cali_nav.learning.networks.network import Network
from cali_nav.learning.pools import labelled_pool, unlabelled_pool
from cali_nav.learning.recipe import Method, Recipe
from cali_nav.learning.training import Training
from cali_nav.perception.prediction import Prediction
from cali_nav.perception.resizing import shrink
from cali_nav.perception.scores import Scores
from cali_nav.tuning import keep_freed_memory, use_one_opencv_thread

PLAIN = {"recolour": False, "frozen_norm": False}
ROWS: dict[str, tuple[Method, dict[str, bool]]] = {
    "plain": ("source-only", PLAIN),
    "plain-cali": ("cali", PLAIN),
    "strong": ("source-only", {}),
    "da": ("da", {}),
    "ca": ("ca", {}),
    "cali": ("cali", {}),
    "icali": ("icali", {}),
    "output-space": ("output-space", {}),
    "default": ("icali-plus", {}),
    "full": ("source-only", {}),
}
SHIFTS = ("renders", "season", "camvid")


def run(shift: Shift, recipe: Recipe, rows: list[str], prefix: Path) -> None:
    size, side = recipe.network.input_size, recipe.kept_side
    source = labelled_pool([shift.source], shift.classes, side)
    target = unlabelled_pool([("target", shift.target_frames())], side)

    def scores_of(network: Network) -> Scores:
        def predict(rgb):  # type: ignore[no-untyped-def]
            return Prediction(network.predict(shrink(rgb, size)[None])[0])

        return score(predict, shift.classes, [shift.test])

    for row in rows:
        if (path := Path(f"{prefix}.{row}.json")).exists():
            continue
        method, changes = ROWS[row]
        labelled = labelled_pool([shift.target], shift.classes, side) if row == "full" else source
        unlabelled = None if method == "source-only" else target
        training = Training(PLANS[method], recipe.changed(changes), labelled, unlabelled)
        for _ in training.iterations():
            pass
        network, checked = training.network, {}
        if PLANS[method].checks_for_harm:
            # The source-only model that the check needs is the row "strong".
            record(Path(f"{prefix}.unchecked.json"), scores_of(network), shift.scored)
            unadapted = Network(recipe.network, len(shift.classes), pretrained=False)
            unadapted.load_state_dict(torch.load(f"{prefix}.strong.pt"))
            verdict = HarmCheck(source, target, recipe).verdict(network, unadapted)
            network, checked = network if verdict.keeps_adapted else unadapted, verdict.model_dump()
        torch.save(network.state_dict(), path.with_suffix(".pt"))
        record(path, scores_of(network), shift.scored, **checked)


def print_table(out: Path) -> None:
    for row in [*ROWS, "unchecked"]:
        cells = []
        for shift in SHIFTS:
            found = records(out, f"{shift}.*.{row}")
            cells.append(spread(each["miou"] for each in found))
            if shift != "camvid":
                cells.append(spread(100 * e["blocking_called_free_lower_half"] for e in found))
        print(f"| {row} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds ycor/ and camvid/")
    parser.add_argument("--renders", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--shifts", nargs="*", choices=SHIFTS, default=SHIFTS)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--recipe", default="quick")
    arguments = parser.parse_args()
    keep_freed_memory()
    use_one_opencv_thread()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.shifts:
        shift = open_shift(name, arguments.data, arguments.renders)
        for seed in arguments.seeds:
            recipe = read_named(Recipe, "recipe", arguments.recipe).changed({"seed": seed})
            run(shift, recipe, arguments.rows, arguments.out / f"{name}.{seed}")
    print_table(arguments.out)


if __name__ == "__main__":
    main()
