"""The steps of the CALI paper's Algorithm 4.1. Numbers in brackets are its equations."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cali_nav.learning import cluster, losses
from cali_nav.learning.iteration import Iteration, Players, Step
from cali_nav.learning.move import Move
from cali_nav.learning.networks.discriminator import discriminator


class Supervision(Step):
    """(14): G and every classifier learn the source's labels."""

    def __init__(self, players: Players) -> None:
        super().__init__(players)
        parts = [players.network.extractor, *players.classifiers]
        self.learn = Move.of(parts, self.recipe, rate=1, decay=self.recipe.weight_decay)

    def forward(self, now: Iteration) -> None:
        features = self.players.network.extractor(now.batch.source)
        logits = [classifier(features) for classifier in self.players.classifiers]
        now.source_features, now.source_logits = features.detach(), logits[0].detach()
        now.source_shares = losses.coverage(now.batch.labels, logits[0])
        loss = torch.stack([self.players.label_loss(each, now.source_shares) for each in logits])
        now.figures["supervised"] = self.learn(loss.mean(), now.progress)


class Separation(Step):
    """(19): the classifiers' weights are pushed apart."""

    def __init__(self, players: Players) -> None:
        super().__init__(players)
        self.part = Move.of(players.classifiers, self.recipe, self.recipe.separation_rate)

    def forward(self, now: Iteration) -> None:
        first, second = (classifier.parameters() for classifier in self.players.classifiers)
        now.figures["similarity"] = self.part(losses.weight_similarity(first, second), now.progress)


class DomainGame(Step):
    """(15): G makes target features pass for source ones, and then D learns to tell them apart."""

    def __init__(self, players: Players) -> None:
        super().__init__(players)
        recipe = self.recipe
        inputs, parts = self.deceivers()
        self.discriminator = discriminator(inputs, recipe.discriminator).to(cluster.device())
        self.deceive = Move.of(parts, recipe, recipe.domain_rate)
        weights = self.discriminator.parameters()
        adam = torch.optim.Adam(weights, recipe.discriminator_rate, betas=(0.9, 0.99), fused=True)
        self.detect = Move(adam, recipe)

    def deceivers(self) -> tuple[int, list[nn.Module]]:
        """The width of what D sees, and the parts that play against it."""
        return self.players.network.extractor.width, [self.players.network.extractor]

    def shown(self, features: Tensor, logits: Tensor) -> Tensor:
        return features

    def source_weights(self, now: Iteration, verdicts: Tensor) -> Tensor | None:
        return None

    def forward(self, now: Iteration) -> None:
        features = self.players.network.extractor(now.batch.target)
        logits = self.players.network.classifier(features)
        now.target_logits = logits.detach()
        target = self.shown(features, logits)
        # As in any GAN, G aims at the wrong verdict: raising D's own loss gives no gradient
        # once D is sure.
        passing = losses.domain_loss(self.discriminator(target), is_source=True)
        now.figures["deception"] = self.deceive(passing, now.progress)
        on_source = self.discriminator(self.shown(now.source_features, now.source_logits))
        mistakes = losses.domain_loss(on_source, True, self.source_weights(now, on_source))
        mistakes = mistakes + losses.domain_loss(self.discriminator(target.detach()), False)
        now.figures["discriminator"] = self.detect(mistakes, now.progress)


class OutputGame(DomainGame):
    """The first stage of Ahmed et al.: D sees the predictions, and the whole network plays."""

    def deceivers(self) -> tuple[int, list[nn.Module]]:
        network = self.players.network
        return network.class_count, [network.extractor, network.classifier]

    def shown(self, features: Tensor, logits: Tensor) -> Tensor:
        return losses.probabilities(logits)


class ClassGame(Step):
    """(18): G makes the classifiers agree on the target, and then they look for a disagreement."""

    def __init__(self, players: Players) -> None:
        super().__init__(players)
        self.reconcile = Move.of([players.network.extractor], self.recipe, self.recipe.class_rate)
        self.dispute = Move.of(players.classifiers, self.recipe, self.recipe.class_rate)

    def forward(self, now: Iteration) -> None:
        features = self.players.network.extractor(now.batch.target)
        first, second = (classifier(features) for classifier in self.players.classifiers)
        now.target_logits = first.detach()
        now.figures["discrepancy"] = self.reconcile(losses.discrepancy(first, second), now.progress)
        first, second = (classifier(features.detach()) for classifier in self.players.classifiers)
        self.dispute(-losses.discrepancy(first, second), now.progress)


class Alternation(Step):
    """Lines 5 to 7: the games change over every I iterations, starting with the first."""

    def __init__(self, players: Players, *games: Step) -> None:
        super().__init__(players)
        self.games = nn.ModuleList(games)

    def forward(self, now: Iteration) -> None:
        self.games[(now.index + 1) // self.recipe.interval % len(self.games)](now)


class Mixing(Step):
    """(13) and (20): G and C1 learn from target views with the source's weak classes pasted in."""

    MEMORY = 0.95

    def __init__(self, players: Players) -> None:
        super().__init__(players)
        network = players.network
        parts = [network.extractor, network.classifier]
        self.learn = Move.of(parts, self.recipe, self.recipe.mixing_rate)
        self.overlaps = nn.Buffer(torch.zeros(2, network.class_count, device=cluster.device()))
        """Each class's intersection and union on the source, over recent batches."""

    def forward(self, now: Iteration) -> None:
        chosen, guesses = self.pasted_classes(now), self.target_labels(now)
        images, shares = mixed(now, chosen, now.batch.recoloured_target, guesses)
        loss = self.players.label_loss(self.players.network(images), shares)
        now.figures["mixed"] = self.learn(loss, now.progress)

    def pasted_classes(self, now: Iteration) -> Tensor:
        return self.weak_classes(now).expand(len(now.batch.source), -1)

    def target_labels(self, now: Iteration) -> Tensor:
        return losses.one_hot(now.target_logits)

    def weak_classes(self, now: Iteration) -> Tensor:
        """Of the classes that the source has, those with the lowest IoU."""
        true = now.source_shares
        found = losses.one_hot(now.source_logits) * true.sum(1, keepdim=True)
        both = torch.minimum(true, found).sum((0, 2, 3))
        overlaps = torch.stack([both, (true + found).sum((0, 2, 3)) - both])
        cluster.average([overlaps])
        self.overlaps.lerp_(overlaps, 1 - self.MEMORY)
        iou = (self.overlaps[0] / self.overlaps[1]).nan_to_num(torch.inf)
        return iou.argsort().argsort() < (self.recipe.weak_share * iou.isfinite().sum()).round()


def mixed(now: Iteration, chosen: Tensor, target: Tensor, guesses: Tensor) -> tuple[Tensor, Tensor]:
    """(13). `chosen` says, for each frame and class, whether it is taken from the source."""
    table = functional.pad(chosen, (0, 256 - chosen.shape[1]))
    mask = table.gather(1, now.batch.labels.flatten(1).long()).view_as(now.batch.labels)
    pasted = now.source_shares * chosen[..., None, None]
    shares = pasted + guesses * (1 - pasted.sum(1, keepdim=True))
    return torch.where(mask[..., None], now.batch.source, target), shares
