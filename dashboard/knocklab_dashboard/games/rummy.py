"""What the rummy tables share: hands sorted into melds, the stock and the pile."""

from collections.abc import Callable, Sequence
from importlib.resources import files

from knocklab.games.rummy.melds import DECK
from knocklab.kit import Field, Form, Move, Remark, Snapshot, felt, spoken
from knocklab.kit.card_words import in_words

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
STYLE = felt.STYLE + files(__package__).joinpath("rummy.css").read_text("utf-8")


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
        return felt.fan(known, backs=len(view.hand) - len(known)), facts
    new, groups = drawn_card(now, seat), (*view.melds, view.loose)
    fans = (felt.fan(group, new, own=seat == viewer) for group in groups)
    return felt.hand(*fans), [f"deadwood {view.deadwood}", *facts]


def pile_in_order(now: Snapshot) -> list[str]:
    """From the bottom up."""
    order: list[str] = []
    for moment in now.story:
        pile = moment.views[0].pile
        order = [card for card in dict.fromkeys((*order, *pile)) if card in pile]
    return order


def _look_through(now: Snapshot) -> str:
    """Not in a typed position, where the pile is known only in part."""
    if not (now.sides and (pile := pile_in_order(now))):
        return ""
    spread = felt.captioned(felt.spread(pile), "From the first discard to the latest")
    return f"<details><summary>Look through</summary>{spread}</details>"


def stock_and_pile(now: Snapshot) -> str:
    view = now.views[0]
    stock = felt.back("stock", "Draw from the stock") if view.stock_left else felt.NO_CARD
    top = felt.back() if view.pile else felt.NO_CARD
    if card := view.face_up:
        top = felt.face(card, spot="pile", name=f"Take the {in_words(card)}")
    left, pile = f"Stock: {view.stock_left}", f"Pile: {len(view.pile)}"
    if now.record["recalled"]:
        left, pile = "Stock", f"{pile} known"
    piles = felt.row(felt.captioned(stock, left), felt.captioned(felt.landing(top), pile))
    return f'<div class="middle">{piles}{_look_through(now)}</div>'


def draw(
    now: Snapshot,
    viewer: int | None,
    *facts: str,
    hand: Callable[[Snapshot, int, int | None], tuple[str, Sequence[str]]] = hand,
) -> str:
    """The others above in the order of play, and the viewer below. `facts` head the felt."""
    seats = []
    for steps in now.seats:
        seat = ((viewer or 0) + steps) % len(now.seats)
        drawn, remarks = hand(now, seat, viewer)
        seats.append(felt.seat(now, seat, remarks, drawn, near=not steps))
    turn = "not given" if now.record["any_turn"] else now.views[0].table_turn
    crowded = ' style="--card:7cqw;--step:3.6cqw"' * (len(seats) > 2)
    return felt.table(
        felt.line(f"Table turn {turn}", *facts),
        f'<div class="row others"{crowded}>{"".join(seats[1:])}</div>',
        stock_and_pile(now),
        seats[0],
    )


def form(example_hand: str, *more: Field) -> Form:
    fields = (
        Field("hand", "Your hand", example_hand, "One more card asks what to discard.", drawn=True),
        Field("top", "Top of the pile", "5D", drawn=True, single=True),
        Field("seen", "Rest of the pile", "", drawn=True),
        Field("taken", "Taken by the next player", "", "From the pile, and held.", drawn=True),
        Field("discarded", "Discarded by the opponent", "", "The one before you.", drawn=True),
        Field("turn", "Table turn", "5", "Everybody's turns, counted from 1."),
    )
    totals = (
        Field("my_total", "Your score", "", "With both scores, advice plays to win the game."),
        Field("their_total", "Their score", "", "With more opponents: each, in the order of play."),
    )
    return felt.form(DECK.ranks, *fields, *more, *totals)
