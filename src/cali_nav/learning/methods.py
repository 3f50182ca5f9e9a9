"""Each method, as the steps that follow supervision in an iteration."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from cali_nav.learning.icali_plus import BalancedDomainGame, TaughtMixing, Teaching
from cali_nav.learning.iteration import Players, Step
from cali_nav.learning.recipe import Method
from cali_nav.learning.steps import (
    Alternation,
    ClassGame,
    DomainGame,
    Mixing,
    OutputGame,
    Separation,
    Supervision,
)


@dataclass(frozen=True)
class Plan:
    steps: Callable[[Players], list[Step]]
    two_classifiers: bool = False
    checks_for_harm: bool = False
    """A source-only model is trained too, and is kept if the adapted one seems worse."""
    supervision: Callable[[Players], Step] = Supervision


def _slowed(players: Players, share: float) -> Players:
    """With the games at a share of the recipe's rates."""
    recipe = players.recipe
    rates = {"domain_rate": share * recipe.domain_rate, "class_rate": share * recipe.class_rate}
    return replace(players, recipe=recipe.changed(rates))


def _cali(players: Players) -> list[Step]:
    return [Separation(players), Alternation(players, DomainGame(players), ClassGame(players))]


def _icali_plus(players: Players) -> list[Step]:
    # At their full rates the games undo some of what the teacher achieves.
    gently = _slowed(players, 0.25)
    games = Alternation(players, BalancedDomainGame(gently), ClassGame(gently))
    return [Teaching(players), Separation(players), games, TaughtMixing(players)]


PLANS: dict[Method, Plan] = {
    "source-only": Plan(lambda players: []),
    "da": Plan(lambda players: [DomainGame(players)]),
    "ca": Plan(lambda players: [Separation(players), ClassGame(players)], two_classifiers=True),
    "cali": Plan(_cali, two_classifiers=True),
    "icali": Plan(lambda players: [*_cali(players), Mixing(players)], two_classifiers=True),
    "output-space": Plan(lambda players: [OutputGame(_slowed(players, 0.15))]),
    "icali-plus": Plan(_icali_plus, two_classifiers=True, checks_for_harm=True),
}
