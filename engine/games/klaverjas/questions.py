"""Questions in English, like "does South know that West knows that North has no hearts?"."""

import re
from dataclasses import dataclass

from engine.games.klaverjas.deck import DECK, promoted
from engine.games.klaverjas.kripke import Fact, Knows, Model, Statement
from engine.games.klaverjas.options import SEAT_NAMES
from engine.games.tricks.reading import SUIT_SETS, SUIT_WORDS, suit_word
from engine.kernel.records import Record
from engine.model.errors import InputError, look_up, quoted

MAX_DEPTH = 6
EXAMPLE = "Does South know that West knows that North has no hearts?"

_PLAYERS = {name.lower(): seat for seat, name in enumerate(SEAT_NAMES)}
_RANKS = dict(
    zip(["seven", "eight", "nine", "jack", "queen", "king", "ten", "ace"], DECK.ranks, strict=True)
)
_NOT = r"(?P<not>does not |doesn['\u2019]t )?"
_KNOWS = re.compile(rf"(?P<seat>\w+) {_NOT}knows? (?:that )?(?P<rest>.+)")
_HAS = re.compile(
    rf"(?P<seat>\w+) {_NOT}(?:has|have|holds?) (?:(?P<no>no) |an? |any |some |the )?(?P<rest>.+)"
)


def _cards(text: str, trump: int) -> int:
    suits = {**SUIT_WORDS, "trumps": trump}
    if (word := suit_word(text)) in ("trump", "trumps") and not trump:
        raise InputError("Trump has not been named yet. Ask about a suit or a card.")
    for name in (word, f"{word}s"):
        if name in suits:
            return suits[name]
    rank, _, suit = text.partition(" of ")
    if suit in SUIT_SETS:
        text = _RANKS.get(rank, rank) + suit[0]
    return promoted(1 << DECK.card(text), trump)


def _statement(text: str, trump: int, depth: int) -> Statement:
    if knows := _KNOWS.fullmatch(text):
        if depth == MAX_DEPTH:
            raise InputError(f"A question can be {MAX_DEPTH} levels deep at most.")
        that = _statement(knows["rest"], trump, depth + 1)
        return Knows(look_up("player", knows["seat"], _PLAYERS), that, not knows["not"])
    if depth and (has := _HAS.fullmatch(text)):
        holds = bool(has["not"]) == bool(has["no"])
        return Fact(look_up("player", has["seat"], _PLAYERS), _cards(has["rest"], trump), holds)
    raise InputError(
        f'Cannot read {quoted(text)}. Ask like "{EXAMPLE}", about a suit, trumps or a card.'
    )


def read_question(given: object, trump: int) -> Knows:
    text = " ".join(str(given).lower().split()).rstrip("?. ").removeprefix("does ")
    question = _statement(text, trump, 0)
    assert isinstance(question, Knows)
    return question


@dataclass(frozen=True)
class Answer:
    answer: bool
    true_in: int  # of the worlds of the seat that is asked about first
    worlds: int


def ask(state: Record, question: Knows, only: int | None = None) -> Answer:
    """`only` is the one seat whose hand in this state is the real one, if not all are."""
    if only not in (None, question.seat):
        raise InputError(
            f"What {SEAT_NAMES[question.seat]} knows depends on its hand, which is not given. "
            f'Begin with "Does {SEAT_NAMES[only or 0]} know that".'
        )
    hand = int(state["hands"][question.seat])
    true, worlds = Model.of(state["seen"]).share(question.seat, hand, question.that)
    return Answer((true == worlds) == question.holds, true, worlds)
