"""What the rummy tables share: hands sorted into melds, the stock and the pile."""

from collections.abc import Callable, Sequence
from typing import Any

from knocklab.games.card_words import in_words, spoken
from knocklab.games.rummy.melds import DECK
from knocklab.model.views import Move
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.games import cards
from knocklab_dashboard.table.board import Field, Form, Remark

PHRASES = {
    "stock": ("draw from the stock", "draws from the stock"),
    "pile": ("take the pile's card", "takes the pile's card"),
    "knock": ("knock", "knocks"),
    "pass": ("pass", "passes"),
}
WORDS = {
    "Meld": "A set or a run. A card serves in one meld only. The table sorts your hand for you.",
    "Set": "Three or four cards of one rank.",
    "Run": "Three or more cards in a row, of one suit. The ace is low.",
    "Deadwood": "The points of the cards outside melds: ace 1, J, Q and K 10, others their number.",
    "Stock": "The face-down cards.",
    "Pile": "The face-up discards. Only its top card can be taken.",
}
GUESSING = (
    "Hidden hands are guessed to look like those that such opponents really hold at this point. "
    "So is whatever a typed position leaves out."
)
STYLE = (
    cards.STYLE
    + ".felt .middle { --card: 13cqw; margin: .7rem 0; } .felt .others { gap: .5rem 4cqw; }"
)


def name(now: Snapshot, action: str) -> str:
    return PHRASES[action][0] if action in PHRASES else f"discard {spoken(action)}"


def describe(move: Move) -> str:
    action = move.action
    return PHRASES[action][1] if action in PHRASES else f"discards {spoken(action)}"


def drawn_card(now: Snapshot, seat: int) -> set[str]:
    """What the last move added to this hand."""
    return set(now.views[seat].hand) - set((now.previous or now).views[seat].hand)


def remarks(now: Snapshot, viewer: int | None) -> list[Remark]:
    seat, action = now.moves[-1]
    if action == "knock":
        return [Remark("", "knock")]
    is_known = action == "pile" or viewer in (None, seat)
    return [Remark(f"It is the {spoken(c)}.") for c in drawn_card(now, seat) if is_known]


def hand(now: Snapshot, seat: int, viewer: int | None) -> tuple[str, list[str]]:
    """A seat's cards, and the facts that go beside its name."""
    view = now.views[seat]
    facts = ["has knocked"] * (view.knocker == seat)
    if viewer not in (None, seat) and now.seat is not None:
        known = view.taken[seat]
        return cards.fan(known, backs=len(view.hand) - len(known)), facts
    new, groups = drawn_card(now, seat), (*view.melds, view.loose)
    fans = (cards.fan(group, new, own=seat == viewer) for group in groups)
    return cards.row(*fans), [f"deadwood {view.deadwood}", *facts]


def stock_and_pile(view: Any, top_is_guessed: bool) -> str:
    stock = cards.back("stock", "Draw from the stock") if view.stock_left else cards.NO_CARD
    top = cards.back() if view.pile else cards.NO_CARD
    if (card := view.face_up) and not top_is_guessed:
        top = cards.face(card, spot="pile", name=f"Take the {in_words(card)}")
    piles = cards.row(
        cards.captioned(stock, f"Stock: {view.stock_left}"),
        cards.captioned(cards.landing(top), f"Pile: {len(view.pile)}"),
    )
    return f'<div class="middle">{piles}</div>'


def draw(
    now: Snapshot,
    viewer: int | None,
    *facts: str,
    hand: Callable[[Snapshot, int, int | None], tuple[str, Sequence[str]]] = hand,
    top_is_guessed: bool = False,
) -> str:
    """The others above in the order of play, and the viewer below. `facts` head the felt."""
    seats = []
    for steps in now.seats:
        seat = ((viewer or 0) + steps) % len(now.seats)
        drawn, remarks = hand(now, seat, viewer)
        seats.append(cards.seat(now, seat, remarks, drawn, near=not steps))
    crowded = ' style="--card:7cqw;--step:3.6cqw"' * (len(seats) > 2)
    return cards.felt(
        cards.line(f"Table turn {now.views[0].table_turn}", *facts),
        f'<div class="row others"{crowded}>{"".join(seats[1:])}</div>',
        stock_and_pile(now.views[0], top_is_guessed),
        seats[0],
    )


def form(example_hand: str, *more: Field) -> Form:
    fields = (
        Field("hand", "Your hand", example_hand, "One more card asks what to discard.", drawn=True),
        Field("top", "Top of the pile", "5D", drawn=True, single=True),
        Field("seen", "Rest of the pile", "", drawn=True),
        Field("taken", "Taken by the next player", "", "From the pile, and held.", drawn=True),
        Field(
            "discarded", "Thrown by the previous player", "", "And still in the pile.", drawn=True
        ),
        Field("turn", "Table turn", "5", "Everybody's turns, counted from 1."),
    )
    totals = (
        Field("my_total", "Your score", "", "With a score, advice plays to win the game."),
        Field("their_total", "Their score", "", "With more opponents: each, in the order of play."),
    )
    return cards.form(DECK.ranks, *fields, *more, *totals)
