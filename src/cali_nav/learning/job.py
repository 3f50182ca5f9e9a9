"""A training job from start to model file: data, checkpoints, curves and the export."""

import hashlib
import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from cali_nav.datasets.grouping import load_grouping
from cali_nav.datasets.labelled import LabelledSet
from cali_nav.datasets.recordings import Frame
from cali_nav.learning import cluster
from cali_nav.learning.board import Board
from cali_nav.learning.checkpoints import Checkpoint, claimed
from cali_nav.learning.export import export
from cali_nav.learning.harm import HarmCheck
from cali_nav.learning.methods import PLANS
from cali_nav.learning.networks.network import Network
from cali_nav.learning.origin import origin_of
from cali_nav.learning.pools import Pool, labelled_pool, unlabelled_pool
from cali_nav.learning.recipe import Method, Recipe
from cali_nav.learning.training import Training
from cali_nav.perception.classes import colours_for
from cali_nav.perception.model_file import ModelInfo
from cali_nav.progress import progress_bar


@dataclass(frozen=True)
class Job:
    method: Method
    recipe: Recipe
    classes: tuple[str, ...]
    sources: Sequence[LabelledSet]
    targets: Sequence[tuple[str, Iterable[Frame]]]
    out: Path
    checkpoint_period: float

    @property
    def folder(self) -> Path:
        return self.out.with_suffix(".run")


def run_job(job: Job) -> None:
    recipe = job.recipe
    source = labelled_pool(job.sources, job.classes, recipe.kept_side)
    target = unlabelled_pool(job.targets, recipe.kept_side) if job.targets else None
    origin = origin_of(job.method, recipe, load_grouping(recipe.grouping).model_dump(), source)
    origin["targets"] = target.contents if target else []
    with cluster.joined(), claimed(job.folder):
        for role in ("sources", "targets"):
            for part in origin[role]:
                _say(f"{role[:-1].capitalize()}: {part['name']}, {part['frames']} frames.")
        digests = [pool.digest.hexdigest() for pool in (source, target) if pool]
        described = json.dumps([origin, job.classes, digests, cluster.size()])
        run = hashlib.sha256(described.encode()).hexdigest()
        network = _train(job, job.method, run, source, target)
        if target and PLANS[job.method].checks_for_harm:
            unadapted = _train(job, "source-only", run, source, None)
            verdict = HarmCheck(source, target, recipe).verdict(network, unadapted)
            network = network if verdict.keeps_adapted else unadapted
            origin["harm_check"] = verdict.model_dump()
            _say(verdict.sentence)
        if cluster.rank() == 0:
            info = ModelInfo(classes=job.classes, colours=colours_for(job.classes), origin=origin)
            example, _ = source.whole_frames(1, recipe.network.input_size)
            export(network, info, example, job.out, recipe.caution)
            for checkpoint in job.folder.glob("*.pt"):
                checkpoint.unlink()
            print(f"{job.out}: {', '.join(job.classes)}")


def _train(job: Job, method: Method, run: str, source: Pool, target: Pool | None) -> Network:
    training = Training(PLANS[method], job.recipe, source, target)
    checkpoint = Checkpoint(job.folder / f"{method}.pt", run, job.checkpoint_period)
    checkpoint.restore(training)
    if training.done:
        _say(f"Going on with {method} from step {int(training.done)}.")
    _say(f"Curves: tensorboard --logdir {job.folder}")
    with ExitStack() as stack:
        if first := cluster.rank() == 0:
            show = stack.enter_context(progress_bar(method, job.recipe.steps))
            board = Board(job.folder / method, training, colours_for(job.classes))
            stack.enter_context(closing(board))
        for now in training.iterations():
            if first:
                board.note(now)
                checkpoint.save_if_due(training)
                show(now.index + 1, f"loss {board.means.get('supervised', 0):.3f}")
    return training.network


def _say(text: str) -> None:
    if cluster.rank() == 0:
        print(text, file=sys.stderr)
