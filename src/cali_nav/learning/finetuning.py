"""Teaches a model a few new labels, without its forgetting the old places."""

import copy
from functools import partial

import torch
from torch import nn

from cali_nav.learning.methods import Plan
from cali_nav.learning.networks.network import Network
from cali_nav.learning.pools import Pool
from cali_nav.learning.recipe import Recipe
from cali_nav.learning.replay import Replay
from cali_nav.learning.training import Training
from cali_nav.progress import progress_bar


def finetune(old: Network, labelled: Pool, replay: Pool, recipe: Recipe) -> Network:
    """`labelled` may have more classes than `old`, after its own."""
    torch.manual_seed(recipe.seed)
    plan = Plan(lambda players: [], supervision=partial(Replay, old=old))
    training = Training(plan, recipe, labelled, replay, with_classes(old, len(labelled.classes)))
    with progress_bar("Fine-tuning", recipe.steps) as show:
        for now in training.iterations():
            show(now.index + 1, f"loss {now.figures['supervised']:.3f}")
    return training.network


@torch.no_grad()
def with_classes(old: Network, class_count: int) -> Network:
    """A copy with room for new classes, which start with the mean of the old ones' scores."""
    network = copy.deepcopy(old)
    network.class_count = class_count
    for layer in network.output_layers:
        for name, values in list(layer.named_parameters()):
            mean = values.mean(0, keepdim=True)
            added = mean.expand(class_count - len(values), *values.shape[1:])
            setattr(layer, name, nn.Parameter(torch.cat([values, added])))
        layer.out_channels = class_count
    return network
