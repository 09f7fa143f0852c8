"""A game's lines of play: the one that stands, and those that were taken back."""

import re
from collections.abc import Iterator, Sequence

from knocklab.model.errors import InputError, quoted
from knocklab.model.request import ReviewRequest
from knocklab.play.table.human_game import Decision, HumanGame, actions_in, actions_text
from knocklab.play.table.scores import ScoreSheet
from knocklab.questions.review.findings import Round

Unjudged = tuple[Round, list[Decision]]


def lines_of(request: ReviewRequest) -> list[list[str]]:
    """In the order in which they were played. Each that was undone is told against the next."""
    lines = [actions_in(request.moves)]
    for text in reversed(request.undone):
        found = re.fullmatch(r"([0-9]{1,6}):(.+)", text)
        if not found or int(found[1]) > len(lines[0]):
            raise InputError(
                f"undone cannot be {quoted(text)}: it takes the number of moves that stayed, a "
                "colon, and the moves that were taken back, like 4:stock.KH."
            )
        lines.insert(0, lines[0][: int(found[1])] + actions_in(found[2]))
    return lines


def leads_to(line: Sequence[str], later: Sequence[str]) -> bool:
    return later[: len(line)] == line


def has_played(request: ReviewRequest, moves: str) -> bool:
    return any(leads_to(actions_in(moves), line) for line in lines_of(request))


def moved_on(request: ReviewRequest, moves: str) -> ReviewRequest:
    """Going back changes nothing. A different move from there takes the old ones back."""
    old, new = actions_in(request.moves), actions_in(moves)
    if leads_to(new, old):
        return request
    stayed = next((n for n, move in enumerate(old) if move != new[n]), len(old))
    undone = [f"{stayed}:{actions_text(old[stayed:])}"] * (stayed < len(old))
    return request.but(moves=moves, undone=[*request.undone, *undone])


def rounds_of(human_game: HumanGame) -> Iterator[Unjudged]:
    """The finished ones, yet to be judged, each with the decisions that had a choice."""
    made = 0
    for end in (each for each in human_game.rounds if each.seat is None):
        decisions = human_game.decisions(end.round)
        made += len(decisions)
        moves, payoff = actions_text(human_game.actions[:made]), end.payoffs[human_game.seat]
        choices = [each for each in decisions if len(each.before.legal) > 1]
        yield Round(number=end.round, moves=moves, payoff=payoff), choices


def rounds_among(lines: Sequence[HumanGame]) -> list[Unjudged]:
    """The finished rounds of the last line, and the first try at each where that was finished."""
    found: dict[tuple[int, str], Unjudged] = {}
    standing, tried = {round.key for round, _ in rounds_of(lines[-1])}, -1
    for line in lines:
        for round, decisions in rounds_of(line):
            round = round.but(first_try=round.number > tried, undone=round.key not in standing)
            if round.first_try or not round.undone:
                found.setdefault(round.key, (round, decisions))
        tried = max([tried, *(it.round for it in line.rounds if line.decisions(it.round))])
    return sorted(found.values(), key=lambda each: each[0].number)


def ending_of(human_game: HumanGame) -> str:
    if not (sheet := ScoreSheet.of(human_game.now)).over:
        return ""
    own = human_game.seat % len(sheet.teams)
    return "drawn" if sheet.winner is None else "won" if sheet.winner == own else "lost"
