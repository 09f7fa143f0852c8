"""`knocklab.figure`. The expected values are those of the frames that the same ids give."""

import numpy as np
import pytest

import knocklab


def test_a_heatmap_has_the_cells_and_the_best_of_each_row():
    axes = "rule.penalty=0,60", "first.knock=10,30,50"
    cells = knocklab.sweep(
        "ninecard", "conservative", "dynamic", *axes, rounds=4000, title="<b>Mine"
    )
    drawn = knocklab.figure(cells)
    assert np.array(drawn.data[0].z).T.ravel().tolist() == cells["mean"].tolist()
    best = cells["mean"].to_numpy().reshape(2, 3).argmax(axis=1).tolist()
    assert [round(s.y0) for s in drawn.layout.shapes if s.line.dash == "solid"] == best
    assert drawn.layout.title.text == "The sweep: &lt;b&gt;Mine"
    assert "95%" in drawn.layout.title.subtitle.text
    assert drawn.layout.xaxis.title.text == "House rule: penalty for a failed knock"
    assert knocklab.figure(cells, "Score per turn", matchup=5).data
    with pytest.raises(knocklab.InputError, match="Choose from: sweep, payoff_distribution"):
        knocklab.figure(cells, "pie")


def test_tunings_solvings_and_explanations_have_figures_too(cli):
    for line, title in {
        "tournament ninecard thumb dynamic random --rounds 200": "Against the rest",
        "tune ninecard dynamic --against thumb --trials 4 --rounds 200": "Which",
        "solve ninecard conservative --against dynamic --rounds 20000": "What a knock gains",
        "explain ninecard thumb dynamic --rounds 400 --costliest 0": "By decision",
    }.items():
        assert knocklab.figure(cli(f"{line} --json").json["id"]).layout.title.text.startswith(title)


def test_the_frames_of_a_tuning_and_an_explanation_stand_for_their_ids():
    tuned = knocklab.tune("ninecard", "dynamic", against="thumb", trials=4, rounds=200)
    assert knocklab.figure(tuned).layout.title.text.startswith("Which")
    explained = knocklab.explain("ninecard", "thumb", "dynamic", rounds=400, costliest=0)
    assert knocklab.figure(explained, "waterfall").layout.title.text == "By decision"


def test_several_ids_give_their_figure_side_by_side():
    sweeps = [
        knocklab.sweep("ninecard", "conservative", other, "knock=10,30", rounds=4000)
        for other in ("dynamic", "thumb")
    ]
    drawn = knocklab.figure(sweeps)
    assert drawn.layout.title.text == "Difference"
    assert list(drawn.data[-1].y) == pytest.approx(sweeps[0]["mean"] - sweeps[1]["mean"])
    with pytest.raises(knocklab.InputError, match="two sweeps"):
        knocklab.figure(sweeps[:1])


def test_a_saved_score_per_turn_has_every_curve(lab):
    ids = [
        knocklab.match("ninecard", name, name, rounds=rounds, rules=rules)["id"][0]
        for rounds, rules in [(400, {}), (100, {"knocking": False})]
        for name in ("conservative", "thumb")
    ]
    id = knocklab.curves("ninecard", "conservative", "thumb", rounds=400).attrs["id"]
    for name, shown in {None: ids[:2], "full_length": ids[2:]}.items():
        lines = {line.name: line.y for line in knocklab.figure(id, name).data if line.name}
        assert list(lines) == ["Conservative", "Thumb"]
        for part, drawn in zip(shown, lines.values(), strict=True):
            assert list(drawn[:3]) == knocklab.curve(part).query("side == 0")["mean"][:3].tolist()
    assert knocklab.figure(id, "still_going").data
