"""The klaverjas table."""

from knocklab.games.klaverjas.deck import DECK
from knocklab.games.klaverjas.house_rules import MATCH_DEALS, TRICKS
from knocklab.games.klaverjas.notation import View
from knocklab.games.klaverjas.rules import is_nat
from knocklab.games.tricks import SEAT_NAMES
from knocklab.kit import Board, Field, Guide, HouseRules, Move, Remark, Snapshot, Turn, felt, spoken
from knocklab.kit.card_words import SUIT_NAME, SUIT_SIGN
from knocklab_dashboard.games.klaverjas import signals
from knocklab_dashboard.games.klaverjas.order import in_order
from knocklab_dashboard.games.klaverjas.panels import PANELS
from knocklab_dashboard.games.tricks import drawing

TRUMPS = {name: f"{SUIT_SIGN[suit]} {name}" for suit, name in SUIT_NAME.items()}
CANNOT_FOLLOW = {
    "rotterdam": "If you cannot follow you must trump, higher than any trump in the trick if you "
    "can, even on your partner's trick.",
    "amsterdam": "If you cannot follow you must trump higher than any trump in the trick, unless "
    "your partner is winning. You play a lower trump only if you have nothing else.",
}


def name(now: Snapshot, action: str) -> str:
    return f"{action} as trump" if action in TRUMPS else spoken(action)


def describe(move: Move) -> str:
    action = move.action
    return f"names {action} trump" if action in TRUMPS else f"plays {spoken(action)}"


def draw(now: Snapshot, viewer: int | None) -> str:
    view: View = now.views[0]
    contract = [f"{SEAT_NAMES[view.maker]} names trump"]
    if view.trump:
        contract = [
            f"trump {SUIT_SIGN[view.trump]}",
            f"{drawing.team(now, view.maker)} are the makers",
        ]
    taken = zip(view.points, view.roem, strict=True)
    return drawing.draw(
        now,
        viewer,
        order=lambda hand: in_order(hand, view.trump),
        contract=[view.variant.capitalize(), *contract],
        taken=[f"{points}{f' + {roem} roem' if roem else ''} taken" for points, roem in taken],
    )


def turn(now: Snapshot) -> Turn:
    view: View = now.views[now.seat or 0]
    if not view.trump:
        return Turn("Name trump.", TRUMPS)
    trumps = [card for card in view.hand if card[1] == view.trump]
    if view.trick and view.trick[0][1] == view.trump and len(now.legal) < len(trumps):
        return Turn("Click a card. You must play a higher trump.")
    return Turn(drawing.card_prompt(now))


def remarks(now: Snapshot, viewer: int | None) -> list[Remark]:
    view, before = now.views[0], (now.previous or now).views[0]
    roem = sum(view.roem) - sum(before.roem)
    extra = [Remark(f"It has {roem} roem too.")] * bool(roem)
    return [*signals.told_by_last_card(now, viewer), *drawing.winner_remarks(now), *extra]


def outcome(now: Snapshot) -> str:
    view: View = now.views[0]
    makers = view.maker % 2
    own, other = (view.points[team] + view.roem[team] for team in (makers, 1 - makers))
    verdict = "they are home"
    if is_nat(now.record["seen"]):
        verdict = "they are nat, so all goes to the others"
    elif view.tricks[makers] == TRICKS:
        verdict = "all eight tricks, so pit adds 100"
    return f"The makers, {drawing.team(now, makers)}, took {own} to {other}: {verdict}."


def guide(rules: HouseRules) -> Guide:
    trump = (
        "Trump is drawn by lot." if rules["trump"] == "random" else "The first leader names trump."
    )
    steps = (
        f"You and the player opposite are a team. {trump}",
        "Trumps rank J (20 points), 9 (14), A (11), 10 (10), K (4), Q (3), 8, 7. Other suits rank "
        "A (11), 10 (10), K (4), Q (3), J (2), 9, 8, 7. The last trick adds 10.",
        "Follow suit. When trump is led, play a higher trump if you can.",
        CANNOT_FOLLOW[str(rules["variant"])],
        "Each team scores what it took, but the makers only if they took more than the others.",
        f"The higher total after {MATCH_DEALS} deals wins.",
    )
    words = {
        "Makers": "The team that leads the first trick.",
        "Roem": "A bonus for a trick's winner: three in a row of a suit 20, four 50, king and "
        "queen of trump 20, four of a kind 100, four jacks 200.",
        "Nat": "Makers who do not take more score nothing. The others get 162 and all roem.",
        "Pit": "All eight tricks for the makers: 100 more.",
        "Signal": "A discard on a partner's trick. A 7, 8 or 9 says “I have this suit's top "
        "card”, and a J, Q or K “nothing good here”.",
        "World": "One way in which the unseen cards may lie.",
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
    landmarks=(signals.LANDMARK,),
    pause=drawing.pause,
    outcome=outcome,
    guessing="Hidden hands are drawn from the beliefs about them.",
    panels=PANELS,
    first_deal=2,  # the first with a signal
    form=felt.form(
        DECK.ranks,
        Field("hand", "Your hand", "JH 8H AS 10S 7S KD 9C", drawing.OWN_HAND, drawn=True),
        Field("trump", "Trump", "hearts", options={"": "Not named: which is best?", **TRUMPS}),
        Field("cards", "Cards played so far", "AC 7C QC 8C", "In order. South leads.", drawn=True),
    ),
)
