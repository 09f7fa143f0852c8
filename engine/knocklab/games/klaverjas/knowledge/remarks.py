"""What each played card told the whole table."""

from dataclasses import dataclass

import numpy as np

from knocklab.games.klaverjas.deck import ALL_CARDS, RANKED, action_of, promoted
from knocklab.games.klaverjas.knowledge.hints import LEAD, NOTHING_GOOD, hint_at
from knocklab.games.klaverjas.rules import apply, proved_by, rewind
from knocklab.games.tricks.reading import SUIT_SETS
from knocklab.kit import Record, spoken
from knocklab.kit.card_words import SUIT_NAME
from knocklab.kit.cards import SUITS


@dataclass(frozen=True)
class Remark:
    seat: int
    card: str
    # What it proved that was not proved before.
    voids: str  # suits
    ceiling: str | None  # it has no trump above this one
    # What it suggests.
    top: str | None
    holds_top: bool
    is_lead: bool

    @property
    def denied(self) -> str:
        """What it proved its player to be without, like "hearts or a trump above the 9♠"."""
        ceiling = [f"a trump above the {spoken(self.ceiling)}"] if self.ceiling else []
        return " or ".join([*(SUIT_NAME[suit] for suit in self.voids), *ceiling])


def story(state: Record) -> list[Record]:
    """The state before each card of the deal so far, and after the last."""
    seen, replay = state["seen"], np.array([state])[0]
    cards = seen["cards"][: seen["played"]].tolist()
    rewind(replay)
    states = [replay.copy()]
    for card in cards:
        apply(replay, action_of(card))
        states.append(replay.copy())
    return states


def remarks(state: Record) -> list[Remark]:
    found = []
    for index, before in enumerate(story(state)[:-1]):
        seen, seat, card = before["seen"], int(before["seat"]), int(state["seen"]["cards"][index])
        out = promoted(ALL_CARDS, seen["trump"]) & ~int(seen["gone"] | seen["lacks"][seat])
        proved = proved_by(card, seen["duties"])
        shown = dict(zip(SUITS, SUIT_SETS.values(), strict=True))
        shown = {name: suit for name, suit in shown.items() if out & proved & suit}
        voids = "".join(name for name, suit in shown.items() if not out & suit & ~proved)
        kind, top = hint_at(state["seen"], index)
        found.append(
            Remark(
                seat=seat,
                card=RANKED.name(card),
                voids=voids,
                ceiling=RANKED.name(int(seen["best"])) if len(shown) > len(voids) else None,
                top=RANKED.name(top) if kind else None,
                holds_top=kind != NOTHING_GOOD,
                is_lead=kind == LEAD,
            )
        )
    return found
