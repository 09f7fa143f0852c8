import pytest

from knocklab.play.table.scores import ScoreSheet
from knocklab.play.table.snapshot import Snapshot
from knocklab.play.table.stepping import Table
from tests.support import experiment


@pytest.mark.parametrize(
    ("game", "strategy"), [("ninecard", "conservative"), ("dix", "rules"), ("klaverjas", "rules")]
)
def test_the_totals_are_those_that_the_rules_carry_into_the_next_round(game, strategy):
    table = Table(experiment(strategy, strategy, game=game, games=1), deal=2)
    while not table.game_over:
        if table.seat is None:
            sheet = ScoreSheet.of(Snapshot.of(table))
            table.next_round()
            assert (sheet.totals, sheet.winner) == (table.view().totals, None)
        else:
            table.play()
    sheet = ScoreSheet.of(Snapshot.of(table))
    assert len(sheet.rounds) == table.round + 1 > 1
    assert sheet.totals[sheet.winner] == max(sheet.totals)
