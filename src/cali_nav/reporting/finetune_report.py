"""The old and the new model side by side."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cali_nav.datasets.labelled import LabelledSet
from cali_nav.geometry.arrays import Pixels
from cali_nav.learning.comparison import Change
from cali_nav.perception.classes import colours_for
from cali_nav.perception.prediction import Prediction
from cali_nav.reporting.overlay import with_labels
from cali_nav.reporting.pages import write_page

ROWS = 6


def write_report(
    path: Path,
    places: Sequence[tuple[Change, LabelledSet]],
    models: Sequence[Callable[[Pixels], Prediction]],
    classes: tuple[str, ...],
    objections: list[str],
    remarks: list[str],
) -> None:
    """`classes` are the new model's, which begin with the old one's."""
    colours = colours_for(classes)

    def rows(data: LabelledSet) -> Iterator[list[Pixels]]:
        for sample in data.samples[:: math.ceil(len(data.samples) / ROWS)]:
            rgb, truth = data.load(sample, classes)
            found = [predict(rgb).labels((rgb.shape[1], rgb.shape[0])) for predict in models]
            yield [rgb, *(with_labels(rgb, labels, colours) for labels in (truth, *found))]

    write_page(
        "finetune",
        path,
        name=path.name.removesuffix(".report.html"),
        places=[(change, rows(data)) for change, data in places],
        legend=list(zip(classes, colours, strict=True)),
        objections=objections,
        remarks=remarks,
    )
