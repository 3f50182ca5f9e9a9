import copy
from typing import get_args

import pytest
import torch

from cali_nav.learning import losses, steps
from cali_nav.learning.batches import Batch
from cali_nav.learning.iteration import Iteration
from cali_nav.learning.methods import PLANS
from cali_nav.learning.move import Move
from cali_nav.learning.recipe import Method
from cali_nav.learning.training import Training
from support.data import write_set
from support.learning import TINY, pools


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = write_set(tmp_path_factory.mktemp("data"), 4)
    return pools(root, root)


def moves_of(method, data, iterations):
    """For each iteration, what each of its moves changed, in order."""
    training = Training(PLANS[method], TINY, *data)
    parts = {"G": training.network.extractor, "C1": training.network.classifier}
    parts |= {"C2": training.rival} if training.rival else {}
    for game in training.modules():
        if isinstance(game, steps.DomainGame):
            parts["D"] = game.discriminator
    seen, log = {}, []

    def note(*_):
        now = {n: torch.cat([w.flatten() for w in part.parameters()]) for n, part in parts.items()}
        log.append(" ".join(name for name in seen if not torch.equal(now[name], seen[name])))
        seen.update(now)

    note()
    for move in training.modules():
        if isinstance(move, Move):
            move.register_forward_hook(note)
    for _ in zip(range(iterations), (log.clear() or training.iterations()), strict=False):
        yield log.copy()
        log.clear()


SUPERVISE, SEPARATE, MIX = ["G C1 C2"], ["C1 C2"], ["G C1"]
DOMAIN_GAME, CLASS_GAME = ["G", "D"], ["G", "C1 C2"]
ALGORITHM = [
    SUPERVISE + SEPARATE + game for game in (DOMAIN_GAME, CLASS_GAME, CLASS_GAME, DOMAIN_GAME)
]
EXPECTED = {
    "source-only": [["G C1"]] * 4,
    "da": [["G C1", *DOMAIN_GAME]] * 4,
    "ca": [SUPERVISE + SEPARATE + CLASS_GAME] * 4,
    "cali": ALGORITHM,
    "icali": [moves + MIX for moves in ALGORITHM],
    "icali-plus": [moves + MIX for moves in ALGORITHM],
    "output-space": [["G C1", "G C1", "D"]] * 4,
}


@pytest.mark.parametrize("method", get_args(Method))
def test_each_step_moves_its_own_weights_and_g_moves_before_its_opponent(method, data):
    assert list(moves_of(method, data, 4)) == EXPECTED[method]


def after_supervision(method, data):
    training = Training(
        PLANS[method], TINY.changed({"domain_rate": 0.01, "class_rate": 0.01}), *data
    )
    now = next(training.iterations())
    return training, now


def test_in_the_domain_game_g_helps_the_target_pass_and_d_learns_to_catch_it(data):
    training, now = after_supervision("da", data)
    (game,) = training.adaptation
    old_g, old_d = copy.deepcopy(training.network.extractor), copy.deepcopy(game.discriminator)
    game(now)
    old, new = old_g(now.batch.target), training.network.extractor(now.batch.target)
    assert losses.domain_loss(old_d(new), True) < losses.domain_loss(old_d(old), True)

    def mistakes(d):
        return losses.domain_loss(d(now.source_features), True) + losses.domain_loss(d(old), False)

    assert mistakes(game.discriminator) < mistakes(old_d)


def test_in_the_class_game_g_lowers_the_discrepancy_and_the_classifiers_raise_it(data):
    training, now = after_supervision("ca", data)
    players = [training.network.extractor, training.network.classifier, training.rival]
    old_g, *old_classifiers = copy.deepcopy(players)
    for step in training.adaptation:
        step(now)

    def discrepancy(g, classifiers):
        return losses.discrepancy(*(c(g(now.batch.target)) for c in classifiers))

    def similarity(classifiers):
        return losses.weight_similarity(*(c.parameters() for c in classifiers))

    assert discrepancy(players[0], old_classifiers) < discrepancy(old_g, old_classifiers)
    assert discrepancy(old_g, players[1:]) > discrepancy(old_g, old_classifiers)
    assert similarity(players[1:]) < similarity(old_classifiers)


def row_of_cells(source_labels, source_guesses):
    labels = torch.tensor([[source_labels]], dtype=torch.uint8)
    source = torch.full((*labels.shape, 3), 200, dtype=torch.uint8)
    now = Iteration(0, 0, Batch(source, labels, 0 * source, 0 * source, labels), torch.Generator())
    now.source_logits = torch.eye(6)[source_guesses].T[None, :, None]
    now.source_shares = losses.coverage(labels, now.source_logits)
    return now


def test_icali_pastes_the_classes_of_lowest_iou_with_their_labels(data):
    mixing = Training(PLANS["icali"], TINY, *data).adaptation[-1]
    now = row_of_cells([0, 0, 0, 1, 2, 2, 5, 255], source_guesses=[0, 0, 0, 2, 2, 2, 5, 3])
    chosen = mixing.pasted_classes(now)
    assert chosen[0].nonzero().flatten().tolist() == [1, 2]
    guesses = torch.eye(6)[[4] * 8].T[None, :, None]
    images, shares = steps.mixed(now, chosen, now.batch.target, guesses)
    assert images[0, 0, :, 0].tolist() == [0, 0, 0, 200, 200, 200, 0, 0]
    assert shares.argmax(1).flatten().tolist() == [4, 4, 4, 1, 2, 2, 4, 4]
    assert (shares.sum(1) == 1).all()


def test_the_balanced_game_shows_d_the_source_in_the_targets_shares(data):
    game = Training(PLANS["icali-plus"], TINY, *data).adaptation[2].games[0]
    now = row_of_cells([0, 0, 0, 1], [0] * 4)
    now.class_shares = torch.tensor([[0.75, 0.25, 0, 0, 0, 0], [0.5, 0.5, 0, 0, 0, 0]])
    weights = game.source_weights(now, torch.zeros(1, 1, 1, 4)).flatten()
    assert weights[:3].sum().item() == pytest.approx(weights[3].item())
