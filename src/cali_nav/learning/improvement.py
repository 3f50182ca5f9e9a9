"""From a model and a few new labels to a better model, or to the reasons why it is not better."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cali_nav.datasets.labelled import LabelledSet
from cali_nav.datasets.scoring import score
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.learning.comparison import Change, objections
from cali_nav.learning.export import export, load_network
from cali_nav.learning.finetuning import finetune
from cali_nav.learning.networks.network import Network
from cali_nav.learning.pools import labelled_pool
from cali_nav.learning.recipe import Recipe
from cali_nav.perception.classes import colours_for
from cali_nav.perception.cost_image import drivable
from cali_nav.perception.model import Model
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
    learnt, held_out = (
        replace(data, samples=samples[:: -(-len(samples) // most)])
        for samples, most in (
            (data.samples[:cut], REPLAYED_FRAMES),
            (data.samples[cut:], CHECKED_FRAMES),
        )
    )
    return Place(data.name, learnt, held_out)


class Improvement:
    """Loads the old model at once, so that a bad one is named before any other work."""

    def __init__(self, old_model: Path, recipe: Recipe) -> None:
        self.old, self._old_network = Model(old_model), load_network(old_model)
        self._recipe = recipe.changed({"network": self._old_network.architecture})
        self._size = self._recipe.network.input_size
        self._logits: dict[bytes, Floats] = {}
        self.caution = 0.0

    def learn(self, new: Place, olds: Sequence[Place]) -> list[Change]:
        """Gives the change on each place, the new one first."""
        self.classes = tuple(dict.fromkeys([*self.old.info.classes, *new.learnt.classes]))
        self._places, recipe = [new, *olds], self._recipe
        self._labelled = labelled_pool([new.learnt], self.classes, recipe.kept_side)
        replay = labelled_pool([old.learnt for old in olds], self.classes, recipe.kept_side)
        before = [
            score(self.old.predict, self.old.info.classes, [p.held_out]) for p in self._places
        ]
        self._network: Network = finetune(self._old_network, self._labelled, replay, recipe)
        self._logits.clear()

        def changes_with(caution: float) -> list[Change]:
            self.caution = caution
            return [
                Change(place.title, scores, score(self.predict, self.classes, [place.held_out]))
                for place, scores in zip(self._places, before, strict=True)
            ]

        acceptable = (c for c in map(changes_with, CAUTIONS) if not objections(c[0], c[1:]))
        return next(acceptable, None) or changes_with(0)

    def predict(self, rgb: Pixels) -> Prediction:
        """As the new model would."""
        image = shrink(rgb, self._size)[None]
        key = hashlib.sha256(image.tobytes()).digest()
        if key not in self._logits:
            self._logits[key] = self._network.predict(image)[0]
        return Prediction(self._logits[key] + self._offsets[:, None, None])

    def save(self, path: Path, samples: Sequence[str]) -> None:
        """`samples` name those it learnt from, by which no later round may judge it."""
        earlier = self.old.info.origin
        origin = {
            "method": "finetune",
            "network": self._recipe.network.model_dump(),
            "recipe": self._recipe.model_dump(exclude={"network", "grouping"})
            | {"caution": self.caution},
            "grouping": earlier.get("grouping"),
            "sources": self._labelled.contents,
            "samples": sorted({*samples, *earlier.get("samples", ())}),
            "replayed": [place.title for place in self._places[1:]],
            "from": {"model": self.old.digest, "method": earlier.get("method")},
        }
        info = ModelInfo(classes=self.classes, colours=colours_for(self.classes), origin=origin)
        export(
            self._network, info, self._labelled.whole_frames(1, self._size)[0], path, self.caution
        )

    @property
    def _offsets(self) -> Floats:
        return np.float32(-self.caution) * drivable(self.classes)
