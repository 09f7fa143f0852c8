"""A person's own table: what the others did, the person's turn, and a hint."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from knocklab.kit.board import Panel, Turn
from knocklab.play.table.human_game import HumanGame
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.display.text import say
from knocklab_dashboard.games import board_of
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.table import assumptions, component, seats, sheet, story
from knocklab_dashboard.table.advice import answering, show_advice

NEXT_ROUND, NEW_GAME, GO_ON = "next round", "new game", "go-on"


def _stretches(human_game: HumanGame) -> list[list[Snapshot]]:
    """The moments since the person's last action, cut where the board waits for a click."""
    now = human_game.now
    stretches: list[list[Snapshot]] = [[]]
    for moment in human_game.news if human_game.decisions(-1) else now.story:
        stretches[-1].append(moment)
        if moment is not now and board_of(now.game).pause(moment):
            stretches.append([])
    return stretches


def _turn(now: Snapshot, seat: int) -> tuple[Turn, Sequence[str]]:
    """What the person can do, and its actions."""
    board = board_of(now.game)
    if now.seat == seat:
        turn = board.turn(now)
        return replace(turn, prompt=seats.addressed(now, turn.prompt)), now.legal
    if now.seat is not None:
        return Turn("", {GO_ON: board.pause(now) or ""}), [GO_ON]
    action, label = (NEW_GAME, "Play again") if now.game_over else (NEXT_ROUND, "Next round")
    return Turn(story.outcome(now), {action: label}), [action]


def show_table(human_game: HumanGame, at: str, act: Callable[[str], None]) -> Snapshot:
    """`at` names the position. Returns the moment on the table, which may be a finished trick."""
    seat, board, memory = human_game.seat, board_of(human_game.now.game), current().memory
    where, passed = memory.get("passed", (at, 0))
    passed *= where == at
    moments: list[Snapshot] = _stretches(human_game)[passed]
    *pauses, last = (
        component.Pause(
            seats.picture(board, moment, seat) + sheet.win_html(moment, seat),
            story.lines((each for each in moments[:count] if each.step), seat),
        )
        for count, moment in enumerate(moments, 1)
    )

    def take(action: str) -> None:
        if action == GO_ON:
            memory["passed"] = at, passed + 1
        else:
            act(action)

    turn, actions = _turn(moments[-1], seat)
    component.playing(
        board, *last, at=f"{at} {passed}", pauses=pauses, turn=turn, actions=actions, act=take
    )
    return moments[-1]


def _hint(now: Snapshot, viewer: int | None) -> None:
    if now.seat is None:
        say("The round is over. Review judges your decisions.")
    elif now.seat != viewer:
        say(f"Click “{board_of(now.game).pause(now)}”. A hint comes with your turn.")
    elif len(now.legal) == 1:
        with answering(now, now.legal[0]):
            say(f"You have no choice: {board_of(now.game).name(now, now.legal[0])}.")
    else:
        show_advice(now, assumptions.at_table(current(), now, now.seat))


HINT = Panel("hint", "Hint", _hint)
