"""Gin rummy in words: actions, views, showdowns and the answers of `knocklab analyze`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from knocklab.games.gin.house_rules import HOUSE_RULES
from knocklab.games.gin.rules import KNOCK_WITH, limit_under, may_knock
from knocklab.games.gin.showdown import OUTCOMES, SHOWDOWN, extending, settle
from knocklab.games.rummy import actions
from knocklab.games.rummy.actions import DRAW_PILE, DRAW_STOCK, KNOCK, PASS
from knocklab.games.rummy.melds import DECK, deadwood, in_runs, in_sets, points, ranks_of
from knocklab.games.rummy.notation import (
    Cards,
    RummyView,
    analyze_hand,
    arrange,
    by_rank,
    card_name,
    melds_of,
    shared_fields,
)
from knocklab.kit import NOBODY, InputError, Record
from knocklab.kit.cards import EVERY_SUIT
from knocklab.model.errors import quoted
from knocklab.model.parameters import packed, read_values
from knocklab.model.positions import Analysis, Position

WORDS = actions.WORDS | {PASS: "pass"}
SHOWDOWN_RULES = (
    "limit",
    "oklahoma",
    "gin_bonus",
    "undercut_bonus",
    "layoffs",
    "hand_size",
    "knocking",
)


def action_name(action: int) -> str:
    """`stock`, `pile`, `pass`, the card to discard, `knock`, or `knock 7H` with another discard."""
    if action >= KNOCK_WITH:
        return f"knock {DECK.name(action - KNOCK_WITH)}"
    return WORDS.get(action) or DECK.name(action)


def read_action(text: str) -> int:
    word, _, card = text.strip().lower().partition(" ")
    if word == "knock" and card:
        return KNOCK_WITH + DECK.card(card)
    words = {word: action for action, word in WORDS.items()}
    return words.get(text.strip().lower()) or DECK.card(text)


def why_illegal(view: Record, action: int) -> str:
    if action in (DRAW_STOCK, DRAW_PILE, PASS):
        if view["has_drawn"]:
            return "You have drawn, and must discard"
        if view["offering"]:
            return "The upcard is on offer: take it or pass"
        return (
            "You can pass only while the first upcard is on offer"
            if action == PASS
            else "Both passed the upcard, so you must draw from the stock"
        )
    if not view["has_drawn"]:
        return "A turn begins with a draw"
    card = int(view["knock_discard"]) if action == KNOCK else 1 << action % KNOCK_WITH
    if not card & view["hand"]:
        return "That card is not in your hand"
    if card == view["barred"]:
        return "The card just taken from the pile may not go back"
    if not view["knocking"]:
        return "The house rules have knocking off"
    if may_knock(view) and card == view["knock_discard"]:
        return "To knock with that card, play knock without naming a card"
    return (
        f"That leaves {deadwood(int(view['hand']) ^ card)} deadwood, and the limit is "
        f"{view['limit']}"
    )


class Showdown(NamedTuple):
    melds: tuple[Cards, ...]  # the knocker's
    loose: Cards
    deadwood: int
    laid_off: tuple[Cards, ...]  # on each of those melds
    defender_melds: tuple[Cards, ...]
    defender_loose: Cards
    defender_deadwood: int
    outcome: str
    score: int  # the knocker's


def _showdown(shown: Mapping[str, int], melds: list[int]) -> Showdown:
    on_runs = extending(shown["runs"], shown["laid_off"])
    on_sets, laid_off = shown["laid_off"] ^ on_runs, []
    for meld in melds:
        is_set = meld & shown["sets"]
        cards = on_sets & ranks_of(meld) * EVERY_SUIT if is_set else extending(meld, on_runs)
        on_runs &= ~cards  # a card between two runs goes on the first
        laid_off.append(DECK.names(cards))
    return Showdown(
        tuple(map(DECK.names, melds)),
        by_rank(shown["loose"]),
        points(shown["loose"]),
        tuple(laid_off),
        *arrange(shown["defender"] ^ shown["laid_off"]),
        shown["defender_deadwood"],
        OUTCOMES[shown["outcome"]],
        shown["score"],
    )


def _named(record: Record) -> dict[str, Any]:
    return dict(zip(record.dtype.names, record.item(), strict=True))


class Habits(NamedTuple):
    knocks: int
    gins: int
    waits: int


@dataclass(frozen=True)
class View(RummyView):
    """What one player knows. With a drawn card, `deadwood` is that after the best discard."""

    limit: int  # of this round
    offering: bool  # the first upcard: take it or pass
    passed: tuple[Cards, ...]  # by seat
    barred: str | None  # just taken from the pile, so not to be discarded
    knock_discard: str | None  # what a plain knock would discard
    swapped: Cards  # exchanged for the card just taken, earlier in the round
    habits: tuple[Habits, ...]  # by seat, from this game's showdowns
    showdown: Showdown | None

    @property
    def face_up(self) -> str | None:
        """It shows also while it may not be taken."""
        if self.top or self.barred:
            return self.top
        discards = (move.action for move in self.history if move.action in self.pile)
        return [self.upcard if len(self.pile) == 1 else None, *discards][-1]


def readable_view(view: Record) -> View:
    seen, showdown = _named(view), None
    if seen["knocker"] != NOBODY:
        shown = _named(view["showdown"])
        showdown = _showdown(shown, melds_of(shown["runs"], shown["sets"]))
    return View(
        deadwood=seen["deadwood"],
        limit=seen["limit"],
        offering=seen["offering"],
        passed=tuple(map(DECK.names, seen["passed"].tolist())),
        barred=card_name(seen["barred"]),
        knock_discard=card_name(seen["knock_discard"]),
        swapped=DECK.names(seen["swapped"]),
        habits=tuple(map(Habits._make, seen["habits"].tolist())),
        showdown=showdown,
        **shared_fields(seen),
    )


def _cards(key: str, given: object) -> int:
    if not isinstance(given, list | tuple | str):
        raise InputError(f'{key} takes cards like ["AS", "2S", "TH"], not {quoted(given)}.')
    return DECK.cards(given)


def _read_melds(given: object) -> list[int]:
    if not isinstance(given, list | tuple):
        raise InputError(f'melds takes lists like [["AS", "2S", "3S"]], not {quoted(given)}.')
    melds = [_cards("A meld", meld) for meld in given]
    for meld in melds:
        if melds_of(in_runs(meld), in_sets(meld)) != [meld]:
            raise InputError(
                f"{' '.join(DECK.names(meld)) or 'An empty meld'} is not a set or a run."
            )
    return melds


def _check_knock(position: Position, rules: Record, loose: int) -> None:
    if not rules["knocking"]:
        raise InputError("Nobody can have knocked: the house rules have knocking off.")
    upcard = _cards("upcard", position.get("upcard", ()))
    if not rules["oklahoma"]:
        if "upcard" in position:
            raise InputError(
                "A showdown uses the key 'upcard' only under Oklahoma. Add \"oklahoma\": true, or "
                "leave it out."
            )
    elif "limit" in position:
        raise InputError("Under Oklahoma the deal's upcard sets the limit. Leave `limit` out.")
    elif upcard.bit_count() != 1:
        raise InputError(
            "Under Oklahoma the deal's upcard sets the limit. Give that one card as `upcard`."
        )
    if points(loose) > (limit := limit_under(rules, upcard)):
        under = f" under Oklahoma with the upcard {DECK.names(upcard)[0]}" if upcard else ""
        raise InputError(f"A knock needs {limit} deadwood or less{under}, not {points(loose)}.")


def _analyze_showdown(position: Position) -> dict[str, Any]:
    melds, loose = _read_melds(position["melds"]), _cards("loose", position.get("loose", ()))
    defender = _cards("defender", position["defender"])
    DECK.cards([name for cards in (*melds, loose, defender) for name in DECK.names(cards)])
    sizes = (sum(melds) | loose).bit_count(), defender.bit_count()
    if sizes[0] != sizes[1] or not 7 <= sizes[0] <= 10:
        raise InputError(
            f"Both hands need the same number of cards, from 7 to 10, not {sizes[0]} for the "
            f"knocker and {sizes[1]} for the defender."
        )
    given = {rule: position[rule] for rule in SHOWDOWN_RULES if rule in position}
    rules = packed(HOUSE_RULES, read_values(HOUSE_RULES, given, "house rule"))[0]
    if "hand_size" in given and sizes[0] != rules["hand_size"]:
        raise InputError(f"`hand_size` is {rules['hand_size']}, but the hands hold {sizes[0]}.")
    _check_knock(position, rules, loose)
    shown = np.zeros(1, SHOWDOWN)[0]
    shown["runs"], shown["sets"] = sum(map(in_runs, melds)), sum(map(in_sets, melds))
    shown["loose"] = loose
    settle(shown, defender, rules)
    return {key: _listed(part) for key, part in _showdown(_named(shown), melds)._asdict().items()}


def _listed(part: object) -> object:
    return list(map(_listed, part)) if isinstance(part, tuple) else part


def _arrange(position: Position) -> dict[str, Any]:
    return analyze_hand(_cards("hand", position["hand"]))


def analyze(position: Position) -> dict[str, Any]:
    if "melds" in position and "defender" in position:
        keys = ("melds", "loose", "defender", "upcard")
        return Analysis("A showdown", _analyze_showdown, keys, SHOWDOWN_RULES).answer(position)
    if "hand" in position:
        return Analysis("Arranging a hand", _arrange, ("hand",)).answer(position)
    raise InputError(
        'A gin position needs a hand, like {"hand": ["AS", "2S", "TH"]}, or a showdown: '
        "the knocker's melds and loose cards, and the defender's hand."
    )
