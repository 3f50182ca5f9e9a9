"""Curves and sample pictures for TensorBoard."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

from cali_nav.geometry.arrays import Pixels
from cali_nav.learning.iteration import Iteration
from cali_nav.learning.training import Training
from cali_nav.perception.classes import Colour
from cali_nav.perception.prediction import Prediction
from cali_nav.reporting.overlay import with_labels

CURVE_POINTS, PICTURE_TIMES, PICTURES = 200, 10, 4


class Board:
    def __init__(self, folder: Path, training: Training, colours: tuple[Colour, ...]) -> None:
        # Purging hides what an earlier run wrote past the step from which this one goes on.
        self._writer = SummaryWriter(folder, purge_step=int(training.done) + 1, flush_secs=10)
        self._training, self._colours = training, colours
        self._recent: dict[str, list[Tensor]] = defaultdict(list)
        self.means: dict[str, float] = {}

    def note(self, now: Iteration) -> None:
        for name, value in now.figures.items():
            self._recent[name].append(value)
        step, steps = now.index + 1, self._training.recipe.steps
        if step % max(steps // CURVE_POINTS, 1) == 0:
            for name, values in self._recent.items():
                self.means[name] = torch.stack(values).mean().item()
                self._writer.add_scalar(f"loss/{name}", self.means[name], step)
            self._recent.clear()
        if step % max(steps // PICTURE_TIMES, 1) == 0:
            for domain, images in (("source", now.batch.source), ("target", now.batch.target)):
                if len(images):
                    self._writer.add_image(domain, self._sheet(images), step, dataformats="HWC")

    def close(self) -> None:
        self._writer.close()

    def _sheet(self, images: Tensor) -> Pixels:
        """Views above, and what the network makes of them below."""
        views = images[:PICTURES].cpu().numpy()
        painted = [
            with_labels(view, Prediction(logits).labels(view.shape[1::-1]), self._colours)
            for view, logits in zip(views, self._training.network.predict(views), strict=True)
        ]
        return np.vstack([np.hstack(list(views)), np.hstack(painted)])
