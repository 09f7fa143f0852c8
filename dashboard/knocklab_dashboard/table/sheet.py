"""The score sheet, as a table and in sentences."""

import html
from collections.abc import Callable, Iterable, Sequence

from knocklab.play.table.scores import ScoreSheet
from knocklab.play.table.snapshot import Snapshot
from knocklab.verdicts.words import listed
from knocklab_dashboard.games import board_of
from knocklab_dashboard.table.seats import addressed
from knocklab_dashboard.table.story import outcome

CONFETTI = 28  # pieces


def _signed(score: int) -> str:
    return f"{score:+}" if score else "0"


def _against(scores: Sequence[int], team: int, written: Callable[[int], str] = str) -> str:
    others = [written(score) for other, score in enumerate(scores) if other != team]
    return f"{written(scores[team])} to {listed(others, len(others))}"


def result(now: Snapshot) -> str:
    """Of a round that is over, or of the game if that is."""
    sheet, board = ScoreSheet.of(now), board_of(now.game)
    if not board.keeps_score:
        return outcome(now)
    ending = "s" * (now.game.seats_per_side == 1)
    if sheet.winner is not None:
        wins = f"{sheet.teams[sheet.winner]} win{ending}"
        return f"{addressed(now, wins)}, {_against(sheet.totals, sheet.winner)}."
    if sheet.over:
        return f"A draw, {_against(sheet.totals, 0)}."
    scored = [
        f"{sheet.teams[team]} score{ending} {_signed(score)}"
        for team, score in enumerate(sheet.rounds[-1])
    ]
    return addressed(now, f"Round {now.round + 1}: {', '.join(scored)}.")


def win_html(now: Snapshot, seat: int) -> str:
    """A banner, if this seat has just won the game or the round."""
    if now.seat is not None:
        return ""
    sheet = ScoreSheet.of(now)
    if sheet.winner == seat % len(sheet.teams):
        confetti = "".join(f'<i style="--piece:{piece}"></i>' for piece in range(CONFETTI))
        return f'<p class="table-win game">★ You win the game! ★{confetti}</p>'
    if not sheet.over and 0 < now.payoffs[seat] == max(now.payoffs):
        return '<p class="table-win">★ You win the round</p>'
    return ""


def achieved(end: Snapshot, team: int) -> str:
    """What one side made of a round, like "scores -80 to +65 as South and North"."""
    sheet, payoff = ScoreSheet.of(end), end.payoffs[team]
    did = "wins" if payoff > 0 else "loses" if payoff else "draws"
    if board_of(end.game).keeps_score:
        did = f"scores {_against(sheet.rounds[-1], team, _signed)}"
    return f"{did} as {sheet.teams[team]}"


def _row(head: str, cells: Iterable[str], tag: str = "td") -> str:
    inside = "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells)
    return f"<tr><th>{html.escape(head)}</th>{inside}</tr>"


def sheet_html(now: Snapshot) -> str:
    """Empty where there is nothing to count."""
    sheet = ScoreSheet.of(now)
    if not (board_of(now.game).keeps_score and (sheet.goal or sheet.rounds)):
        return ""
    teams = range(len(sheet.teams))
    title = (sheet.goal or "Score").capitalize()
    head = _row(title, (addressed(now, team) for team in sheet.teams), "th")
    body = "".join(
        _row(f"Round {number}", map(_signed, scores))
        for number, scores in enumerate(sheet.rounds, 1)
    )
    totals = (f"{'★ Winner: ' * (team == sheet.winner)}{sheet.totals[team]}" for team in teams)
    foot = _row("Total", totals) if sheet.goal else ""
    table = f"<thead>{head}</thead><tbody>{body}</tbody><tfoot>{foot}</tfoot>"
    return f'<div class="score-sheet"><table aria-label="Score sheet">{table}</table></div>'
