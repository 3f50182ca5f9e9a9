"""Fine-tuning's one step: (12) of Ahmed et al."""

import copy

import torch
from torch.nn import functional

from cali_nav.learning import cluster, losses
from cali_nav.learning.iteration import Iteration, Players
from cali_nav.learning.networks.network import Network
from cali_nav.learning.steps import Supervision

TRUTH_SHARE = 0.5
"""The say that an old place's own labels have. The teacher alone lets rare classes fade."""


class Replay(Supervision):
    """Learns the new labels, while on frames of the old places it keeps to the old model's answers.

    The new labels are the batch's source, and the old places are its target.
    """

    def __init__(self, players: Players, old: Network) -> None:
        super().__init__(players)
        frozen = copy.deepcopy(old).to(cluster.device()).eval().requires_grad_(False)
        self._old = frozen.forward

    def forward(self, now: Iteration) -> None:
        batch = now.batch
        # Recoloured, an old place would resemble the new one, whose labels may disagree with it.
        new, replayed = self.players.network(torch.cat([batch.source, batch.target])).chunk(2)
        answers = losses.probabilities(self._old(batch.target))
        # The old places hold none of the classes that are new.
        answers = functional.pad(answers, (0, 0, 0, 0, 0, new.shape[1] - answers.shape[1]))
        truth = TRUTH_SHARE * losses.coverage(batch.target_labels, replayed)
        answers = truth + answers * (1 - truth.sum(1, keepdim=True))
        learning = self.players.label_loss(new, losses.coverage(batch.labels, new))
        keeping = self.players.label_loss(replayed, answers)
        self.learn(learning + keeping, now.progress)
        now.figures |= {"supervised": learning.detach(), "replay": keeping.detach()}
