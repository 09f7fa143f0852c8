import random
import re

import numpy as np
import pytest

from knocklab.model.text import axis_text
from knocklab.verdicts.matches import verdict as match_verdict
from knocklab.verdicts.scales import Scale
from knocklab.verdicts.sweep_verdict import sweep_verdict
from knocklab_dashboard.panels import headline_figures
from knocklab_dashboard.sweep_panels import sweep_panel
from tests.support import played


def sweep(opponent="conservative", rounds=20_000, **axes):
    return played("conservative", opponent, rounds=rounds, **axes)


@pytest.mark.parametrize("seed", range(1, 9))
def test_a_value_is_tied_with_the_best_exactly_if_their_cell_includes_zero(seed):
    result = sweep(x="knock=15:35:5", y="knock=15:35:5", seed=seed)
    verdict, values = sweep_verdict(result), result.experiment.x.values
    best = values[verdict.best.index]
    cells = result.matchups.query(f"x == {best} and y != {best}")
    assert (cells["high"] > 0).all()
    assert [values[index] for index in verdict.best.tied] == cells.query("low <= 0")["y"].tolist()
    assert ("beats every other value" in verdict.sentence) == (cells["low"] > 0).all()


def test_the_opening_grids_close_pair_is_told_as_its_cell_tells_it():
    result = sweep(x="knock=20,25,30", y="knock=20,25,30", rounds=100_000)
    assert (
        "closest, knock under 20, is beaten by 0.06 points a round (± 0.04)"
        in sweep_verdict(result).sentence
    )


def test_where_the_headline_asks_something_else_than_a_cell_it_says_so():
    result = sweep(x="knock=15:35:5", y="knock=15:35:5")
    assert "highest average over its column" in sweep_verdict(result, "average").method
    assert "one question" in sweep_verdict(result).method


@pytest.mark.parametrize(
    ("axes", "said"),
    [
        ({"x": "knock=0:60:20", "together": True}, "meets only itself"),
        ({"x": "until=1,5,9"}, "turn” makes no difference"),
        ({"x": "until=1,5,9", "y": "knock=10,40"}, "turn” makes no difference"),
        ({"x": "clock=table,own", "y": "clock=table,own"}, "count” makes no difference"),
        ({"x": "knock=30"}, "the only value tried"),
    ],
)
def test_no_value_is_best_where_there_is_nothing_to_choose(axes, said):
    verdict = sweep_verdict(sweep(rounds=2000, **axes))
    assert said in verdict.sentence
    assert verdict.best is None
    assert not re.search("is (best|safest)", verdict.sentence)


def test_values_that_cannot_be_told_apart_crown_none():
    assert "No value is surely best" in sweep_verdict(sweep(x="knock=24:26", rounds=400)).sentence


def test_many_tied_values_are_told_as_a_range():
    verdict = sweep_verdict(sweep("dynamic", x="knock=0:60", rounds=4000))
    close = verdict.best.index, *verdict.best.tied
    assert len(close) > 8
    assert re.search(
        rf"to call: (\d+ values from )?{min(close)}\b.*\b{max(close)}\.$", verdict.sentence
    )
    assert len(verdict.sentence) < 170


@pytest.mark.parametrize(
    ("axes", "wider"),
    [
        ({"x": "knock=40:60:10"}, "knock=20:60:10"),
        ({"x": "knock=60,50,40", "y": "knock=40:60:10"}, "knock=20:60:10"),
        ({"x": "knock=0:10:5"}, "knock=0:20:5"),
        ({"x": "knock=20,70"}, "knock=0,20,70"),
        ({"x": "knock=0,25,60"}, None),
        ({"x": "knock=0,100"}, None),
        ({"x": "draw=melds,pile"}, None),
    ],
)
def test_a_best_value_at_the_edge_points_beyond_it_if_there_is_a_beyond(axes, wider):
    verdict = sweep_verdict(sweep(**axes))
    assert list(map(axis_text, verdict.wider.values())) == [wider] * bool(wider)
    assert ("may lie beyond" in verdict.sentence) == bool(wider)


def by_games(result):
    return sweep_verdict(result, scale=Scale.of_games(result))


def test_games_won_has_the_same_guards():
    flat = played("conservative", "dynamic", x="until=1,5,9", games=200)
    assert (by_games(flat).best, "no difference" in by_games(flat).sentence) == (None, True)
    edge = by_games(played("conservative", "dynamic", x="knock=40:60:10", games=400))
    assert axis_text(edge.wider["x"]) == "knock=20:60:10"
    duel = played("simple", "simple", game="gin", x="knock=0:2", y="knock=0:2", games=3000)
    assert by_games(duel).best.tied == ()
    assert by_games(duel).sentence.endswith(
        "1 or less, is beaten in 52.8% of the games (51.6–54.0)."
    )


def test_a_value_that_surely_loses_to_the_best_is_not_tied_with_it():
    result = played("conservative", "conservative", x="knock=15:35:5", games=10_000)
    assert result.matchups["game_win_rate_high"].drop(2).max() < 0.5
    assert by_games(result).sentence == "Knock under 25 is best: it breaks even against itself."


def test_a_best_pair_has_a_mark_of_its_own_and_either_edge_is_told():
    result = played(
        "falling", "conservative", x="start=20:50:15", y="first.fall=0,1,2", rounds=40_000
    )
    verdict, top = sweep_verdict(result), int(result.matchups["mean"].argmax())
    assert (result.matchups["x"][top], result.matchups["y"][top]) == (35, 2)
    assert [cell for cell, is_best in verdict.marks.items() if is_best] == [top]
    assert {key: axis_text(axis) for key, axis in verdict.wider.items()} == {
        "y": "first.fall=0.0:4.0:1.0"
    }
    assert "beyond fall 2," in verdict.sentence


def test_until_decided_tells_its_interval_and_not_its_mean():
    result = played("dynamic", "conservative", until="decided")
    row, said = result.matchups.iloc[0], match_verdict(result, 0)
    low, high = map(
        float, re.fullmatch(r"Dynamic beats .* by (.*) to (.*) points a round.", said).groups()
    )
    assert 0 < low <= row["low"] < 0.41 < row["high"] <= high < row["high"] + 0.1
    assert headline_figures(result, 0)["Points a round"].count("+") == 2
    assert (
        "±"
        not in sweep_verdict(sweep("dynamic", None, x="knock=5,25,45", until="decided")).sentence
    )


def random_sweep(seed):
    chance = random.Random(seed)

    def knocks():
        return ",".join(map(str, chance.sample(range(0, 61, 5), chance.randint(2, 4))))

    x = knocks()
    y = chance.choice(
        [
            None,
            f"knock={x}",
            f"knock={x}",
            f"knock={knocks()}",
            "rule.penalty=0,4,30",
            "players=2,3",
            "first.draw=melds,stock",
            "first.until=2,4",
        ]
    )
    opponent = chance.choice(["conservative", "conservative", "aggressive"])
    games = chance.choice([8, 40, 400])
    return played("conservative", opponent, x=f"knock={x}", y=y, games=games, seed=seed)


@pytest.mark.parametrize("criterion", ["worst", "average"])
@pytest.mark.parametrize(("column", "times"), [("mean", 1), ("game_win_rate", 100)])
def test_no_headline_contradicts_its_cells(criterion, column, times):
    """The expected values come from the table of matchups, and not from a scale."""
    kinds = set()
    for seed in range(60):
        result = random_sweep(seed)
        table, experiment, games = result.matchups, result.experiment, column != "mean"
        verdict = sweep_verdict(result, criterion, Scale.of_games(result) if games else None)
        said, shape = verdict.sentence, (len(experiment.x.values), -1)
        even = np.array([100 / it.rotations * games for it in experiment.matchups])
        names = [column, *(f"{column}_{end}" if games else end for end in ("low", "high"))]
        mean, low, high = ((times * table[name].to_numpy() - even).reshape(shape) for name in names)
        assert not re.search(r"nan|[-+]0\.0+\b(?! \w+ a round \()", said), said

        if best := verdict.best:
            scores = mean.min(axis=1) if criterion == "worst" else mean.mean(axis=1)
            assert scores[best.index] == pytest.approx(scores.max()), said
            assert len(best.tied) < len(scores) - 1
            assert bool(best.tied) == ("Too close" in said)
            value, values = experiment.x.values[best.index], experiment.x.values
            assert said.startswith(f"Knock under {value} " if value else "Gin only"), said
            assert ("beyond" in said) == (value == max(values) or value == min(values) > 0)
            if mean.shape[1] == 1:
                assert (high[list(best.tied), 0] >= low[best.index, 0]).all(), said
            if "beats every other" in said:
                others = np.array(experiment.y.values) != value
                assert (low[best.index, others] > 0).all(), said
            if "surely beats it" in said:
                unsure = {
                    y
                    for y, end in zip(experiment.y.values, low[best.index], strict=True)
                    if end <= 0
                }
                assert {values[index] for index in best.tied} == unsure - {value}
                assert (high[best.index] >= 0).all()
        tops = [cell for cell, is_best in verdict.marks.items() if is_best]
        for x, y in (divmod(cell, mean.shape[1]) for cell in tops):
            assert mean[x, y] == pytest.approx(mean.max() if "pair" in said else mean[:, y].max())
        if "no difference" in said:
            assert (mean == mean[0]).all()
        assert (best is None and not tops) == bool(
            re.search("No (value|pair)|no difference|Too few", said)
        )

        drawn = sweep_panel(result, criterion, by_games=games).figure.data
        if drawn[0].type == "heatmap":
            assert (
                drawn[0].zmin - 1e-9
                <= np.min(drawn[0].z)
                <= np.max(drawn[0].z)
                <= drawn[0].zmax + 1e-9
            )
            shown = [float(text.strip("()%")) for text in drawn[-1].text]
            assert shown == pytest.approx(np.array(drawn[0].z).T.ravel(), abs=0.51)
            assert not any(re.fullmatch(r"\(?-0\.0+\)?", text) for text in drawn[-1].text)
        kinds |= set(
            re.findall("beats every|surely beats|No value|best pair|whatever|moves|beyond", said)
        )
    assert len(kinds) >= 5


def test_a_winner_of_fewer_rounds_is_said_to_win_bigger_ones():
    for pair in (["simple:knock=0", "simple"], ["simple", "simple:knock=0"]):
        said = match_verdict(played(*pair, game="gin", rounds=20_000), 0)
        assert said.endswith("Gin only wins fewer rounds, but bigger ones.")
    assert "fewer" not in match_verdict(played("thumb", "random", rounds=200), 0)
