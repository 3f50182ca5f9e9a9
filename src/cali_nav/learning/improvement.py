"""From a model and a few new labels to a better model, or to the reasons why it is not better."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cali_nav.datasets.labelled import LabelledSet, Sample
from cali_nav.datasets.scoring import Answers, score
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.learning.comparison import Change, objections
from cali_nav.learning.export import export, load_trainable
from cali_nav.learning.finetuning import finetune
from cali_nav.learning.origin import origin_of
from cali_nav.learning.pools import labelled_pool
from cali_nav.learning.recipe import Recipe
from cali_nav.perception.classes import colours_for
from cali_nav.perception.cost_image import drivable
from cali_nav.perception.model_file import ModelInfo
from cali_nav.perception.prediction import Prediction
from cali_nav.perception.resizing import shrink

CAUTIONS = (0, 0.25, 0.5, 0.75, 1, 1.5, 2)
"""Logits that may be taken off the drivable classes, to keep it as careful as the old model."""
REPLAYED_FRAMES, CHECKED_FRAMES = 1000, 120


@dataclass(frozen=True)
class Place:
    title: str
    learnt: LabelledSet
    held_out: LabelledSet


def old_place(data: LabelledSet) -> Place:
    """Its last fifth is held out."""
    if len(data.samples) < 2:
        raise InputError(f"{data.name} has one frame. Replay needs some to hold out as well.")
    cut = len(data.samples) - max(1, len(data.samples) // 5)
    learnt = _thinned(data.samples[:cut], REPLAYED_FRAMES)
    held_out = _thinned(data.samples[cut:], CHECKED_FRAMES)
    return Place(data.name, replace(data, samples=learnt), replace(data, samples=held_out))


def _thinned(samples: tuple[Sample, ...], most: int) -> tuple[Sample, ...]:
    return samples[:: math.ceil(len(samples) / most)]


class Improvement:
    """Loads the old model at once, so that a bad one is named before any other work."""

    def __init__(self, old_model: Path, recipe: Recipe) -> None:
        self.old, self._old_network = load_trainable(old_model)
        self._recipe = recipe.changed({"network": self._old_network.architecture})
        self._size = self._recipe.network.input_size
        self.caution = 0.0

    def learn(self, new: Place, olds: Sequence[Place]) -> list[Change]:
        """Gives the change on each place, the new one first."""
        places, side = [new, *olds], self._recipe.kept_side
        self.classes = tuple(dict.fromkeys([*self.old.info.classes, *new.learnt.classes]))
        self._replayed = [old.title for old in olds]
        self._labelled = labelled_pool([new.learnt], self.classes, side)
        replay = labelled_pool([old.learnt for old in olds], self.classes, side)
        before = [score(self.old.predict, self.old.info.classes, [p.held_out]) for p in places]
        self._network = finetune(self._old_network, self._labelled, replay, self._recipe)
        after = [Answers(self._without_caution, self.classes, p.held_out) for p in places]

        def changes_with(caution: float) -> list[Change]:
            return [
                Change(place.title, scores, answers.scores(self._offsets(caution)))
                for place, scores, answers in zip(places, before, after, strict=True)
            ]

        for caution in CAUTIONS:
            changes = changes_with(caution)
            if not objections(changes[0], changes[1:]):
                self.caution = caution
                return changes
        self.caution = 0.0
        return changes_with(self.caution)

    def predict(self, rgb: Pixels) -> Prediction:
        """As the new model would."""
        logits = self._without_caution(rgb).logits
        return Prediction(logits + self._offsets(self.caution)[:, None, None])

    def save(self, path: Path, samples: Sequence[str]) -> None:
        """`samples` name those it learnt from, by which no later round may judge it."""
        earlier = self.old.info.origin
        recipe = self._recipe.changed({"caution": self.caution})
        origin = origin_of("finetune", recipe, earlier.get("grouping"), self._labelled) | {
            "samples": sorted({*samples, *earlier.get("samples", ())}),
            "replayed": self._replayed,
            "from": {"model": self.old.digest, "method": earlier.get("method")},
        }
        info = ModelInfo(classes=self.classes, colours=colours_for(self.classes), origin=origin)
        example, _ = self._labelled.whole_frames(1, self._size)
        export(self._network, info, example, path, self.caution)

    def _without_caution(self, rgb: Pixels) -> Prediction:
        return Prediction(self._network.predict(shrink(rgb, self._size)[None])[0])

    def _offsets(self, caution: float) -> Floats:
        return np.float32(-caution) * drivable(self.classes)
