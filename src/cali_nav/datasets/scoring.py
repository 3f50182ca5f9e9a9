"""Scores a model on labelled sets."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from cali_nav.datasets.labelled import LabelledSet, Sample
from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.perception.cost_image import drivable
from cali_nav.perception.prediction import Prediction
from cali_nav.perception.scores import Scores, Tally
from cali_nav.perception.steadying import Steadier
from cali_nav.progress import track


def score(
    predict: Callable[[Pixels], Prediction],
    known: tuple[str, ...],
    sets: Sequence[LabelledSet],
    steadying: float | None = None,
    each: Callable[..., Iterator[Any]] = map,
) -> Scores:
    """`known` are the model's classes. With `steadying`, each set is consecutive frames.

    `each` maps over the frames: in parallel, if `predict` allows that.
    """
    classes = _classes_scored(known, sets)
    tally = Tally(classes, drivable(classes), in_sequence=steadying is not None)

    def look(data: LabelledSet, sample: Sample) -> tuple[Prediction, Pixels]:
        image, truth = data.load(sample, classes)
        return predict(image), truth

    for data in sets:
        steadier = Steadier()
        tally.start_sequence()
        for raw, truth in each(partial(look, data), track(data.samples, data.name)):
            prediction = steadier.steady(raw, steadying or 0)
            tally.add(truth, prediction.labels((truth.shape[1], truth.shape[0])))
    return tally.scores()


class Answers:
    """A model's logits on a set, kept with the true labels so that it can be scored many times."""

    def __init__(
        self, predict: Callable[[Pixels], Prediction], known: tuple[str, ...], data: LabelledSet
    ) -> None:
        self._classes = _classes_scored(known, [data])
        pairs = (data.load(sample, self._classes) for sample in track(data.samples, data.name))
        self._frames = [(predict(image).logits, truth) for image, truth in pairs]

    def scores(self, offsets: Floats) -> Scores:
        """With an offset added to the logits of each of the model's classes."""
        tally = Tally(self._classes, drivable(self._classes))
        for logits, truth in self._frames:
            prediction = Prediction(logits + offsets[:, None, None])
            tally.add(truth, prediction.labels((truth.shape[1], truth.shape[0])))
        return tally.scores()


def _classes_scored(known: tuple[str, ...], sets: Sequence[LabelledSet]) -> tuple[str, ...]:
    """A class that the model lacks still counts: it scores 0, and it blocks."""
    return tuple(dict.fromkeys([*known, *(name for data in sets for name in data.classes)]))
