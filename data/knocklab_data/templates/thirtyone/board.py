"""The table of Play, Replay and the Advisor. A view has its cards by name here, like `TH`."""

from knocklab.kit import (
    NOBODY,
    Board,
    Field,
    Guide,
    HouseRules,
    Move,
    Remark,
    Snapshot,
    Turn,
    felt,
    spoken,
)

from .rules import BEST, DECK, lives_lost
from .strategies import USUAL_KNOCK

PHRASES = {
    "stock": ("draw from the stock", "draws from the stock"),
    "pile": ("take the pile's card", "takes the pile's card"),
    "knock": ("knock", "knocks"),
}


def name(now: Snapshot, action: str) -> str:
    return PHRASES[action][0] if action in PHRASES else f"discard {spoken(action)}"


def describe(move: Move) -> str:
    return PHRASES[move.action][1] if move.action in PHRASES else f"discards {spoken(move.action)}"


def worth(now: Snapshot, seat: int) -> str:
    view = now.views[seat]
    is_triple = view.hand_value == 30 and len({card[1] for card in view.hand}) > 2
    return "30½" if is_triple else str(view.hand_value)


def drawn_card(now: Snapshot, seat: int) -> set[str]:
    return set(now.views[seat].hand) - set((now.previous or now).views[seat].hand)


def draw_seat(now: Snapshot, seat: int, viewer: int | None) -> str:
    view = now.views[seat]
    facts = ["has knocked"] * (view.knocker == seat)
    if viewer in (None, seat) or now.seat is None:
        cards = felt.fan(view.hand, drawn_card(now, seat), own=seat == viewer)
        facts.insert(0, f"hand value {worth(now, seat)}")
    else:
        cards = felt.fan(view.taken[seat], backs=len(view.hand) - len(view.taken[seat]))
    return felt.seat(now, seat, facts, cards, near=seat == (viewer or 0))


def draw(now: Snapshot, viewer: int | None) -> str:
    """The others above in the order of play, and the viewer below."""
    view, players = now.views[0], len(now.seats)
    own, *others = (draw_seat(now, ((viewer or 0) + it) % players, viewer) for it in now.seats)
    stock = felt.back("stock", "Draw from the stock") if view.stock_left else felt.NO_CARD
    top = felt.face(view.top[0], spot="pile") if view.top else felt.NO_CARD
    piles = felt.row(
        felt.captioned(stock, f"Stock: {view.stock_left}"),
        felt.captioned(felt.landing(top), f"Pile: {len(view.pile)}"),
    )
    return felt.table(felt.line(f"Turn {max(view.turn, 1)}"), felt.row(*others), piles, own)


def turn(now: Snapshot) -> Turn:
    view = now.views[now.seat or 0]
    if len(view.hand) == 4:
        return Turn(f"Click a card to discard it{', but not the one you took' * len(view.barred)}.")
    if view.may_knock:
        button = {"knock": f"Knock with {worth(now, view.seat)}"}
        return Turn("Click the stock or the pile to draw, or knock.", button)
    knocker = now.game.seat_name(view.knocker)
    return Turn(f"{knocker} has knocked: your last turn. Click the stock or the pile to draw.")


def remarks(now: Snapshot, viewer: int | None) -> list[Remark]:
    seat, action = now.moves[-1]
    if action == "knock":
        return [Remark("", "knock")]
    is_known = action == "pile" or viewer in (None, seat)
    return [Remark(f"It is the {spoken(card)}.") for card in drawn_card(now, seat) if is_known]


def outcome(now: Snapshot) -> str:
    told, knocker = [], now.views[0].knocker
    for seat in now.seats:
        who, lost = now.game.seat_name(seat), lives_lost(now.state, seat)
        cost = ("", " and lost a life", " and lost two lives")[lost]
        told.append(
            f"{who} {'knocked with' if seat == knocker else 'had'} {worth(now, seat)}{cost}."
        )
    if knocker == NOBODY and all(view.hand_value < BEST for view in now.views):
        told.insert(0, "The round ran out with no knock.")
    return " ".join(["A 31 was dealt."] * (not now.moves) + told)


def guide(rules: HouseRules) -> Guide:
    triple = " Three of a kind is worth 30½." * bool(rules["three_of_a_kind"])
    steps = (
        "You hold three cards. Your hand is worth its highest total in one suit. An ace counts 11, "
        f"a court card 10, and any other card its number.{triple}",
        "On your turn, draw from the stock or the pile, and then discard. A card from the pile may "
        "not go straight back.",
        "Or knock, if you think that your hand is not the lowest. The others get one more turn.",
        "The lowest hand then loses a life. A knocker who is lowest alone loses two, and one who "
        "is tied for lowest loses none.",
        "A hand of 31 ends the round at once, and everyone without 31 loses a life.",
        "For each life that you lose, you pay every other player a point.",
    )
    words = {
        "Stock": "The face-down cards.",
        "Pile": "The discards. Only its top card can be taken.",
    }
    return Guide(steps, words)


BOARD = Board(
    draw=draw,
    describe=describe,
    name=name,
    guide=guide,
    style=felt.STYLE + ".felt .row { column-gap: 4cqw; margin-bottom: .4rem; }",
    turn=turn,
    remarks=remarks,
    landmarks=("knock",),
    outcome=outcome,
    guessing="Hidden hands are guessed as if the others played like Greedy: no card that they "
    f"discarded or left would raise their hand, and they knock with {USUAL_KNOCK} or more. After "
    "a knock this is too hopeful if they knock later, or if more than two play.",
    form=felt.form(
        DECK.ranks,
        Field("hand", "Your hand", "AS 9S 4D", "A fourth card asks what to discard.", drawn=True),
        Field("top", "Top of the pile", "5S", drawn=True, single=True),
        Field("seen", "Rest of the pile", "", drawn=True),
        Field("taken", "Taken by the next player", "", "From the pile, and held.", drawn=True),
        Field("barred", "The card you just took", "", "If your fourth card came from the pile."),
        Field("turn", "Turn", "5", "Everybody's turns, counted from 1."),
        Field("knocked", "Somebody has knocked", "", switch=True),
        Field("since_knock", "Turns since the knock", "", "If it was not the previous player's."),
    ),
)
