"""Any axis. The expected values are the matches that the cells stand for."""

import pytest

import knocklab
from knocklab.lab.planning import planned, replayable
from tests.support import experiment


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("x", "y", "match"),
    [
        ("knock=20,40", "rule.penalty=0,50", "thumb:knock={x} dynamic --rule penalty={y}"),
        ("first.wariness=0,20", "first.knock=9,30", "thumb:wariness={x},knock={y} dynamic"),
        ("players=2:4", "knock=9", "thumb dynamic:knock={y} --players {x}"),
        ("second.draw=near", "Players=5,2", "thumb dynamic:draw={x} --players {y}"),
        ("rule.hand_size=7", "rule.upcard=0,1", "thumb dynamic --rule hand_size={x},upcard={y}"),
    ],
)
def test_each_cell_equals_the_match_that_it_stands_for(x, y, match, cli, tmp_path):
    cells = knocklab.sweep("ninecard", "thumb", "dynamic", x, y, rounds=101, keep=7)
    for cell in cells.itertuples():
        line = f"match ninecard {match.format(x=cell.x, y=cell.y)} --rounds 101 --keep 7 --json"
        alone = knocklab.show(cli(line).json["id"])
        assert [cell.rounds, cell.mean, cell.high] == list(
            alone.iloc[0][["rounds", "mean", "high"]]
        )
        kept = knocklab.rounds(cells, matchup=cell.matchup).drop(columns="matchup")
        assert kept.equals(knocklab.rounds(alone).drop(columns="matchup"))
    for form, way in {"zip": knocklab.import_file, "toml": knocklab.run}.items():
        knocklab.export(cells, tmp_path / f"sent.{form}")
        assert way(tmp_path / f"sent.{form}", db=tmp_path / f"{form}.duckdb").equals(cells)


def test_more_rounds_continue_a_sweep_over_the_players(tmp_path):
    asked = "ninecard", "thumb", "dynamic", "players=2:5"
    knocklab.sweep(*asked, rounds=50)
    longer = knocklab.sweep(*asked, rounds=103)
    assert longer.equals(knocklab.sweep(*asked, rounds=103, db=tmp_path / "other.duckdb"))


def test_one_axis_has_one_id_however_it_is_spelled():
    spelled = experiment("thumb", "dynamic", x="FIRST.knock=1,2", y="second.knock=3")
    assert spelled.id == experiment("thumb", "dynamic", x="knock=1,2", y="knock=3").id
    ruled = experiment("thumb", "dynamic", x="rule.penalty=0,5", rules={"penalty": 9})
    assert planned(replayable(ruled)).id == experiment("thumb", "dynamic", x="rule.penalty=0,5").id


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--x knock=1,2 --y first.knock=3", "Both axes vary first.knock"),
        ("--x knock=1,2 --y first.schedule=3", "not both"),
        ("--x penalty=1,2", "Write the axis as rule.penalty"),
        ("--x rule.penality=1,2", "Did you mean 'penalty'"),
        ("--x rules.penalty=1,2", "Did you mean 'rule'"),
        ("--x players=2:6", "from 2 to 5"),
        ("--x players=2:3 --together", "Say which y"),
        ("--x knock=1,2 --x wariness=3,4", "--x is given twice"),
        ("--x knock=1,2 --seed 1 --seed=2", "--seed is given twice"),
    ],
)
def test_an_axis_that_makes_no_sense_is_refused(cli, db, flags, said):
    ran = cli(f"sweep ninecard thumb dynamic {flags}")
    assert (ran.code, said in ran.err, db.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (
            "--x knock=0,30 --y rule.penalty=0,100",
            "30 with penalty 0 and gin only with penalty 100.",
        ),
        (
            "--x rule.penalty=0,100 --y first.knock=0,30",
            "30 with penalty 0 and gin only with penalty 100.",
        ),
        ("--x knock=25,100 --y players=2:3", "25 is best whatever “Number of players” is"),
        ("--x second.knock=25,100 --y rule.penalty=0,9", "under 25 is best for the opponent"),
        (
            "--x knock=25,100 --y first.draw=melds,stock",
            "pair is knock under 25 with takes to meld",
        ),
        ("--x until=5,9 --y rule.penalty=0,9", "turn” makes no difference"),
        ("--x rule.penalty=0,100", "with penalty 100, and "),
    ],
)
def test_the_headline_names_the_best_value_of_each_row(cli, flags, said):
    assert said in " ".join(
        cli(f"sweep ninecard conservative dynamic --rounds 4000 {flags}").out.split()
    )
