"""A store's labelled samples as a data set."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cali_nav.datasets import labelled
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.samples.sample import IMAGE, LABELS, Sample, classes_in

STRETCHES = 10
HELD_OUT = (2, 7)


@dataclass(frozen=True)
class _OwnClasses(labelled.LabelledSet):
    """Each label file names its own classes."""

    def labels(self, path: Path, classes: tuple[str, ...]) -> Pixels:
        own = replace(self, meanings=dict(enumerate(classes_in(path))))
        return labelled.LabelledSet.labels(own, path, classes)


def labelled_part(samples: Sequence[Sample], name: str) -> labelled.LabelledSet:
    files = [labelled.Sample(s.folder / IMAGE, s.folder / LABELS) for s in samples if s.is_labelled]
    classes = dict.fromkeys(name for file in files for name in classes_in(file.labels))
    return _OwnClasses(name, tuple(files), dict(enumerate(classes)))


def split(
    samples: Sequence[Sample], known_classes: Collection[str], already_learnt: Collection[str]
) -> tuple[list[Sample], list[Sample]]:
    """Those to learn from, and those to judge by, which are new to the old model too."""
    _, held_out = split_by_stretches([s for s in samples if s.name not in already_learnt])

    def classes_of(some: Iterable[Sample]) -> set[str]:
        return {name for sample in some for name in classes_in(sample.folder / LABELS)}

    # A new class that shows in one stretch only must still be learnt.
    taught = classes_of(s for s in samples if s not in held_out) | {*known_classes}
    held_out = [sample for sample in held_out if classes_of([sample]) <= taught]
    if not held_out:
        raise InputError(
            "No labelled sample is left to check a new model on: the old model has learnt from "
            "them, or they alone show a new class. Label a few more."
        )
    return [sample for sample in samples if sample not in held_out], held_out


def split_by_stretches(samples: Sequence[Sample]) -> tuple[list[Sample], list[Sample]]:
    """About four fifths, and the rest. `samples` are in the order seen.

    Neighbouring frames show the same ground, so whole stretches are held out, and each stretch
    ends at the longest pause near it.
    """

    def pause(index: int) -> float:
        before, after = samples[index - 1].record, samples[index].record
        return after.stamp - before.stamp if before.recording == after.recording else float("inf")

    if len(samples) < STRETCHES:
        cut = len(samples) - max(1, round(len(samples) * len(HELD_OUT) / STRETCHES))
        return list(samples[:cut]), list(samples[cut:])
    slack = len(samples) // (3 * STRETCHES)
    even = [round(len(samples) * index / STRETCHES) for index in range(1, STRETCHES)]
    cuts = [0, *(max(range(at - slack, at + slack + 1), key=pause) for at in even), len(samples)]
    held = {index for stretch in HELD_OUT for index in range(cuts[stretch], cuts[stretch + 1])}
    return [s for i, s in enumerate(samples) if i not in held], [samples[i] for i in sorted(held)]
