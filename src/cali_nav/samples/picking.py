"""Chooses samples from frames that were recorded earlier."""

from collections.abc import Callable, Iterator
from pathlib import Path

from cali_nav.datasets.recordings import Frame
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.parallel import in_parallel
from cali_nav.perception.model import Model
from cali_nav.progress import counting
from cali_nav.samples.choosing import choose
from cali_nav.samples.sample import Record, files_of
from cali_nav.samples.scoring import GRID, Impression, impression_of
from cali_nav.samples.settings import Score
from cali_nav.samples.store import Store

MAX_FRAMES = 100_000

Frames = Callable[[], Iterator[Frame]]
"""Frames are gone through twice, so that none need be kept."""


def impressions_of(
    frames: Frames, model: Model, on_bad_frame: Callable[[InputError], None]
) -> dict[int, Impression]:
    """By each frame's place."""

    def look(frame: Frame) -> Impression | InputError:
        try:
            rgb = frame.read()
        except InputError as error:
            return error
        prediction = model.predict(rgb)
        labels, entropy = prediction.labels(GRID), prediction.entropy(GRID)
        return impression_of(rgb, labels, entropy, len(model.info.classes))

    found = {}
    for index, seen in enumerate(in_parallel(look, counting(frames(), "Scoring"))):
        if index == MAX_FRAMES:
            raise InputError(f"There are more frames than the limit of {MAX_FRAMES:,}.")
        if isinstance(seen, InputError):
            on_bad_frame(seen)
        else:
            found[index] = seen
    return found


def best_of(impressions: dict[int, Impression], share: float, score: Score) -> dict[int, float]:
    """The score of each chosen frame, by its place."""
    places, frames = list(impressions), list(impressions.values())
    chosen = choose(frames, max(1, round(share * len(frames))), score)
    if not chosen:
        raise InputError("Every frame is blank. Check the lens and the exposure.")
    return {places[index]: value for index, value in chosen.items()}


def store_frames(
    frames: Frames, scores: dict[int, float], source: Path, model: Model, store: Store
) -> None:
    for index, frame in zip(range(max(scores) + 1), frames(), strict=False):
        if index in scores:
            record = Record(
                reason="picked",
                score=scores[index],
                recording=source.resolve().name,
                stamp=index if frame.stamp is None else frame.stamp,
                model=model.digest,
            )
            rgb = frame.read()
            store.add(frame.name, files_of(record, rgb, _labels(model, rgb), model.info.classes))


def _labels(model: Model, rgb: Pixels) -> Pixels:
    return model.predict(rgb).labels((rgb.shape[1], rgb.shape[0]))
