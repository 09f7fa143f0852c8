"""The Nine Card table."""

from knocklab.games.ninecard.notation import View
from knocklab.kit import Board, Field, Guide, HouseRules, Snapshot, Turn
from knocklab.verdicts.words import listed
from knocklab_dashboard.games import rummy

ANY_HAND = 100  # as a limit on the knock


def turn(now: Snapshot) -> Turn:
    view: View = now.views[now.seat or 0]
    if view.must_discard:
        return Turn("Click a card to discard it.")
    pile, knock = " or the pile" * ("pile" in now.legal), ", or knock" * ("knock" in now.legal)
    prompt = f"Click the stock{pile} to draw{knock}."
    if view.knocker is not None:
        prompt = f"{now.game.seat_name(view.knocker)} has knocked: your last turn. {prompt}"
    return Turn(prompt, {"knock": f"Knock with {view.deadwood}"} if "knock" in now.legal else {})


def outcome(now: Snapshot) -> str:
    views: tuple[View, ...] = now.views
    knocked = views[0].knocker
    seat = now.moves[-1].seat if knocked is None else knocked
    others = listed([str(view.deadwood) for view in views if view.seat != seat], len(views))
    role = "moved last, which counts as a knock," if knocked is None else "knocked"
    own, bonus, penalty = views[seat].deadwood, now.rules["bonus"], now.rules["penalty"]
    told = f"{now.game.seat_name(seat)} {role} with deadwood {own} against {others}."
    if bonus and knocked is not None and not own:
        return f"{told} That earns the bonus of {bonus} from each opponent."
    if penalty and any(view.deadwood < own for view in views):
        return f"{told} That costs the penalty of {penalty} to each who has less."
    return told


def guide(rules: HouseRules) -> Guide:
    limit = f" It takes deadwood {rules['limit']} or less." * (rules["limit"] != ANY_HAND)
    after = "The others get one more turn." if rules["last_turn"] else "The round ends at once."
    knock = f"Or knock in place of your turn, if you think your deadwood is lowest.{limit} {after}"
    penalty = f", and {rules['penalty']} more," * bool(rules["penalty"])
    bonus = f" A knock with no deadwood wins {rules['bonus']} more from each." * bool(
        rules["bonus"]
    )
    steps = (
        f"You hold {rules['hand_size']} cards. Gather them into melds, to get your deadwood low.",
        "On your turn, draw from the stock or the pile, and then discard a card.",
        knock if rules["knocking"] else "At this table nobody may knock.",
        "The knocker wins from each opponent that opponent's deadwood less their own, and pays "
        f"the difference{penalty} to one who has less.{bonus} If the stock runs out, the last to "
        "move has knocked.",
        f"The first to reach {rules['target']} points, alone in the lead, wins the game.",
    )
    words = {"Knock": "Call the showdown.", "Table turn": "Everybody's turns, counted from 1."}
    if rules["aces"] == "both":
        words["Run"] = "Three or more cards in a row, of one suit. A-2-3 and Q-K-A both count."
    return Guide(steps, {**rummy.WORDS, **words})


BOARD = Board(
    draw=rummy.draw,
    describe=rummy.describe,
    name=rummy.name,
    guide=guide,
    style=rummy.STYLE,
    turn=turn,
    remarks=rummy.remarks,
    landmarks=("knock",),
    outcome=outcome,
    guessing=rummy.GUESSING,
    form=rummy.form(
        "AS 2S 3S 7C 7D 7H 4D 9C KH",
        Field("knocked", "Somebody has knocked", "", switch=True),
        Field("since_knock", "Turns since the knock", "", "If it was not the previous player's."),
    ),
)
