"""What cards prove and signal, for the story, and what one seat makes of each hint."""

from knocklab.games.klaverjas.deck import RANKED
from knocklab.games.klaverjas.knowledge.beliefs import Mind, Reading
from knocklab.games.klaverjas.knowledge.remarks import remarks
from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.kit import Remark, Snapshot, spoken
from knocklab.kit.card_words import SUIT_NAME

LANDMARK = "signal"
STANDINGS = {
    "true": "knows that it is true",
    "impossible": "drops it: impossible",
    "unheeded": "drops it: means nothing from this player",
    "believed": "believes it",
    "confirmed": "believes it, confirmed",
}


def signallers(now: Snapshot) -> list[int]:
    """A person is taken to play by the same convention as their partner."""
    return [seat for seat, side in enumerate(now.sides) if side.parameters.get("send")]


def told_by_last_card(now: Snapshot, viewer: int | None) -> list[Remark]:
    """With open cards, a signal that is not true is called so."""
    if not now.views[0].played:
        return []
    card, found = remarks(now.state)[-1], []
    name = SEAT_NAMES[card.seat]
    if card.denied:
        found.append(Remark(f"That proves that {name} does not have {card.denied}."))
    if card.top and card.is_lead:
        found.append(Remark(f"That lead suggests the {spoken(card.top)}."))
    elif card.top and card.seat in signallers(now) and now.views[card.seat].hand:
        suit, top = SUIT_NAME[card.top[1]], spoken(card.top)
        meaning = f"I have the {top}, so lead {suit}"
        if not card.holds_top:
            meaning = f"I do not have the {top}, so avoid {suit}"
        text = f"It signals to {SEAT_NAMES[(card.seat + 2) % SEATS]}: “{meaning}.”"
        if viewer is None and (card.top in now.views[card.seat].hand) != card.holds_top:
            text += " That is not true: a bluff, or just the card that it could spare."
        found.append(Remark(text, LANDMARK))
    return found


def _own_mind(seat: int, reading: Reading) -> str:
    if reading.sender == seat:
        return "knows that it is " + ("true" if reading.chance else "false")
    chance = f" ({reading.chance:.0%})" if 0 < reading.chance < 1 else ""
    return STANDINGS[reading.standing] + chance


def _other_minds(reading: Reading) -> str:
    partner = (reading.sender + 2) % SEATS
    return ", ".join(
        f"{SEAT_NAMES[reader]} {chance:.0%}"
        + (" (led the suit)" if reading.acted_on and reader == partner else "")
        for reader, chance in reading.believers.items()
    )


def _thought(mind: Mind, reading: Reading) -> str:
    name = SEAT_NAMES[mind.seat]
    if mind.view["gone"] >> reading.top & 1:
        return f"Everybody has seen that it was {'true' if reading.chance else 'false'}."
    return (
        f"{name} {_own_mind(mind.seat, reading)}. "
        f"The chance, for {name}, that others believe it: {_other_minds(reading)}."
    )


def hints(mind: Mind) -> dict[str, str]:
    """Each hint, the latest first, and what the seat thinks of it."""
    return {
        f"{SEAT_NAMES[each.sender]}'s {spoken(RANKED.name(each.card))} "
        f"{'suggests' if each.is_lead else 'signals'} {'' if each.holds else 'no '}"
        f"{spoken(RANKED.name(each.top))}": _thought(mind, each)
        for each in reversed(mind.readings())
    }
