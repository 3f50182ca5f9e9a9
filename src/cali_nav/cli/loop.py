"""`cali loop`: the labelling loop from end to end, with the simulator as the one who labels.

It runs the commands that a user would, and prints each. Steps that are done are not repeated.
"""

import json
import shlex
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from cali_nav.cli import options
from cali_nav.configuration import Configuration
from cali_nav.declarations import write_yaml
from cali_nav.errors import InputError
from cali_nav.processes import child
from cali_nav.robot import DEFAULT_ROBOT
from cali_nav.samples.sample import RECORD
from cali_nav.samples.store import Store
from cali_nav.sim.mission import Mission
from cali_nav.sim.scene import load_scene

FIRST_DRIVEN, FIRST_UNSEEN = 300, 400
RECORDED_SHARE = 0.2


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--model", type=Path, metavar="F", help="default: train one on summer alone"
    )
    count = options.whole_number(1, FIRST_UNSEEN - FIRST_DRIVEN)
    parser.add_argument("--forests", type=count, default=10, help="before and after (default: 10)")
    parser.add_argument("--length", type=options.trail_length, default=14, metavar="M")


def run(arguments: Namespace) -> int:
    out, forests = arguments.out, range(arguments.forests)
    summer, old, new = out / "summer", arguments.model or out / "summer.onnx", out / "winter.onnx"
    if not summer.exists():
        shutil.rmtree(partial := out / "summer.partial", ignore_errors=True)
        shoot = "--season", "summer", "--like-missions", "--forests", 12, "--views", 60, "--seed", 2
        _cali("render", *shoot, "--out", partial)
        partial.rename(summer)
    if not (arguments.model or old.exists()):
        _cali("train", "--source", summer, "--steps", 1500, "--out", old)

    store, params = Store.open_or_create(out / "samples"), out / "params.yaml"
    recorder = {"store": str(store.root), "share": RECORDED_SHARE}
    write_yaml(params, {"/**/hard_sample_recorder": {"ros__parameters": recorder}})
    winter = "--season", "winter", "--length", arguments.length, "--model", old
    before = []
    for index in forests:
        before.append(_drive(FIRST_DRIVEN + index, out / "before", *winter, "--params", params))
        _label(store, before[-1])
    if not new.exists():
        _cali("finetune", store.root, "--model", old, "--replay", summer, "--out", new)
    after = [_drive(FIRST_UNSEEN + i, out / "after", *winter, "--swap-to", new) for i in forests]

    print(f"Winter, with the summer model: {_tally(before)}")
    print(f"Samples labelled: {sum(sample.is_labelled for sample in store.samples())}")
    print(f"Unseen winter forests, after fine-tuning and a live swap: {_tally(after)}")
    return 0 if all(_result(folder)["outcome"] == "reached" for folder in after) else 1


def _cali(*words: object, may_fail: bool = False) -> None:
    command = list(map(str, words))
    print(f"$ cali {shlex.join(command)}", flush=True)
    with child([sys.executable, "-m", "cali_nav.cli", *command]) as process:
        if process.wait() not in (0, int(may_fail)):
            raise InputError(f"`cali {command[0]}` failed. Run the loop again to go on from there.")


def _drive(seed: int, out: Path, *words: object) -> Path:
    folder = out / f"forest_{seed}_winter"
    if not (folder / "result.json").exists():
        _cali("mission", "--seed", seed, *words, "--out", out, may_fail=True)
    if not (folder / "result.json").exists():
        raise InputError(f"{folder.name} did not finish. Run the loop again to go on from there.")
    return folder


def _label(store: Store, folder: Path) -> None:
    """A mission's samples are those that were saved while it ran."""
    from cali_nav.sim.gazebo.annotator import true_labels

    fresh = [sample for sample in store.samples() if not sample.is_labelled]
    result, ended = _result(folder), (folder / "result.json").stat().st_mtime
    began = ended - result["wall_time"]
    own = [s for s in fresh if began <= (s.folder / RECORD).stat().st_mtime <= ended]
    if own:
        print(f"Labelling {len(own)} samples from the simulator.", flush=True)
        mission = Mission(
            folder.name, load_scene(folder / "scene.yaml"), DEFAULT_ROBOT, Configuration()
        )
        store.label(true_labels(own, mission, folder / "trajectory.csv", result["clock_start"]))


def _result(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "result.json").read_text("utf-8"))


def _tally(folders: list[Path]) -> str:
    counts = Counter(_result(folder)["outcome"] for folder in folders)
    return ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
