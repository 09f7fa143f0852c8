"""A person's own table: what the others did, the person's turn, and a hint."""

from collections.abc import Callable
from dataclasses import replace

from knocklab.play.table.human_game import HumanGame
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.display.text import say
from knocklab_dashboard.games import board_of
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.table import assumptions, component, seats, story
from knocklab_dashboard.table.advice import show_advice
from knocklab_dashboard.table.board import Panel, Turn

NEXT_ROUND, NEW_GAME = "next round", "new game"


def show_table(human_game: HumanGame, at: str, act: Callable[[str], None]) -> None:
    """`at` names the position."""
    now, seat, board = human_game.now, human_game.seat, board_of(human_game.now.game)
    pauses, unseen = [], []
    for moment in human_game.news:
        unseen.append(moment)
        if moment is not now and (button := board.pause(moment)):
            told = story.lines(unseen, seat)
            pauses.append(component.Pause(board.draw(moment, seat), told, button))
            unseen = []
    says, actions = story.lines(unseen, seat), now.legal
    if now.seat is not None:
        turn = board.turn(now)
        turn = replace(turn, prompt=seats.addressed(now, turn.prompt))
    else:
        actions = (NEW_GAME if now.game_over else NEXT_ROUND,)
        label = "Play again" if now.game_over else "Next round"
        turn = Turn(story.outcome(now), {actions[0]: label})
    html = board.draw(now, seat)
    component.playing(board, html, says, at=at, pauses=pauses, turn=turn, actions=actions, act=act)


def _hint(now: Snapshot, viewer: int | None) -> None:
    if now.seat is None:
        say("The round is over. Review judges your decisions.")
    elif len(now.legal) == 1:
        say(f"You have no choice: {board_of(now.game).name(now, now.legal[0])}.")
    else:
        show_advice(now, assumptions.at_table(current(), now, now.seat))


HINT = Panel("hint", "Hint", _hint)
