"""The Dix table."""

from knocklab.games.dix.house_rules import ALL_POINTS, BID_STEP, GAME_BID, LOWEST_BID
from knocklab.games.dix.notation import View
from knocklab.games.dix.rules import DECK, GAME_BID_PRIZE, points_needed
from knocklab.games.tricks import SEAT_NAMES
from knocklab.kit import Board, Field, Guide, HouseRules, Move, Remark, Snapshot, Turn, felt, spoken
from knocklab.kit.card_words import SUIT_NAME, SUIT_SIGN
from knocklab_dashboard.games.dix.panels import PANELS
from knocklab_dashboard.games.tricks import drawing

CALLS = {"pass": "Pass"} | {str(n): str(n) for n in range(LOWEST_BID, GAME_BID + 1, BID_STEP)}


def name(now: Snapshot, action: str) -> str:
    if action == "pass":
        return action
    return f"bid {action}" if action.isdecimal() else spoken(action)


def describe(move: Move) -> str:
    if move.action == "pass":
        return "passes"
    return f"bids {move.action}" if move.action.isdecimal() else f"plays {spoken(move.action)}"


def _contract(view: View) -> list[str]:
    if view.declarer is None:
        return ["Nobody has bid yet"]
    bid = f"{SEAT_NAMES[view.declarer]} {'bids' if view.bidding else 'declares'} {view.contract}"
    if view.bidding:
        return [bid]
    return [bid, f"trump {SUIT_SIGN[view.trump]}" if view.trump else "the lead names trump"]


def draw(now: Snapshot, viewer: int | None) -> str:
    view: View = now.views[0]

    def calls(seat: int) -> str:
        own = (str(bid or "pass") for caller, bid in view.bids if caller == seat)
        return "" if view.trump else ", ".join(own)

    return drawing.draw(
        now,
        viewer,
        order=lambda hand: drawing.in_order(hand, DECK.ranks),
        contract=_contract(view),
        taken=[f"{points} taken" for points in view.points],
        calls=calls,
    )


def turn(now: Snapshot) -> Turn:
    view: View = now.views[0]
    if view.bidding:
        prompt = "Bid the points that your side will take, or pass."
        return Turn(prompt, {call: CALLS[call] for call in now.legal})
    return Turn(drawing.card_prompt(now) if view.trump else "Click a card: its suit becomes trump.")


def remarks(now: Snapshot, viewer: int | None) -> list[Remark]:
    view: View = now.views[0]
    if view.trump and len(view.played) == 1:
        return [Remark(f"That makes {SUIT_NAME[view.trump]} trump.")]
    if not (view.bidding or view.played):
        return [Remark(f"{_contract(view)[0]}.")]
    return drawing.winner_remarks(now)


def outcome(now: Snapshot) -> str:
    view: View = now.views[0]
    declarer = view.declarer or 0
    taken = view.points[declarer % 2]
    made = "is made" if taken >= points_needed(view.contract) else "has failed"
    return (
        f"{drawing.team(now, declarer)} bid {view.contract} and took {taken}: the contract {made}."
    )


def guide(rules: HouseRules) -> Guide:
    target = int(str(rules["target"]))
    steps = (
        "You and the player opposite are a team. Aces and tens count 10 and fives 5: 100 a deal.",
        f"Bid what your team will take, from {LOWEST_BID} up in fives, or pass for good. If the "
        f"first three pass, the fourth must play for {LOWEST_BID}.",
        "The highest bidder leads, and that card's suit is trump.",
        "Follow suit if you can, or else play anything. The highest trump wins the trick, or else "
        "the highest card of the suit led: A K Q J 10 9 8 7 6 5.",
        "Declarers who reach their bid add what they took. If not, they lose the bid. Defenders "
        f"add what they took, until they have {target - ALL_POINTS}.",
        f"The first team to reach {target} wins.",
    )
    words = {
        "Declarer": "The highest bidder, whose bid is the contract. The others defend.",
        f"A bid of {GAME_BID}": f"It needs all 100 points, and gives {GAME_BID_PRIZE} to the "
        "declarers if they make it, or else to the defenders.",
    }
    return Guide(steps, {**drawing.WORDS, **words})


BOARD = Board(
    draw=draw,
    describe=describe,
    name=name,
    guide=guide,
    style=drawing.STYLE,
    turn=turn,
    remarks=remarks,
    pause=drawing.pause,
    outcome=outcome,
    guessing="Hidden hands are drawn from the beliefs about them.",
    panels=PANELS,
    form=felt.form(
        DECK.ranks,
        Field("hand", "Your hand", "AS KS 9S 6S 5S AH 7H TD 8D JC", drawing.OWN_HAND, drawn=True),
        Field("bids", "Bids so far", "50 pass", "In order. South bids first.", buttons=CALLS),
        Field("cards", "Cards played so far", "", "In order, your own included.", drawn=True),
        Field("totals_before", "Totals", "0 0", "South and North's, then the other team's."),
    ),
)
