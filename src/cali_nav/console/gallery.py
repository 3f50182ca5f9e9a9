"""The recorder's store, as the page shows it."""

import socket
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from cali_nav.console.lookout import Lookout
from cali_nav.datasets.pictures import jpeg_of
from cali_nav.errors import InputError
from cali_nav.nodes import topics
from cali_nav.reporting.contact_sheet import thumbnails
from cali_nav.samples.cvat_export import write_archive
from cali_nav.samples.store import Store


@dataclass(frozen=True)
class Card:
    name: str
    reason: str
    score: float
    state: str


class Gallery:
    def __init__(self, lookout: Lookout) -> None:
        heard = lookout.healths.get("hard_sample_recorder")
        if not (heard and (folder := heard.message.figures.get(topics.STORE))):
            raise InputError("The recorder has not said where its store is.")
        if (host := heard.message.figures.get(topics.HOST)) != socket.gethostname():
            raise InputError(f"The samples are on {host}. Run the console there to see them.")
        self._store = Store(Path(folder))

    def cards(self) -> list[Card]:
        """The newest first."""
        samples = reversed(self._store.samples())
        return [Card(s.name, s.record.reason, s.record.score, s.state) for s in samples]

    def thumbnail(self, name: str) -> bytes:
        if name not in self._store.names():
            raise InputError(f"There is no sample '{name}'.")
        return jpeg_of(thumbnails(self._store.sample(name))[1], quality=80)

    def discard(self, name: str) -> str:
        if not self._store.discard(name):
            raise InputError("A sample that is labelled or exported is never discarded.")
        return "Discarded."

    def export(self, file: IO[bytes]) -> None:
        """Those that have no labels yet."""
        samples = [sample for sample in self._store.samples() if not sample.is_labelled]
        if not samples:
            raise InputError("There are no samples without labels.")
        write_archive(self._store.mark_exported(samples), file)
