"""The Nine Men's Morris table."""

from knocklab.games.morris.house_rules import FEWEST_MEN, MAX_TURNS, MEN
from knocklab.games.morris.words import COLOURS, View, turn_points
from knocklab.kit import Board, Field, Form, Guide, HouseRules, Move, Remark, Snapshot, Turn, label
from knocklab_dashboard.games.morris import drawing
from knocklab_dashboard.games.morris.panels import PANELS

IN_HAND = {"": "None"} | {str(men): str(men) for men in range(1, MEN + 1)}
TAKE = "A mill! Click the man to take, or your own to go back."


def describe(move: Move) -> str:
    origin, target, taken = turn_points(move.action)
    phrase = f"moves {origin} to {target}" if origin else f"places a man on {target}"
    return f"{phrase} and takes {taken}" if taken else phrase


def _side(now: Snapshot, view: View, seat: int) -> str:
    men = (view.white, view.black)[seat]
    remarks = [f"{len(men)} on the board"]
    if in_hand := (view.white_in_hand, view.black_in_hand)[seat]:
        remarks.append(f"{in_hand} in hand")
    elif view.flying and len(men) == FEWEST_MEN:
        remarks.append("flying")
    return (
        f'<div class="morris-side"><i class="{COLOURS[seat]}"></i>'
        f"{label(now, seat, *remarks)}</div>"
    )


def draw(now: Snapshot, viewer: int | None) -> str:
    view: View = now.views[0]
    near = viewer or 0
    opening = '<div class="morris-side">After a random opening.</div>'
    return (
        f"{_side(now, view, 1 - near)}{drawing.board_html(view)}{_side(now, view, near)}"
        + opening * (0 < now.dealt_moves == len(now.moves))
    )


def turn(now: Snapshot) -> Turn:
    """A turn takes up to three clicks: the man, its new point, and the man that it takes."""
    view: View = now.views[0]
    clicks = {action: tuple(filter(None, turn_points(action))) for action in now.legal}
    if view.white_in_hand or view.black_in_hand:
        return Turn("Click a point to place a man.", clicks=clicks, prompts=[TAKE])
    prompts = ["Click where it goes, or another man.", TAKE]
    return Turn("Click the man to move.", clicks=clicks, prompts=prompts)


def remarks(now: Snapshot, viewer: int | None) -> list[Remark]:
    return [Remark("", "mill")] if turn_points(now.moves[-1].action)[2] else []


def guide(rules: HouseRules) -> Guide:
    flying = " With three men left you fly: a man may go to any empty point." * bool(
        rules["flying"]
    )
    repeating = ", or when a position occurs for the third time," * bool(rules["repetition"])
    steps = (
        f"White begins. Take turns to place your {MEN} men on empty points.",
        f"Then each turn slides one man along a line to the next point, if that is empty.{flying}",
        "Whenever you close a mill, take an enemy man. One that stands in a mill is safe, unless "
        "all do.",
        "You win when the other side has two men left, or cannot move.",
        f"After {MAX_TURNS} turns{repeating} the game is a draw.",
    )
    words = {
        "Mill": "Three men of one colour on one drawn line.",
        "d2-d3xa1": "The man on d2 goes to d3, and takes the man on a1.",
        "Win in 4": "Against any defence, the winner needs four more turns at most.",
        "Rated +100": "The search's guess where it proves nothing. A man is worth about 100.",
    }
    return Guide(steps, words)


BOARD = Board(
    draw=draw,
    describe=describe,
    guide=guide,
    style=drawing.STYLE,
    turn=turn,
    remarks=remarks,
    landmarks=("mill",),
    outcome=lambda now: f"{now.views[0].result}.",
    keeps_score=False,
    panels=PANELS,
    form=Form(
        (
            Field("white", "White's men", "a1 d1 d2 b4", drawn=True),
            Field("black", "Black's men", "d6 f4 g7 e5", drawn=True),
            Field("white_in_hand", "White has in hand", "5", options=IN_HAND),
            Field("black_in_hand", "Black has in hand", "5", options=IN_HAND),
            Field(
                "to_move",
                "To move",
                "",
                options={
                    "": "White, unless Black has more in hand",
                    "white": "White",
                    "black": "Black",
                },
            ),
        ),
        drawing.EMPTY_BOARD,
        str.lower,
        palette_is_board=True,
    ),
)
