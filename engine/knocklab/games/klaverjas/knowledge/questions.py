"""Questions in English, like "does South know that West knows that North has no hearts?"."""

import re
from dataclasses import dataclass

from knocklab.games.klaverjas.deck import DECK, promoted
from knocklab.games.klaverjas.knowledge.kripke import Fact, Holder, Knows, Model, Statement
from knocklab.games.tricks import SEAT_NAMES
from knocklab.games.tricks.reading import SUIT_SETS, SUIT_WORDS, suit_word
from knocklab.kit import InputError, Record, spoken
from knocklab.model.errors import look_up, quoted

MAX_DEPTH = 6
MAX_LENGTH = 1000
EXAMPLE = "Does South know that West knows that North has no hearts?"

_PLAYERS = {name.lower(): seat for seat, name in enumerate(SEAT_NAMES)}
_RANKS = dict(
    zip(["seven", "eight", "nine", "jack", "queen", "king", "ten", "ace"], DECK.ranks, strict=True)
)
_SUBJECT = r"(?P<seat>\w+) (?:does )?(?P<not>not )?"
_KNOWS = re.compile(
    rf"{_SUBJECT}knows? (?:that |(?P<whether>whether or not |whether |if ))?(?P<rest>.+?)"
    r"(?: or not)?"
)
_CARDS = r"(?:an? |any |some |the )?(?P<rest>.+)"
_HAS = re.compile(rf"{_SUBJECT}(?:has|have|holds?) (?P<no>no )?{_CARDS}")
_WHO = re.compile(rf"who (?:has|holds) {_CARDS}")


def _cards(text: str, trump: int) -> tuple[int, str]:
    """With their words."""
    if (word := suit_word(text)) in ("trump", "trumps"):
        if not trump:
            raise InputError("Trump has not been named yet. Ask about a suit or a card.")
        return trump, "trumps"
    if suit := SUIT_WORDS.get(word) or SUIT_WORDS.get(f"{word}s"):
        return suit, next(name for name, cards in SUIT_SETS.items() if cards == suit)
    rank, _, name = text.partition(" of ")
    if name in SUIT_SETS:
        text = _RANKS.get(rank, rank) + name[0]
    card = DECK.card(text)
    return promoted(1 << card, trump), f"the {spoken(DECK.name(card))}"


def _holder(text: str, trump: int) -> Holder | None:
    if not (who := _WHO.fullmatch(text)):
        return None
    holder = Holder(*_cards(who["rest"], trump))
    if holder.cards.bit_count() > 1:
        raise InputError(
            f'Several players may hold {holder.words}. Ask "who has" about one card, '
            f'or ask "whether North has {holder.words}".'
        )
    return holder


def _statement(text: str, trump: int, depth: int) -> Statement:
    if knows := _KNOWS.fullmatch(text):
        if depth == MAX_DEPTH:
            raise InputError(f"A question can be {MAX_DEPTH} levels deep at most.")
        that = _holder(knows["rest"], trump) or _statement(knows["rest"], trump, depth + 1)
        seat = look_up("player", knows["seat"], _PLAYERS)
        whether = bool(knows["whether"]) and not isinstance(that, Holder)
        return Knows(seat, that, not knows["not"], whether)
    if depth and (has := _HAS.fullmatch(text)):
        seat, (cards, words) = look_up("player", has["seat"], _PLAYERS), _cards(has["rest"], trump)
        return Fact(seat, cards, bool(has["not"]) == bool(has["no"]), words)
    raise InputError(
        f'Cannot read {quoted(text)}. Ask like "{EXAMPLE}", about a suit, trumps or a card.'
    )


def read_question(given: object, trump: int, asker: int | None = None) -> Knows:
    """An `asker` is asked what names no knower, like "who has the AS?"."""
    text = " ".join(str(given).lower().split()).rstrip("?. ")
    if len(text) > MAX_LENGTH:
        raise InputError(f"A question can have {MAX_LENGTH} characters at most.")
    text = re.sub(r"\bdoesn['\u2019]?t\b", "does not", text)
    text = re.sub(r"^does not (\w+)", r"\1 not", text).removeprefix("does ")
    if asker is not None and not _KNOWS.fullmatch(text) and _HAS.fullmatch(text):
        text = f"{SEAT_NAMES[asker].lower()} knows whether {text}"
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
            f"What {SEAT_NAMES[question.seat]} knows depends on that player's hand, which is "
            f'hidden. Begin with "Does {SEAT_NAMES[only or 0]} know that".'
        )
    hand = int(state["hands"][question.seat])
    true, worlds = Model.of(state["seen"]).share(question.seat, hand, question.that)
    return Answer(question.given(true, worlds), true, worlds)
