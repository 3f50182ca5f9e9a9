"""Keeps a store within its share of the disk."""

from contextlib import suppress

from cali_nav.errors import InputError
from cali_nav.samples.sample import Record
from cali_nav.samples.store import Store


class Quota:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[str, tuple[Record, int]] = {}
        """Each sample's record and size in bytes, so that none is read twice."""

    def make_room(self, newcomer: Record, size: int, limit: float) -> bool:
        """Evicts samples that are worth less than `newcomer`; False if those are too few."""
        self._catch_up()
        excess = sum(used for _, used in self._known.values()) + size - limit
        if excess <= 0:
            return True

        def rank(record: Record) -> tuple[bool, bool, float]:
            # Somebody asked for the others. And what confused an older model may be easy by now.
            return record.reason != "hard", record.model == newcomer.model, record.score

        victims = []
        for name, (record, used) in sorted(self._known.items(), key=lambda item: rank(item[1][0])):
            if excess <= 0 or rank(record) >= rank(newcomer):
                break
            sample = self._store.sample(name)
            if not (sample.is_labelled or sample.is_exported):
                victims.append(name)
                excess -= used
        if excess > 0:
            return False
        # Each is tried, even if one before it has been labelled meanwhile.
        discarded = [self._store.discard(name) for name in victims]
        return all(discarded)

    def _catch_up(self) -> None:
        names = set(self._store.names())
        self._known = {name: entry for name, entry in self._known.items() if name in names}
        for name in names - self._known.keys():
            # A sample that cannot be read is somebody's to mend, and no reason to stop recording.
            with suppress(OSError, InputError):
                sample = self._store.sample(name)
                used = sum(file.stat().st_size for file in sample.folder.iterdir())
                self._known[name] = sample.record, used
