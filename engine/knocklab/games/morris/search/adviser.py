"""Morris's adviser: every turn searched ever deeper, and the endgame tables."""

from math import tanh

from knocklab.games.morris.house_rules import MAX_TURNS
from knocklab.games.morris.positions import legal_turns
from knocklab.games.morris.reasons import After, facts
from knocklab.games.morris.search import analysis
from knocklab.games.morris.search.alphabeta import (
    DECIDED,
    MAX_DEPTH,
    NO_BUDGET,
    UNSETTLED,
    WIN,
    Desk,
)
from knocklab.games.morris.search.evaluation import TUNED_WEIGHTS
from knocklab.games.morris.strategies.champion import TABLES
from knocklab.games.morris.words import action_name
from knocklab.kit import Record
from knocklab.model.advice import Judgement, explained
from knocklab.model.study import Figure

NODES_A_SAMPLE = 50_000
LEAST_DEPTH = 4  # whatever the budget
MAN = TUNED_WEIGHTS.men
CLOSE = MAN // 2  # evaluations swing by about this much from one depth to the next
TABLE_MEN = int(str(TABLES.default))
# From a rating to its result, fitted to the champion's games. See docs/benchmarks.md.
MOST, SCALE, SCALES = 0.99, 400, (326, 458)  # the scale with its interval


def expected(rating: int, scale: float = SCALE) -> float:
    return MOST * tanh(rating / scale)


class Search:
    """A proved value has no interval. Any other is a rating. A draw counts as half a win."""

    def __init__(self, state: Record, samples: int) -> None:
        self._view = view = state["seen"].copy()
        self._after = {action_name(it): After.of(state, it) for it in legal_turns(view)}
        self._solved = analysis.is_solved(view, TABLE_MEN)
        self._turns_left = MAX_TURNS - int(view["played"])
        self._budget, self._nodes = samples * NODES_A_SAMPLE, 0
        self._found: tuple[int, dict[str, int]] = 0, {}  # the last finished depth, with its values
        self._desk: Desk | None = None
        self._done = False

    @property
    def share(self) -> float:
        searching = int(desk.searches[0]["nodes"]) if (desk := self._desk) else 0
        return 1.0 if self._done else min((self._nodes + searching) / self._budget, 0.99)

    @property
    def basis(self) -> str:
        return "the endgame tables" if self._solved else f"a search {self._found[0]} turns deep"

    def halt(self) -> None:
        if desk := self._desk:
            desk.searches[0]["budget"] = 0

    def step(self) -> None:
        depth = self._found[0] + 1
        desk = analysis.prepared_for(self._view, depth, TABLE_MEN)
        job = desk.searches[0]
        job["budget"] = NO_BUDGET if depth <= LEAST_DEPTH else max(self._budget - self._nodes, 1)
        self._desk = desk
        values = analysis.search_each(desk, legal_turns(self._view), depth)
        self._desk = None
        if UNSETTLED in values.values():
            self._done = bool(job["budget"])
            return
        self._nodes += int(job["nodes"])
        self._found = depth, values
        # A win that was found in the tables may have a quicker one beyond the horizon.
        settled = all(WIN - abs(value) <= depth for value in values.values())
        self._done = settled or self._solved or depth == min(MAX_DEPTH, self._turns_left)

    def _is_exact(self, depth: int) -> bool:
        return self._solved or depth == self._turns_left

    def _worth(self, value: int, depth: int) -> tuple[float, float, float]:
        if abs(value) >= DECIDED or self._is_exact(depth):
            proved = float((value > 0) - (value < 0))
            return proved, proved, proved
        return expected(value), -1.0, 1.0

    def _lead(self, value: int, depth: int, over: int | None = None) -> Figure:
        """Its expected result, or its lead over another value, with the doubt about the scale."""

        def result(of: int | None, scale: float) -> float:
            mean, low, high = (0, 0, 0) if of is None else self._worth(of, depth)
            return mean if low == high else expected(of or 0, scale)

        leads = [result(value, scale) - result(over, scale) for scale in (SCALE, *SCALES)]
        return Figure(leads[0], min(leads), max(leads))

    def judgements(self) -> list[Judgement]:
        depth, values = self._found
        if not values:
            return []
        best = max(values.values())
        top, top_low, top_high = self._worth(best, depth)
        rows: list[Judgement] = []
        for turn, value in values.items():
            mean, low, high = self._worth(value, depth)
            verdict = analysis.in_words(value, self._is_exact(depth))
            close = best - value <= (0 if low == high else CLOSE)
            bounds = (top_low - high, top_high - low) if rows else (0.0, 0.0)
            cost = self._lead(best, depth, value)
            win = Figure(*((1 + each) / 2 for each in self._lead(value, depth)))
            figures = mean, low, high, top - mean, *bounds
            rows.append(Judgement(turn, *figures, close, cost, verdict, win, cost.times(0.5)))
        after = self._after
        return explained(rows, lambda turn: facts(after[rows[0].action], after[turn]))
