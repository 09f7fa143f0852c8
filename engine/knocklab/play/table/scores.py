"""A table's score sheet, as the rules keep it."""

from dataclasses import dataclass
from typing import Self

from knocklab.model.game import Game
from knocklab.play.table.snapshot import Snapshot


def team_name(game: Game, team: int, teams: int) -> str:
    """A team is named by its first seat, and in most games that is its only one."""
    return " and ".join(map(game.seat_name, range(team, teams * game.seats_per_side, teams)))


@dataclass(frozen=True)
class ScoreSheet:
    teams: tuple[str, ...]
    rounds: tuple[tuple[int, ...], ...]  # those that are over, by team
    goal: str | None  # like "game to 100"; None if a round stands alone
    over: bool
    winner: int | None  # None in a draw too

    @classmethod
    def of(cls, table: Snapshot) -> Self:
        experiment, game = table.experiment, table.game
        teams, goal, winners = range(experiment.rotations), None, []
        if experiment.whole_games and game.whole_game:
            goal = game.whole_game_under(table.rules)
        if table.game_over and goal:
            winners = [team for team in teams if game.rules.won_game(table.record, team)]
        elif table.game_over:
            winners = [team for team in teams if table.payoffs[team] == max(table.payoffs)]
        names = tuple(team_name(game, team, len(teams)) for team in teams)
        winner = winners[0] if len(winners) == 1 else None
        return cls(names, table.scores, goal, table.game_over, winner)

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(line[team] for line in self.rounds) for team in range(len(self.teams)))
