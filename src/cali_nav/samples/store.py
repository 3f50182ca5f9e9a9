"""A folder of samples that survives a kill or a full disk, and that several programs may use.

Everything is written under `incoming/`, synced, and renamed into place. Writers take turns by a
lock; readers need none.
"""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from cali_nav.datasets.pictures import is_litter
from cali_nav.errors import InputError
from cali_nav.samples.durable import locked, publish, sync, write_synced
from cali_nav.samples.sample import EXPORTED, IMAGE, LABELS, Sample

FORMAT = 1
MANIFEST = "store.json"


def is_store(path: Path) -> bool:
    return (path / MANIFEST).is_file()


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._samples, self._incoming = root / "samples", root / "incoming"
        if not is_store(root):
            raise InputError(f"{root} is not a sample store: it has no {MANIFEST}.")
        try:
            version = json.loads((root / MANIFEST).read_bytes())["format"]
        except (ValueError, KeyError, TypeError):
            raise InputError(f'{root / MANIFEST} must hold {{"format": {FORMAT}}}.') from None
        if version != FORMAT:
            raise InputError(f"{root} has format {version}; this version reads format {FORMAT}.")

    @classmethod
    def open_or_create(cls, root: Path) -> "Store":
        root.mkdir(parents=True, exist_ok=True)
        with locked(root):
            if not is_store(root):
                if not all(map(is_litter, root.iterdir())):
                    raise InputError(f"{root} holds other files. Choose a new folder for samples.")
                write_synced(root / f".{MANIFEST}", json.dumps({"format": FORMAT}).encode())
                publish(root / f".{MANIFEST}", root / MANIFEST)
        return cls(root)

    def names(self) -> list[str]:
        folders = self._samples.iterdir() if self._samples.exists() else ()
        return sorted(path.name for path in folders if not is_litter(path) and path.is_dir())

    def sample(self, name: str) -> Sample:
        return Sample.read(self._samples / name)

    def samples(self) -> list[Sample]:
        """In the order in which they were seen."""
        found = []
        for name in self.names():
            try:
                found.append(self.sample(name))
            except (FileNotFoundError, InputError) as error:
                # The recorder may evict one at any moment.
                if (self._samples / name).exists():
                    print(f"A sample is left out: {error}", file=sys.stderr)
        return sorted(found, key=lambda sample: (sample.record.recording, sample.record.stamp))

    def add(self, name: str, files: Mapping[str, bytes]) -> str:
        """Gives the name that it got. Nothing is replaced, and no picture is stored twice."""
        name = "".join(c if c.isprintable() and c not in "/\\" else "_" for c in name)
        name = name.strip(". ").encode()[:200].decode(errors="ignore") or "frame"
        with self._writing():
            for suffix in count(1):
                folder = self._samples / (name if suffix == 1 else f"{name}-{suffix}")
                if not folder.exists():
                    break
                if (folder / IMAGE).read_bytes() == files[IMAGE]:
                    return folder.name
            (staged := self._incoming / "sample").mkdir()
            for file, content in files.items():
                write_synced(staged / file, content)
            sync(staged)
            publish(staged, folder)
        return folder.name

    def mark_exported(self, samples: Iterable[Sample]) -> list[Sample]:
        """Gives those that are still there, which from now on are never evicted."""
        with self._writing():
            present = [sample for sample in samples if sample.folder.exists()]
            for sample in present:
                (sample.folder / EXPORTED).touch()
                sync(sample.folder)
        return present

    def label(self, labels: Mapping[str, bytes]) -> None:
        """Gives the named samples these label files. Earlier labels stay, under a number."""
        with self._writing():
            for index, (name, content) in enumerate(labels.items()):
                if not (self._samples / name).is_dir():
                    raise InputError(f"The sample '{name}' has left {self.root}.")
                write_synced(self._incoming / str(index), content)
                if (old := self._samples / name / LABELS).exists() and old.read_bytes() != content:
                    write_synced(self._incoming / f"{index}.old", old.read_bytes())
            for index, name in enumerate(labels):
                folder = self._samples / name
                if (old := self._incoming / f"{index}.old").exists():
                    earlier = (folder / f"labels.{number}.png" for number in count(1))
                    publish(old, next(path for path in earlier if not path.exists()))
                publish(self._incoming / str(index), folder / LABELS)

    def discard(self, name: str) -> bool:
        """False for a sample that is labelled or exported, which stays."""
        if name not in self.names():
            return True
        with self._writing(), suppress(FileNotFoundError):
            sample = self.sample(name)
            if sample.is_labelled or sample.is_exported:
                return False
            sample.folder.rename(self._incoming / "discarded")
        return True

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with locked(self.root):
            shutil.rmtree(self._incoming, ignore_errors=True)
            for folder in (self._samples, self._incoming):
                folder.mkdir(exist_ok=True)
            try:
                yield
            finally:
                shutil.rmtree(self._incoming, ignore_errors=True)
