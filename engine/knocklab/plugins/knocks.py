"""What follows from a game's `KNOCK`: the solver's view of it, `solved`, and a formula's chart."""

from dataclasses import replace
from types import ModuleType

import numpy as np

from knocklab.kit import Array, Facts, Knock, Record
from knocklab.model.facts import CASES, OWN_TURNS, Chart
from knocklab.model.game import Game, StartingHand
from knocklab.model.strategy import KNOCK
from knocklab.plugins.defaults import inline_in
from knocklab.solver.strategy import GROUPS, Cell, Solvable, place_of, solved_strategy
from knocklab.solver.terms import Terms


def _terms(knock: Knock, unit: str = "") -> Terms:
    ends = {"best": knock.best, "worst": knock.worst}
    return Terms.of(key=knock.number, meaning=knock.meaning, unit=unit, **ends)


def with_knock(game: Game, rules: ModuleType, knock: Knock) -> Game:
    terms = _terms(knock, game.unit)
    number, turn, taken = knock.number, knock.turn, knock.taken
    best, step, last_level = terms.best, terms.step, terms.last_level

    def number_of_hand(view: Record) -> int:
        return int(view[number])

    def cell_of_knock(view: Record) -> Cell:
        """Kept within bounds, which compiled code would not check."""
        level = min(max((int(view[number]) - best) * step, 0), last_level)
        return min(max(int(view[taken]), 0), GROUPS - 1), max(int(view[turn]), 1), level

    cell = inline_in(rules, cell_of_knock)

    def situation_of_knock(view: Record) -> int:
        return place_of(cell(view))

    # Until it is given limits, `solved` knocks as its base does, or else halfway.
    base = next(iter(game.strategies[1:]), game.strategies[0])  # its own, or else `random`
    usual = [it.default for it in base.parameters if it.only_knock]
    numbers = terms.numbers
    limit = next((it for it in numbers if it in usual), numbers[len(numbers) // 2])
    offer = game.decisions.at, game.decisions.names.index(KNOCK), game.decisions.offers[KNOCK]
    solved = solved_strategy(game.rules, offer, cell, base, [(limit,)] * GROUPS, terms)
    dealt = StartingHand(f"{terms.name.capitalize()} dealt", inline_in(rules, number_of_hand))
    return replace(
        game,
        knock=Solvable(situation=inline_in(rules, situation_of_knock), terms=terms),
        strategies=(*game.strategies, solved),
        starting_hand=dealt,
    )


def knock_chart(knock: Knock, facts: Facts, sample: Array) -> Chart:
    """For the first player of two. The view's other fields stay as in the sample."""
    terms = _terms(knock)
    numbers = terms.numbers
    views = np.repeat(sample, len(numbers) * len(OWN_TURNS)).reshape(len(numbers), -1)
    views[knock.number], views[knock.turn] = np.array(numbers)[:, None], 2 * np.array(OWN_TURNS) - 1
    cases = {label: views.copy() for label in CASES}
    for takes, case in enumerate(cases.values()):
        case[knock.taken] = takes

    def differing(views: Array) -> frozenset[str]:
        of_view = (it for it in facts if not it.of_action)
        return frozenset(it.name for it in of_view if len(set(map(it.read, views))) > 1)

    corners = np.array([case[0, 0] for case in cases.values()])
    titles = "Own turn", terms.name.capitalize()
    varied = differing(cases[CASES[0]].ravel())
    return Chart(titles, OWN_TURNS, numbers, cases, varied, differing(corners))
