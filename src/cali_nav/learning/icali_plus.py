"""The steps that our default method has beside ICALI's, or in their place."""

import copy

import torch
from torch import Tensor, nn
from torch.nn import functional

from cali_nav.learning import cluster, losses
from cali_nav.learning.class_shares import ShareKeeper
from cali_nav.learning.iteration import Iteration, Players, Step
from cali_nav.learning.steps import DomainGame, Mixing

TEACHER_MEMORY = 0.1
"""The share of the run over which the teacher averages."""
SURVEY_FRAMES = 96
SURE = 0.7
WEAK_PASTED, STRONG_PASTED = 0.7, 0.3
"""The chance of each class being pasted."""


class Teaching(Step):
    """A running average of the network (Tarvainen and Valpola, 2017) labels the target."""

    warms_up = True

    def __init__(self, players: Players) -> None:
        super().__init__(players)
        self.teacher = copy.deepcopy(players.network).eval().requires_grad_(False)
        self.keeper = ShareKeeper(players.layout)
        self.surveyed = nn.Buffer(torch.tensor(False))
        self.class_shares = nn.Buffer(players.layout.shares.mean((1, 2)).repeat(2, 1))
        """Of the source's labels and of the teacher's for the target, over recent batches."""

    @torch.no_grad()
    def forward(self, now: Iteration) -> None:
        self._follow(1 / (1 + min(now.index / 4, TEACHER_MEMORY * self.recipe.steps)))
        if now.progress < self.recipe.warm_up:
            return
        if not self.surveyed:
            self._survey()
        logits = self.keeper(self.teacher(now.batch.target).float().contiguous())
        guesses = losses.one_hot(logits)
        now.guesses = guesses * (losses.probabilities(logits).amax(1, keepdim=True) > SURE)
        seen = torch.stack([now.source_shares.mean((0, 2, 3)), guesses.mean((0, 2, 3))])
        cluster.average([seen])
        self.class_shares.lerp_(seen, 0.02)
        now.class_shares = self.class_shares

    def _follow(self, pace: float) -> None:
        own, student = (net.state_dict().values() for net in (self.teacher, self.players.network))
        for mine, theirs in zip(own, student, strict=True):
            if mine.is_floating_point():
                mine.lerp_(theirs, pace)

    def _survey(self) -> None:
        assert self.players.target
        frames, _ = self.players.target.whole_frames(SURVEY_FRAMES, self.recipe.network.input_size)
        self.keeper.survey(torch.tensor(self.teacher.predict(frames), device=cluster.device()))
        self.surveyed.fill_(True)


class BalancedDomainGame(DomainGame):
    """D sees the source in the target's class shares, so G gains nothing by changing them."""

    def source_weights(self, now: Iteration, verdicts: Tensor) -> Tensor:
        source, target = now.class_shares
        ratios = (target / source.clamp(min=1e-4)).clamp(max=5)
        weights = (now.source_shares * ratios.view(-1, 1, 1)).sum(1, keepdim=True)
        return functional.adaptive_avg_pool2d(weights, (verdicts.shape[2], verdicts.shape[3]))


class TaughtMixing(Mixing):
    """The target's labels are the teacher's sure ones. Any class may be pasted (Tranheden et al.,
    DACS, 2021), so that a pasted edge does not give the class away."""

    def pasted_classes(self, now: Iteration) -> Tensor:
        chances = torch.where(self.weak_classes(now), WEAK_PASTED, STRONG_PASTED)
        return torch.rand(now.guesses.shape[:2], generator=now.rng).to(chances.device) < chances

    def target_labels(self, now: Iteration) -> Tensor:
        return now.guesses
