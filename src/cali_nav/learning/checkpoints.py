"""Keeps a run on disk, so that the same command goes on after a kill."""

import fcntl
import os
import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from cali_nav.errors import InputError
from cali_nav.learning import cluster
from cali_nav.learning.training import Training

FORMAT = 1


class Checkpoint:
    def __init__(self, path: Path, run: str, period: float) -> None:
        """`run` describes the data and every setting. `period` is in seconds."""
        self.path, self._run, self._period = path, run, period
        self._saved_at = time.monotonic()

    def restore(self, training: Training) -> None:
        saved = cluster.from_first(self._read)
        if saved is None:
            return
        if (saved["format"], saved["run"]) != (FORMAT, self._run):
            raise InputError(
                f"{self.path} is of an unfinished run with other data or settings. "
                f"Repeat that command to finish it, delete {self.path.parent}, or change --out."
            )
        training.load_state_dict(saved["state"])

    def save_if_due(self, training: Training) -> None:
        finished = training.done == training.recipe.steps
        due = finished or time.monotonic() > self._saved_at + self._period
        if cluster.rank() == 0 and due:
            self._save(training)

    def _save(self, training: Training) -> None:
        if not all(weight.isfinite().all() for weight in training.network.parameters()):
            raise InputError(f"Training diverged by step {int(training.done)}. Lower the rates.")
        partial = self.path.with_suffix(".partial")
        with partial.open("wb") as file:
            torch.save({"format": FORMAT, "run": self._run, "state": training.state_dict()}, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self.path)
        self._saved_at = time.monotonic()

    def _read(self) -> dict | None:
        try:
            return torch.load(self.path, map_location="cpu") if self.path.exists() else None
        except (RuntimeError, EOFError, pickle.UnpicklingError):
            raise InputError(f"{self.path} is damaged. Delete it to start again.") from None


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Two runs in one folder would overwrite each other's checkpoints."""
    if cluster.rank():
        yield
        return
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is using {folder}. Choose another --out.") from None
        yield
