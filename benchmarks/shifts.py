"""The domain shifts that the benchmarks share, and how a model is scored on them."""

import json
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from cali_nav.datasets.grouping import load_grouping
from cali_nav.datasets.labelled import LabelledSet
from cali_nav.datasets.pictures import read_rgb
from cali_nav.datasets.recognise import open_labelled
from cali_nav.datasets.recordings import Frame
from cali_nav.perception.classes import in_usual_order
from cali_nav.perception.scores import Scores

YCOR_CLASSES = ("trail", "grass", "vegetation", "sky")
"""Obstacle and water are too rare in YCOR to count in its mIoU."""


@dataclass(frozen=True)
class Shift:
    source: LabelledSet
    target: LabelledSet
    """Only full supervision, and a stand-in for a person who labels, may read its labels."""
    test: LabelledSet
    scored: tuple[str, ...]

    @property
    def classes(self) -> tuple[str, ...]:
        return in_usual_order(self.source.classes)

    def target_frames(self) -> Iterator[Frame]:
        for index, sample in enumerate(self.target.samples):
            yield Frame(str(index), None, partial(read_rgb, sample.image))


def open_shift(name: str, data: Path, renders: Path) -> Shift:
    def ycor(*splits: str) -> LabelledSet:
        sets = [open_labelled(data / f"ycor/splits/{split}.txt") for split in splits]
        return replace(sets[0], name="YCOR", samples=sum((each.samples for each in sets), ()))

    def camvid(part: str, dusk: bool) -> LabelledSet:
        whole = open_labelled(data / "camvid" / part, load_grouping("none"))
        kept = (s for s in whole.samples if s.image.name.startswith("0001TP") == dusk)
        return replace(whole, samples=tuple(kept))

    if name == "renders":
        training, test = ycor("summer_train", "autumn_train"), ycor("summer_test", "autumn_test")
        return Shift(open_labelled(renders), training, test, YCOR_CLASSES)
    if name == "season":
        return Shift(ycor("summer_train"), ycor("autumn_train"), ycor("autumn_test"), YCOR_CLASSES)
    day = camvid("train", dusk=False)
    return Shift(day, camvid("train", dusk=True), camvid("test", dusk=True), day.classes)


def miou(scores: Scores, classes: Sequence[str]) -> float:
    return 100 * statistics.mean(v for name in classes if (v := scores.iou[name]) is not None)


def spread(values: Iterable[float]) -> str:
    """The mean, and half the range."""
    found = list(values)
    half = f" ± {(max(found) - min(found)) / 2:.1f}" if len(found) > 1 else ""
    return f"{statistics.mean(found):.1f}{half}" if found else ""


def record(path: Path, scores: Scores, classes: Sequence[str], **more: Any) -> None:
    path.write_text(json.dumps({**asdict(scores), "miou": miou(scores, classes), **more}))


def records(folder: Path, pattern: str) -> list[dict[str, Any]]:
    return [json.loads(path.read_text()) for path in sorted(folder.glob(f"{pattern}.json"))]
