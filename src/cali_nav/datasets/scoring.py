"""Scores a model on labelled sets."""

from collections.abc import Callable, Sequence

from cali_nav.datasets.labelled import LabelledSet
from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.cost_image import drivable
from cali_nav.perception.scores import Scores, Tally
from cali_nav.perception.segmenter import Prediction
from cali_nav.perception.steadying import Steadier
from cali_nav.progress import track


def score(
    predict: Callable[[Pixels], Prediction],
    known: tuple[str, ...],
    sets: Sequence[LabelledSet],
    steadying: float | None = None,
) -> Scores:
    """`known` are the model's classes. With `steadying`, each set is consecutive frames."""
    # A class that the model lacks still counts: it scores 0, and it blocks.
    classes = tuple(dict.fromkeys([*known, *(name for data in sets for name in data.classes)]))
    tally = Tally(classes, drivable(classes), in_sequence=steadying is not None)
    for data in sets:
        steadier = Steadier()
        tally.start_sequence()
        for sample in track(data.samples, data.name):
            image, truth = data.load(sample, classes)
            prediction = steadier.steady(predict(image), steadying or 0)
            tally.add(truth, prediction.labels((truth.shape[1], truth.shape[0])))
    return tally.scores()
