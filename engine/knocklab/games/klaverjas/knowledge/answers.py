"""The answer to a question about knowledge, and what a card ruled out, in plain sentences."""

from dataclasses import replace

from knocklab.games.klaverjas.knowledge.beliefs import Mind
from knocklab.games.klaverjas.knowledge.kripke import (
    Fact,
    Holder,
    Knows,
    Model,
    Statement,
    subject_of,
)
from knocklab.games.klaverjas.knowledge.questions import ask
from knocklab.games.klaverjas.knowledge.remarks import remarks, story
from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.kit import Record, spoken


def clause(statement: Statement | Holder) -> str:
    if isinstance(statement, Holder):
        return f"who has {statement.words}"
    name = SEAT_NAMES[statement.seat]
    if isinstance(statement, Fact):
        lacks = "does not have" if statement.cards.bit_count() == 1 else "has no"
        return f"{name} {'has' if statement.holds else lacks} {statement.words}"
    link = (
        "" if isinstance(statement.that, Holder) else "whether " if statement.whether else "that "
    )
    return (
        f"{name} {'knows' if statement.holds else 'does not know'} {link}{clause(statement.that)}"
    )


def _among(count: int, worlds: int, name: str) -> str:
    if worlds == 1:
        return f"{'' if count else 'not '}in the one deal that fits what {name} has seen"
    part = "all" if count == worlds else f"{count:,} of the" if count else "none of the"
    return f"in {part} {worlds:,} deals that fit what {name} has seen"


def _holders(state: Record, seat: int, holder: Holder, worlds: int) -> str:
    model, hand = Model.of(state["seen"]), int(state["hands"][seat])
    counts = [model.share(seat, hand, Fact(each, holder.cards, True))[0] for each in range(SEATS)]
    (count, first), *rest = sorted(
        ((n, name) for n, name in zip(counts, SEAT_NAMES, strict=True) if n), key=lambda x: -x[0]
    )
    others = "".join(f", {name} in {n:,}" for n, name in rest)
    return f"{first} has it {_among(count, worlds, SEAT_NAMES[seat])}{others}."


def answer(state: Record, question: Knows, only: int | None = None) -> str:
    found, subject = ask(state, question, only), subject_of(question)
    knows = found.answer == question.holds
    verdicts = ("No", "Yes") if question.holds else ("That is wrong", "That is right")
    opening = f"{verdicts[found.answer]}. {clause(replace(question, holds=knows))}."
    if subject.cards.bit_count() == 1 and subject.cards & int(state["seen"]["gone"]):
        return f"{opening} Everybody saw {subject.words} played, so nobody has it now."
    if isinstance(question.that, Holder):
        return f"{opening} {_holders(state, question.seat, question.that, found.worlds)}"
    among = _among(found.true_in, found.worlds, SEAT_NAMES[question.seat])
    if 0 < found.true_in < found.worlds:
        return f"{opening} It may be so or not: it is so {among}."
    return f"{opening} It is {'' if found.true_in else 'surely not so: it is '}so {among}."


def ruled_out(state: Record, seat: int) -> str:
    """What the last card did to a seat's worlds. Empty before the first."""
    if not state["seen"]["played"]:
        return ""
    told, before = remarks(state)[-1], story(state)[-2]
    name, player, card = SEAT_NAMES[seat], SEAT_NAMES[told.seat], spoken(told.card)
    if told.seat == seat:
        return f"{name}'s own {card} told {name} nothing."
    played = Fact(told.seat, int(state["seen"]["gone"] ^ before["seen"]["gone"]), True)
    held, worlds = Model.of(before["seen"]).share(seat, int(before["hands"][seat]), played)
    left = Mind(state, seat).worlds
    if left == worlds:
        return f"{player}'s {card} ruled nothing out: {name} knew where it was."
    causes = [
        (worlds - held, "someone else had that card"),
        (held - left, f"{player} had {told.denied} and would have had to play otherwise"),
    ]
    parts = ", and ".join(f"{count:,} in which {why}" for count, why in causes if count)
    return f"{player}'s {card} ruled out {worlds - left:,} of {worlds:,}: {parts}."
