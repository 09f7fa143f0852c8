"""Ranks from week to week. Who is stronger is set by hand, in results that are imported."""

import pytest

import knocklab
from knocklab.questions.kinds import opened
from knocklab_dashboard.figures.movement import movement_panel


@pytest.fixture
def week(cli, lab, tmp_path):
    def imported(title, strengths, luck=1):
        """Each pair's margin is the gap between their strengths, give or take `luck`."""
        rows = [
            f"{one},{other},{500 + strengths[one] - strengths[other] + swing},500"
            for one in strengths
            for other in strengths
            for swing in (-luck, luck) * 3
            if one < other
        ]
        (file := tmp_path / "week.csv").write_text("\n".join(["a,b,score_a,score_b", *rows]))
        id = cli("import --json", file).json["id"]
        assert cli(f"annotate {id} --title", title).code == 0
        return opened(lab, id)

    return imported


def lines(panel):
    return {line.name: line for line in panel.figure.data if line.name}


def test_a_line_follows_each_entry_and_the_sentence_the_last_step(week):
    weeks = [
        week("May", {"ant": 30, "bee": 20, "cat": 10, "dog": 0}),
        week("June", {"ant": 30, "bee": 20, "cat": 10, "fox": 0}),
        week("July", {"cat": 40, "bee": 30, "ant": 20, "dog": 10, "eel": 0}),
    ]
    panel = movement_panel(weeks)
    assert {name: line.y for name, line in lines(panel).items()} == {
        "ant": (1, 1, 3),
        "bee": (2, 2, 2),
        "cat": (3, 3, 1),
        "dog": (4, None, 4),
        "eel": (None, None, 5),
        "fox": (None, 4, None),
    }
    assert panel.finding == (
        "From June to July, cat rose from rank 3 to 1 and ant fell from rank 1 to 3. "
        "New: eel. Back: dog. Absent: fox."
    )
    assert lines(panel)["eel"].marker.symbol[2] == "diamond"
    assert lines(panel)["dog"].marker.symbol == ("circle",) * 3
    drawn = knocklab.figure([each.id for each in weeks])
    assert drawn.layout.xaxis.ticktext == ("May", "June", "July")
    assert "cat rose" in drawn.layout.title.subtitle.text


def test_a_change_within_luck_is_drawn_but_not_claimed(week):
    one = week("One", {"ant": 1, "bee": 0, "cat": -200}, luck=20)
    two = week("Two", {"ant": 0, "bee": 1, "cat": -200}, luck=20)
    panel = movement_panel([one, two])
    assert panel.finding == "From One to Two, no rank moved beyond luck."
    ant = lines(panel)["ant"]
    assert (ant.y, ant.error_y.array, ant.error_y.arrayminus) == ((1, 2), (1, 0), (0, 1))
    assert ant.hovertext[1] == "ant<br>Two: rank 2 (1–2)"


def test_names_and_titles_stay_text(week):
    weeks = [week(f"<i>%{{x}}{n}", {"<u>ant": n, "bee": 0, "cat": -9}) for n in (5, 6)]
    sketch = str(movement_panel(weeks).titled.to_dict())
    assert "&lt;u&gt;ant" in sketch
    assert not [each for each in ("<u>", "<i>", "%{x}") if each in sketch]


def test_a_forfeit_is_a_cross_on_the_line_of_its_bot(cli, lab, tmp_path):
    """With one base for all, a label is longer than the name that a forfeit gives."""
    (folder := tmp_path / "bots").mkdir()
    for name, limit in {"low": 20, "high": 60, "shaky": 30}.items():
        formula = f'name = "{name}"\ngame = "ninecard"\nknock = "deadwood < {limit}"'
        (folder / f"{name}.toml").write_text(formula)
    line = "tournament ninecard --rounds 100 --base dynamic --json --strategies"
    ids = [cli(line, folder).json["id"]]
    (folder / "shaky.toml").write_text('game = "ninecard"\nknock = "deadwod < 30"')
    ids.append(cli(line, folder).json["id"])

    panel = movement_panel([opened(lab, id) for id in ids])
    [cross] = [each for each in panel.figure.data if each.marker.symbol == "x"]
    [shaky] = [it for name, it in lines(panel).items() if "shaky" in name]
    assert (len(lines(panel)), shaky.y[1]) == (3, None)
    assert (cross.x, cross.y, cross.marker.color) == (shaky.x[1:], (4,), shaky.line.color)
    assert "deadwod" in cross.hovertext[0]
    assert panel.finding.endswith(f"Forfeited: {shaky.name}.")


def test_folders_that_are_loaded_together_still_hold_the_same_bots(tmp_path):
    """Their names get prefixes, of which only those within one week tell bots apart."""
    weeks = []
    for seed, folder in enumerate([tmp_path / "may", tmp_path / "june"]):
        folder.mkdir()
        for file, name in {"low": "low", f"a{seed}": "mine", f"b{seed}": "mine"}.items():
            formula = f'name = "{name}"\ngame = "ninecard"\nknock = "deadwood < 20"'
            (folder / f"{file}.toml").write_text(formula)
        weeks.append(knocklab.tournament("ninecard", folder=folder, rounds=20, seed=seed))
    assert "june.low" in {name for pair in weeks[1]["strategies"] for name in pair}
    ranks = {line.name: line.y for line in knocklab.figure(weeks).data}
    assert ranks == {
        "low": (1, 1),
        **dict.fromkeys(["a0.mine", "b0.mine"], (1, None)),
        **dict.fromkeys(["a1.mine", "b1.mine"], (None, 1)),
    }


def test_tournaments_of_different_games_are_refused(week):
    played = knocklab.tournament("ninecard", "conservative", "dynamic", "marathoner", rounds=20)
    with pytest.raises(knocklab.InputError, match="different games"):
        knocklab.figure([played, week("May", {"ant": 9, "bee": 5, "cat": 0}).id])
