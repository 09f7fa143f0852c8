"""The Pig table."""

from knocklab.kit.board import Board, Guide
from knocklab.play.table.snapshot import Snapshot


def draw(now: Snapshot, viewer: int | None) -> str:
    view = now.views[viewer or 0]
    return f"<p>{view.scores[0]} to {view.scores[1]}, with {view.pot} at stake.</p>"


BOARD = Board(
    draw=draw,
    describe=lambda move: f"{move.action}s",
    guide=lambda rules: Guide(
        ["Roll to add to the pot, or hold to bank it. A one loses the pot."],
        {"Pot": "What this turn's rolls have made so far."},
    ),
)
