"""Notices, without the target's labels, when adaptation has done harm.

Agreement and confidence would not do, because self-training raises both whether or not it is right.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cali_nav.declarations import Declared
from cali_nav.learning import losses
from cali_nav.learning.layout import Layout, ahead
from cali_nav.learning.networks.backbone import Backbone
from cali_nav.learning.networks.network import Network
from cali_nav.learning.pools import Pool
from cali_nav.learning.recipe import Recipe

FRAMES = 128
RIDGE = 10.0
COMMON = 0.02
"""Classes with a smaller share of the source are too rare to score on these few frames."""
MARGIN = 0.05
"""A smaller lead is noise. And where there is little to gain, adaptation still calls more free."""


class Verdict(Declared):
    adapted: float
    unadapted: float

    @property
    def keeps_adapted(self) -> bool:
        return self.adapted > (1 + MARGIN) * self.unadapted

    @property
    def sentence(self) -> str:
        scores = f"scores {self.adapted:.3f} against {self.unadapted:.3f} without adaptation"
        if self.keeps_adapted:
            return f"The adapted model is kept: in the check for harm it {scores}."
        return f"Adaptation did not clearly help: it {scores}. The source-only model is kept."


class HarmCheck:
    """Scores a model by two things that must hold if it labels the target well.

    Its labels can teach a fresh classifier to label the source (reverse validation: Zhong et al.,
    2010). And it finds ground ahead as often as the source has it, since the camera drove there.
    """

    def __init__(self, source: Pool, target: Pool, recipe: Recipe) -> None:
        size, self._layout = recipe.network.input_size, Layout.of(source)
        torch.manual_seed(recipe.seed)
        # Features that neither model has shaped.
        backbone = Backbone(recipe.network.backbone, recipe.pretrained, stages=(3,)).eval()
        self._target, _ = target.whole_frames(FRAMES, size)
        images, labels = source.whole_frames(FRAMES, size)
        features = _features(backbone, images)
        self._grid = features.shape[2], features.shape[3]
        shape = torch.empty(0, len(source.classes), *self._grid)
        self._source_truth = _rows(losses.coverage(torch.from_numpy(labels), shape))
        self._source_features = _standardised(features)
        self._target_features = _standardised(_features(backbone, self._target))

    def score(self, network: Network) -> float:
        guesses = losses.one_hot(torch.from_numpy(network.predict(self._target)))
        usual = self._layout.ground_ahead
        found = ahead(guesses)[:, self._layout.ground].sum(1).mean().item()
        score = self._reverse_validation(guesses) * (min(found / usual, 1) if usual else 1)
        return float(np.nan_to_num(score))

    def verdict(self, adapted: Network, unadapted: Network) -> Verdict:
        return Verdict(adapted=self.score(adapted), unadapted=self.score(unadapted))

    def _reverse_validation(self, guesses: Tensor) -> float:
        """The source's mIoU under a linear classifier that is fitted to `guesses`."""
        inputs, truth = self._target_features, self._source_truth
        wanted = _rows(functional.adaptive_avg_pool2d(guesses, self._grid))
        ridge = RIDGE * torch.eye(inputs.shape[1])
        weights = torch.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ wanted)
        found = losses.one_hot(self._source_features @ weights) * truth.sum(1, keepdim=True)
        both = torch.minimum(found, truth).sum(0)
        iou = both / ((found + truth).sum(0) - both)
        return iou[truth.sum(0) > COMMON * truth.sum()].mean().item()


@torch.no_grad()
def _features(backbone: Backbone, images: np.ndarray) -> Tensor:
    return torch.cat([backbone(chunk)[0] for chunk in torch.from_numpy(images).split(8)])


def _rows(maps: Tensor) -> Tensor:
    return maps.permute(0, 2, 3, 1).flatten(0, 2)


def _standardised(features: Tensor) -> Tensor:
    """Within their own domain, and with a constant for the classifier's bias."""
    rows = _rows(features)
    return functional.pad((rows - rows.mean(0)) / (rows.std(0) + 1e-6), (0, 1), value=1)
