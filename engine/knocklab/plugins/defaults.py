"""What a game gets when it declares no more than its rules."""

import html
from collections.abc import Callable, Mapping
from dataclasses import make_dataclass, replace
from types import ModuleType
from typing import Any

import numpy as np

from knocklab.kernel.copying import clear_record
from knocklab.kernel.jit import Function, kernel_for
from knocklab.kernel.records import names_in
from knocklab.kernel.streams import fork, restart
from knocklab.kit import (
    MAX_SEATS,
    Array,
    Board,
    Decisions,
    Deck,
    Record,
    Snapshot,
    Strategy,
    below,
    felt,
    inline,
    label,
    members,
)
from knocklab.kit.cards import plainly
from knocklab.model.errors import unknown
from knocklab.model.views import SeatView

_POSITIVE = 2**63 - 1  # plain Python makes no uint64 of a negative number
_CARDS = frozenset(Deck().actions.values())
_STYLE = """
.felt .fields { display: grid; grid-template-columns: 1fr 2fr; gap: .3rem .8rem; margin: 0;
  align-items: center; text-align: left; overflow-wrap: anywhere; }
.felt .fields dt { text-align: right; opacity: .85; }
.felt .fields dd { margin: 0; font-weight: 600; }
.felt .fields .fan { flex-wrap: wrap; justify-content: start; row-gap: .2rem; }
"""


def inline_in(module: ModuleType, function: Function) -> Function:
    """As if that module had declared it: the compile cache finds a function by its name."""
    function.__module__, function.__qualname__ = module.__name__, f"_{function.__name__}"
    setattr(module, function.__qualname__, compiled := inline(function))
    return compiled


@inline
def no_start(state: Record, rules: Record, seats: int) -> None:
    pass


@inline
def one_round(state: Record) -> bool:
    return True


@inline
def no_move_measures(state: Record, seat: int, sheet: Record) -> None:
    pass


@inline
def no_round_measures(state: Record, sheet: Record) -> None:
    pass


def won_round(rules: ModuleType) -> Callable[[Record, int], bool]:
    def won_the_round(state: Record, seat: int) -> bool:
        return bool(rules.payoff(state, seat) > 0)

    return inline_in(rules, won_the_round)


def blank_start(rules: ModuleType, start: Any) -> Callable[[Record, Record, int], None]:
    """A field that `deal` forgets would make a round depend on the one that was played before."""

    def start_from_nothing(state: Record, house_rules: Record, seats: int) -> None:
        clear_record(state)
        start(state, house_rules, seats)

    return inline_in(rules, start_from_nothing)


def seeding(rules: ModuleType, deal: Any, field: str, number: int) -> Any:
    """`deal`, after a stream of the state has been given numbers of its own for this round."""

    def seed_and_deal(state: Record, chance: Record) -> None:
        restart(state[field], fork(chance.state, number) & _POSITIVE)
        deal(state, chance)

    seed_and_deal.__name__ += f"_{number}"
    return inline_in(rules, seed_and_deal)


def declining(rules: ModuleType, decisions: Decisions, field: str) -> Decisions:
    """For a game with one offer, which stands while this field of the view is true."""
    [(name, yes)] = decisions.offers.items()
    at, offer = decisions.at, decisions.names.index(name)

    def decline_offer(view: Record, action: int) -> bool:
        declines = at(view) == offer and action != yes
        if declines:
            view[field] = False
        return declines

    def renew_offer(view: Record) -> None:
        view[field] = True

    hooks = inline_in(rules, decline_offer), inline_in(rules, renew_offer)
    return replace(decisions, decline=hooks[0], offer_again=hooks[1])


def random_strategy(rules: ModuleType, actions: int) -> Strategy:
    def choose_by_lot(view: Record, params: Record, stream: Record, tables: None) -> int:
        legal = np.empty(actions + 1, np.int64)
        return int(legal[below(stream, rules.legal(view, legal))])

    summary = "Any legal action, each as likely."
    return Strategy(name="random", summary=summary, choose=inline_in(rules, choose_by_lot))


def _readable(value: Any, kind: np.dtype[Any]) -> Any:
    if isinstance(value, np.ndarray):
        return tuple(_readable(item, kind.base) for item in value)
    if kind.names:
        return tuple(_readable(value[name], kind[name]) for name in kind.names)
    names = names_in(kind)
    return tuple(names[bit] for bit in members(int(value))) if names else value.item()


class PlainNotation:
    """An action is its name in ACTIONS, and a view has the fields of VIEW, with sets as names."""

    def __init__(self, rules: ModuleType, actions: Mapping[int, str]) -> None:
        self._names, self._kind = actions, rules.VIEW
        self._numbers = {self._spelling(name): action for action, name in actions.items()}
        own = [name for name in self._kind.names if name != "seat"]
        self._view = make_dataclass("_View", own, bases=(SeatView,), frozen=True)
        self._view.__module__, vars(rules)["_View"] = rules.__name__, self._view  # for pickle

    @staticmethod
    def _spelling(text: str) -> str:
        as_card = plainly(text).replace("10", "T")
        return as_card if as_card in _CARDS else text.strip().lower()

    def action_name(self, action: int) -> str:
        return self._names.get(action, f"action {action}")

    def read_action(self, text: str) -> int:
        if (action := self._numbers.get(self._spelling(str(text)))) is None:
            raise unknown("action", text, self._names.values())
        return action

    def readable_view(self, view: Record) -> SeatView:
        fields = {name: _readable(view[name], self._kind[name]) for name in self._kind.names}
        readable: SeatView = self._view(**fields)
        return readable


def _shown(value: Any, kind: np.dtype[Any], now: Snapshot) -> str:
    names = names_in(kind)
    if kind.shape:
        items = value[: len(now.seats)] if kind.shape[0] == MAX_SEATS else value
        inner = np.dtype((kind.base, kind.shape[1:])) if kind.shape[1:] else kind.base
        return ("<br>" if kind.shape[1:] else " · ").join(_shown(it, inner, now) for it in items)
    if names and value and _CARDS.issuperset(value):
        return felt.spread(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return html.escape(", ".join(value) or "none" if names else str(value))


def _draw(now: Snapshot, viewer: int | None) -> str:
    """What the seats' views share stands once, and each seat's own below its name."""
    is_open = viewer is None or now.seat is None
    kind, seats = now.game.rules.VIEW, now.seats if is_open else [viewer]
    fields = [name for name in kind.names or () if name != "seat"]
    alike = (it for it in fields if len({getattr(view, it) for view in now.views}) == 1)
    shared = list(alike) * is_open  # or the layout would tell what the others see

    def listed(seat: int, names: list[str]) -> str:
        rows = (
            f"<dt>{html.escape(it.replace('_', ' ').capitalize())}</dt>"
            f"<dd>{_shown(getattr(now.views[seat], it), kind[it], now)}</dd>"
            for it in names
        )
        return f'<dl class="fields">{"".join(rows)}</dl>' * bool(names)

    own = [it for it in fields if it not in shared]
    order = sorted(now.seats, key=lambda seat: seat == viewer)
    return felt.table(
        *(
            f'<div class="who">{label(now, seat)}</div>' + listed(seat, own * (seat in seats))
            for seat in order
        ),
        listed(0, shared),
    )


PLAIN_BOARD = Board(draw=_draw, style=felt.STYLE + _STYLE)


def imagining(rules: ModuleType, imagine: Any) -> Callable[[Array, int, Any, Record], None]:
    """From a guess at one state to what advice asks for."""

    def imagine_each(worlds: Array, seat: int, stream: Record) -> None:
        for index in range(len(worlds)):
            imagine(worlds[index], seat, stream)

    each = kernel_for(rules, imagine_each)
    return lambda worlds, seat, assumed, stream: each(worlds, seat, stream)
