"""Decides which frames of a drive become samples, and stores them."""

import secrets
import time
from collections import deque
from dataclasses import dataclass

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.samples.choosing import Chooser, is_duplicate
from cali_nav.samples.quota import Quota
from cali_nav.samples.sample import Reason, Record, files_of
from cali_nav.samples.scoring import Impression, impression_of
from cali_nav.samples.settings import RecorderSettings
from cali_nav.samples.store import Store


@dataclass(frozen=True)
class Sighting:
    """A frame, and what the model made of it."""

    stamp: float
    rgb: Pixels
    labels: Pixels
    entropy: Pixels
    classes: tuple[str, ...]
    model: str
    pose: tuple[float, float, float] | None = None


@dataclass
class _Seen:
    sighting: Sighting
    impression: Impression
    score: float
    saved_as: str | None = None
    evictable: bool = False


class Recorder:
    def __init__(self, settings: RecorderSettings) -> None:
        self.settings, self.saved = settings, 0
        self._store = Store.open_or_create(settings.store_path)
        self._quota = Quota(self._store)
        self._history: deque[_Seen] = deque()
        self._begin_recording()

    def look(self, sighting: Sighting) -> None:
        last = self._history[-1].sighting if self._history else sighting
        if sighting.stamp < last.stamp or sighting.model != last.model:
            self._begin_recording()
        frame = impression_of(
            sighting.rgb, sighting.labels, sighting.entropy, len(sighting.classes)
        )
        wanted = self._chooser.wants(frame, self.settings.share, self.settings.score)
        self._history.append(_Seen(sighting, frame, self._chooser.last_score))
        while self._history[0].sighting.stamp < sighting.stamp - self.settings.history:
            self._history.popleft()
        if wanted:
            self._save(self._history[-1], "hard")

    def save_history(self, reason: Reason) -> None:
        """The last seconds, newest first, without those frames that repeat one another."""
        kept: list[Impression] = []
        for seen in reversed(self._history):
            if not is_duplicate(seen.impression, kept):
                kept.append(seen.impression)
                self._save(seen, reason)

    def save_latest(self) -> str:
        if not self._history:
            raise InputError("No frame has been segmented yet.")
        return self._save(self._history[-1], "request") or ""

    def _begin_recording(self) -> None:
        """Stamps can repeat after a clock is set back, so names do not rest on them."""
        self._recording = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        self._chooser, self._count = Chooser(), 0
        self._history.clear()

    def _save(self, seen: _Seen, reason: Reason) -> str | None:
        # One that was only hard is saved anew, so that the quota spares it.
        if seen.saved_as and not (seen.evictable and self._store.discard(seen.saved_as)):
            return seen.saved_as
        frame = seen.sighting
        record = Record(
            reason=reason,
            score=seen.score,
            recording=self._recording,
            stamp=frame.stamp,
            pose=frame.pose,
            model=frame.model,
        )
        files = files_of(record, frame.rgb, frame.labels, frame.classes)
        if self._quota.make_room(record, sum(map(len, files.values())), self.settings.quota * 1e6):
            self._count, self.saved = self._count + 1, self.saved + 1
            seen.saved_as = self._store.add(f"{self._recording}_{self._count:05}", files)
            seen.evictable = reason == "hard"
        elif reason != "hard":
            raise InputError(
                f"{self._store.root} has reached its quota of {self.settings.quota:g} MB, "
                "and holds nothing of less worth. Raise quota, or choose another store."
            )
        return seen.saved_as
