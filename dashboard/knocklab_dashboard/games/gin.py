"""The gin rummy table."""

from knocklab.games.gin.notation import Showdown, View
from knocklab.games.gin.rules import DEAD_STOCK
from knocklab.games.rummy.melds import DECK
from knocklab.kit import Board, Field, Guide, HouseRules, Move, Remark, Snapshot, Turn, felt, spoken
from knocklab.verdicts.words import listed
from knocklab_dashboard.games import rummy

OTHER_CARD = "knock-with"


def _knock_card(action: str) -> str:
    return action.partition(" ")[2]


def name(now: Snapshot, action: str) -> str:
    if action.startswith("knock"):
        card = _knock_card(action) or now.views[now.seat or 0].knock_discard
        return f"knock, discarding {spoken(card)}"
    return "pass the upcard" if action == "pass" else rummy.name(now, action)


def describe(move: Move) -> str:
    if move.action == "pass":
        return "passes the upcard"
    return "knocks" if _knock_card(move.action) else rummy.describe(move)


def remarks(now: Snapshot, viewer: int | None) -> list[Remark]:
    seat, action = now.moves[-1]
    if not action.startswith("knock"):
        return rummy.remarks(now, viewer)
    [card] = set((now.previous or now).views[seat].hand) - set(now.views[seat].hand)
    return [Remark(f"The last discard is the {spoken(card)}.", "knock")]


def _laid_down(shown: Showdown) -> tuple[str, list[str]]:
    """The knocker's cards. What was laid off lies in its place in each meld, marked."""
    fans = [
        felt.fan(sorted((*meld, *added), key=DECK.card), added)
        for meld, added in zip(shown.melds, shown.laid_off, strict=True)
    ]
    said = "has gin" if shown.outcome == "gin" else f"knocked with deadwood {shown.deadwood}"
    return felt.hand(*fans, felt.fan(shown.loose)), [said]


def hand(now: Snapshot, seat: int, viewer: int | None) -> tuple[str, list[str]]:
    view: View = now.views[seat]
    if (shown := view.showdown) is None:
        drawn, facts = rummy.hand(now, seat, viewer)
        after = " or more after a discard" * view.must_discard
        return drawn, [fact + after for fact in facts]
    if seat == view.knocker:
        return _laid_down(shown)
    laid_off = sum(map(len, shown.laid_off))
    facts = [f"deadwood {shown.defender_deadwood}", f"laid off {laid_off}, marked" * bool(laid_off)]
    return felt.hand(*map(felt.fan, (*shown.defender_melds, shown.defender_loose))), facts


def draw(now: Snapshot, viewer: int | None) -> str:
    view: View = now.views[0]
    limit = f"Knock with {view.limit} or less" if view.limit else "Gin only"
    facts = [limit] * bool(now.rules["knocking"])
    return rummy.draw(now, viewer, *facts, hand=hand)


def turn(now: Snapshot) -> Turn:
    view: View = now.views[now.seat or 0]
    if view.offering:
        return Turn("Click the upcard to take it, or pass.", {"pass": "Pass"})
    if not view.must_discard:
        if view.top is None:
            return Turn("You have both passed the upcard. Click the stock to draw.")
        return Turn("Click the stock or the pile to draw.")
    if "knock" not in now.legal:
        return Turn("Click a card to discard it.")
    call = f"Knock with {view.deadwood}" if view.deadwood else "Gin"
    buttons = {"knock": f"{call}, discarding {spoken(view.knock_discard or '')}"}
    others = {action: (OTHER_CARD, card) for action in now.legal if (card := _knock_card(action))}
    if others:
        buttons[OTHER_CARD] = "Knock on another card"
    prompt = "Knock, or click a card to discard it and play on."
    return Turn(prompt, buttons, others, ["Click the card to discard as you knock."])


def _meld_text(meld: tuple[str, ...]) -> str:
    return " ".join(map(spoken, meld))


def outcome(now: Snapshot) -> str:
    view: View = now.views[0]
    if (shown := view.showdown) is None or view.knocker is None:
        used_up = view.stock_left == DEAD_STOCK
        cause = "Two cards are left in the stock" if used_up else f"{view.table_turn} turns are up"
        return f"{cause}, so the round is dead. Nobody scores."
    knocker, defender = map(now.game.seat_name, (view.knocker, 1 - view.knocker))
    theirs = shown.defender_deadwood
    if shown.outcome == "gin":
        bonus = now.rules["gin_bonus"]
        return f"{knocker} goes gin, and scores {bonus} and {defender}'s deadwood of {theirs}."
    layoffs = [
        f"{_meld_text(added)} on {_meld_text(meld)}"
        for meld, added in zip(shown.melds, shown.laid_off, strict=True)
        if added
    ]
    laying = f"lays off {listed(layoffs)}, and " if layoffs else ""
    told = f"{knocker} knocks with {shown.deadwood}. {defender} {laying}is left with {theirs}."
    if shown.outcome == "knock":
        return f"{told} {knocker} scores the difference, {theirs - shown.deadwood}."
    bonus = now.rules["undercut_bonus"]
    return f"{told} That is an undercut: {defender} scores {bonus} and the difference."


def guide(rules: HouseRules) -> Guide:
    limit = f"deadwood {rules['limit']} or less" if rules["limit"] else "no deadwood"
    if rules["oklahoma"]:
        limit = "no more deadwood than the first upcard's value (none, after an ace)"
    layoffs = "The defender lays off what fits the knocker's melds. " * bool(rules["layoffs"])
    steps = (
        f"You hold {rules['hand_size']} cards. Gather them into melds, to get your deadwood low.",
        "The first upcard is offered to each player in turn. If both pass, the starter draws.",
        "On your turn, draw from the stock or the pile, and discard a card other than one just "
        "taken from the pile.",
        f"You may knock as you discard, if that leaves {limit}. This ends the round."
        if rules["knocking"]
        else "At this table nobody may knock.",
        f"{layoffs}A knocker with less deadwood scores the difference. If not, the defender scores "
        f"it and {rules['undercut_bonus']} more. Gin scores {rules['gin_bonus']} and all of the "
        "defender's deadwood.",
        "With two cards left in the stock the round is dead. The first to reach "
        f"{rules['target']} points wins the game.",
    )
    words = {
        "Knock": "Call the showdown.",
        "Gin": "A knock with no deadwood. Nothing is laid off on it, and it cannot be undercut.",
        "Lay off": "Add the fourth card to a knocker's set, or cards to the ends of a run.",
        "Undercut": "The defender ends with no more deadwood than the knocker.",
        "Table turn": "Everybody's turns, counted from 1.",
    }
    return Guide(steps, {**rummy.WORDS, **words})


BOARD = Board(
    draw=draw,
    describe=describe,
    name=name,
    guide=guide,
    style=rummy.STYLE,
    turn=turn,
    remarks=remarks,
    landmarks=("knock",),
    outcome=outcome,
    guessing=rummy.GUESSING,
    form=rummy.form(
        "AS 2S 3S 7C 7D 7H 4D 6D 9C KH",
        Field("took", "Just taken from the pile", "", "Which card of your hand, if you have."),
        Field("upcard", "The first upcard", "", "Needed under Oklahoma, where it sets the limit."),
    ),
)
