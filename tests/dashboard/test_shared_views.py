import re
from urllib.parse import parse_qs

import knocklab
from knocklab.lab.unsaved import Unsaved
from knocklab.model.notes import Notes
from knocklab_dashboard import context
from tests.dashboard.test_pages import SPEC, click, copied_link, ran, text, visit


def test_score_per_turn_is_saved_as_one_entry_that_opens_whole_and_goes_whole(lab):
    own = knocklab.match("ninecard", "dynamic", "dynamic", rounds=400)["id"][0]
    field = {"game": "ninecard", "s": ["dynamic", "thumb", "aggressive"], "rounds": "400"}
    app = click(visit("turns", **field), "Run it")
    [head] = set(lab.listing()["id"]) - {own}
    assert lab.name_of(lab.entry(head)) == "Score per turn: Dynamic, Thumb and Aggressive"

    next(each for each in app.number_input if each.label == "Seed").set_value(2)
    assert len(lab.listing()) == 2
    click(ran(app), "Save")
    assert len(lab.listing()) == 3
    assert knocklab.sql("SELECT count(*) FROM experiments").iloc[0, 0] == 12

    lab.annotate(head, Notes.of(notes="Why <b>thumb</b> is early"))
    opened = visit("turns", id=head)
    assert "Why &lt;b&gt;thumb&lt;/b&gt; is early" in text(opened)
    assert [box.value for box in opened.selectbox if "Strategy" in box.label] == field["s"]
    lab.delete(head)
    assert knocklab.sql("SELECT count(*) FROM experiments").iloc[0, 0] == 7
    assert own in lab.listing()["id"].tolist()


def test_a_pages_own_link_needs_no_stored_result_and_another_gives_its_time():
    for place in ("compare", "tournament", "turns"):
        own = visit(place, game="ninecard").session_state["visit"].query
        context.lab().unsaved = Unsaved()
        assert "does not have" not in text(visit(place, **own))
    app = visit("compare", **{**SPEC, "rounds": "1000000000"})
    assert any(re.match(r"This takes about \d+ (s|minutes)", each.value) for each in app.caption)


def test_the_list_tells_experiments_apart_by_their_house_rules():
    for rules in ({}, {"penalty": 10, "hand_size": 9}):
        knocklab.match("ninecard", "dynamic", "random", rounds=10, rules=rules)
    shown = text(visit("experiments"))
    assert re.findall(r"Nine Card · ([^·<]*) ·", shown) == ["house rules: penalty 10", "2 players"]


def test_a_link_spells_out_a_formula_from_a_file_and_is_not_offered_for_python(tmp_path):
    (path := tmp_path / "filed.toml").write_text('game = "ninecard"\nknock = "deadwood < 9"')
    knocklab.load_strategies(path)

    @knocklab.strategy("ninecard", decides="knock")
    def coded(view):
        return view.deadwood < 9

    for place in ("compare", "play"):
        table = {"game": "ninecard", "rounds": "20"} if place == "compare" else {"game": "ninecard"}
        app = visit(place, s=["filed", "filed"], **table)
        app = click(app, "Run it") if place == "compare" else app
        assert all("deadwood < 9" in it for it in parse_qs(copied_link(app))["s"])
        app = visit(place, s=["coded", "coded"], **table)
        app = click(app, "Run it") if place == "compare" else app
        assert 'data-label="Copy link"' not in text(app)
        assert "Copy link" in [each.proto.popover.label for each in app.get("popover")]
