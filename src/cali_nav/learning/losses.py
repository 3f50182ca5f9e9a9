"""Losses. Numbers in brackets are equations of the CALI paper.

Logits and shares are (batch, classes, height, width).
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

RMI_SIDE = 3
RMI_RIDGE = 5e-4
FOCAL_WEIGHT = 0.75


def coverage(labels: Tensor, logits: Tensor) -> Tensor:
    """The share of each logit's cell that each class covers; unlabelled pixels count for none.

    Training on these is many times cheaper than enlarging the logits to the labels.
    """
    _, class_count, height, width = logits.shape
    samples = functional.interpolate(labels[:, None], (2 * height, 2 * width), mode="nearest-exact")
    classes = torch.arange(class_count, dtype=labels.dtype, device=labels.device)
    return functional.avg_pool2d((samples == classes.view(-1, 1, 1)).float(), 2)


def probabilities(logits: Tensor) -> Tensor:
    # A softmax across interleaved channels is several times slower on a CPU.
    return logits.float().contiguous().softmax(1)


def one_hot(scores: Tensor) -> Tensor:
    """Each cell wholly given to its likeliest class."""
    scores = scores.contiguous()
    best = (scores == scores.amax(1, keepdim=True)).float()
    return best / best.sum(1, keepdim=True)


def class_weights(amounts: Tensor) -> Tensor:
    """Classes with less than their share of the pixels, such as water, count up to threefold."""
    return (amounts.mean() / amounts).sqrt().clamp(1, 3)


def cross_entropy(logits: Tensor, shares: Tensor, weights: Tensor, focus: float = 0) -> Tensor:
    """(14) and (20), over the labelled cells. A `focus` above 0 makes it the focal loss."""
    surprise = -logits.float().contiguous().log_softmax(1)
    if focus:
        surprise = surprise * (1 - (-surprise).exp()) ** focus
    return ((shares * surprise).sum((0, 2, 3)) * weights).sum() / shares.sum().clamp(min=1)


def region_mutual_information(logits: Tensor, shares: Tensor) -> Tensor:
    """Minus the lower bound of Zhao et al. (NeurIPS 2019), averaged over frames and classes.

    The bound is half the log-determinant of the covariance that the labels of a neighbourhood
    keep once its prediction is known.
    """
    predicted = probabilities(logits) * shares.sum(1, keepdim=True)

    def neighbourhoods(maps: Tensor) -> Tensor:
        pooled = functional.avg_pool2d(maps.flatten(0, 1)[:, None], 2)
        points = functional.unfold(pooled, RMI_SIDE).double()
        return points - points.mean(2, keepdim=True)

    true, found = neighbourhoods(shares), neighbourhoods(predicted)
    ridge = RMI_RIDGE * torch.eye(RMI_SIDE**2, dtype=torch.float64, device=logits.device)
    shared = true @ found.mT
    left = true @ true.mT - shared @ torch.linalg.solve(found @ found.mT + ridge, shared.mT)
    return (torch.linalg.slogdet(left + ridge).logabsdet.mean() / (2 * RMI_SIDE**2)).float()


def focal_rmi(logits: Tensor, shares: Tensor, weights: Tensor) -> Tensor:
    """(8) of Ahmed et al., with their γ = 1 and λ = 0.75."""
    focal = cross_entropy(logits, shares, weights, focus=1)
    return FOCAL_WEIGHT * focal + (1 - FOCAL_WEIGHT) * region_mutual_information(logits, shares)


def domain_loss(verdicts: Tensor, is_source: bool, weights: Tensor | None = None) -> Tensor:
    """(16) or (17), from the discriminator's logits of "source"."""
    losses = functional.softplus(-verdicts.float() if is_source else verdicts.float())
    if weights is None:
        return losses.mean()
    return (losses * weights).sum() / weights.sum().clamp(min=1e-6)


def discrepancy(first: Tensor, second: Tensor) -> Tensor:
    """(18): the L1 distance between two classifiers' distributions, over the class count."""
    return (probabilities(first) - probabilities(second)).abs().mean()


def weight_similarity(first: Iterable[Tensor], second: Iterable[Tensor]) -> Tensor:
    """(19): the cosine between two classifiers' weights."""
    vectors = (torch.cat([weight.flatten() for weight in weights]) for weights in (first, second))
    return nn.CosineSimilarity(dim=0)(*vectors)
