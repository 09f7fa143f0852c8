"""Pages without a browser: links, read-only, and every page for every game."""

import html
import re
from urllib.parse import urlencode

import pytest
from streamlit.testing.v1 import AppTest

import knocklab
from knocklab.games import GAMES
from knocklab.lab.links import query_of
from knocklab.model.request import Request
from knocklab.play import jobs
from knocklab_dashboard.navigation.places import LANDING, PLACES, script_of
from tests.support import ROOT

TERM = re.compile(r'<span class="term"[^>]*>(.*?)</span>')
SPEC = {"game": "ninecard", "s": ["dynamic", "conservative"], "rounds": "2000"}


def visit(place, **query):
    app = AppTest.from_file(ROOT / "streamlit_app.py", default_timeout=300)
    if place != LANDING:  # by its file, Streamlit would pick the address that only redirects
        app.switch_page(str(script_of(place)))
    app.query_params.update(query)
    return ran(app)


def ran(app):
    app.run()
    while running := jobs.running():
        running[0].wait()
        app.run()
    assert not app.exception, app.exception[0].message
    return app


def text(app):
    notices = [each.value.replace("\\", "") for each in (*app.error, *app.warning, *app.info)]
    bodies = (TERM.sub(r"\1", element.proto.body) for element in app.get("html"))
    return " ".join([*notices, *bodies])


def copied_link(app):
    return html.unescape(re.search(r'data-label="Copy link" data-text="(.*?)"', text(app))[1])


def click(app, label):
    next(button for button in app.button if button.label == label).click()
    return ran(app)


def test_a_portable_link_offers_and_then_gives_the_senders_numbers(lab, tmp_path):
    theirs = knocklab.match("ninecard", *SPEC["s"], rounds=2000, db=tmp_path / "sender.duckdb")
    app = visit("compare", **SPEC, id=theirs["id"][0])
    assert "does not have the link's result" in text(ran(app))
    assert lab.listing().empty
    click(app, "Run it")
    assert "outdated" not in text(app)
    assert knocklab.show(theirs).equals(theirs)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"id": "0123456789ab"}, "no answer '0123456789ab'"),
        ({**SPEC, "id": "0123456789ab"}, "link is outdated"),
        ({**SPEC, "s": ["dynamc", "random"]}, "link is broken. Unknown Nine Card strategy"),
        ({**SPEC, "rounds": "lots"}, "link is broken. rounds"),
        ({**SPEC, "matchup": "3"}, "link is broken. matchup"),
        ({"game": "ninecard", "rounds": "5"}, "cut off"),
        ({"game": "chess"}, "Unknown game"),
    ],
)
def test_a_bad_link_says_what_is_wrong(query, message):
    assert message in text(visit("compare", **query))


def test_an_address_that_was_edited_by_hand_means_what_it_says():
    id = knocklab.match("ninecard", *SPEC["s"], rounds=2000)["id"][0]
    assert "Dynamic" in text(visit("compare", **SPEC, id=id))
    app = visit("compare", **{**SPEC, "s": ["random", "marathoner"]}, id=id)
    assert "Random loses to Marathoner" in text(click(app, "Run it"))


@pytest.mark.exhaustive
@pytest.mark.parametrize("place", PLACES)
def test_read_only_changes_nothing_and_starts_nothing(place, db, monkeypatch):
    id = knocklab.match("ninecard", "dynamic", "random", rounds=100)["id"][0]
    before = db.read_bytes()
    monkeypatch.setenv("KNOCKLAB_READ_ONLY", "1")
    work = []
    monkeypatch.setattr(jobs, "start", lambda *job: work.append(job))
    monkeypatch.setattr(
        "knocklab.play.executors.executor.play_chunk", lambda *chunk: work.append(chunk)
    )
    for query in ({}, {"id": id, "pick": id}) if place in ("compare", "experiments") else ({},):
        for index in range(len(visit(place, **query).button)):
            if not (button := (app := visit(place, **query)).button[index]).disabled:
                button.click()
                ran(app)
    assert (work, db.read_bytes() == before) == ([], True)


def test_ticked_tournaments_show_their_movement_from_the_oldest():
    field = "conservative", "marathoner", "random"
    ids = [
        knocklab.tournament("ninecard", *field, rounds=100, seed=n, title=f"Week {n}")["id"][0]
        for n in (1, 2)
    ]
    assert "From Week 1 to Week 2, no rank moved" in text(visit("experiments", pick=ids[::-1]))


def test_notes_filters_more_rounds_and_deletion(lab):
    kept = knocklab.match("ninecard", "dynamic", "random", rounds=100, tags=["x"])["id"][0]
    other = knocklab.match("ninecard", "marathoner", "random", rounds=100)["id"][0]
    for query, ids in [
        ({"tag": "x"}, {kept}),
        ({"strategy": "marathoner"}, {other}),
        ({"q": "RANDOM dyn"}, {kept}),
        ({"to": "2001-01-01"}, set()),
        ({"from": "2001-01-01", "game": "ninecard"}, {kept, other}),
    ]:
        shown = text(visit("experiments", **query))
        assert {id for id in (kept, other) if id in shown} == ids

    app = visit("experiments", pick=kept)
    next(each for each in app.text_input if each.label == "Title").set_value("<i>Mine</i>")
    assert "&lt;i&gt;Mine" in text(click(app, "Save the notes"))
    click(app, "Play them")
    assert lab.listing()[["title", "rounds"]].to_numpy().tolist()[0] == ["<i>Mine</i>", 200]
    click(visit("experiments", pick=other), "Delete")
    assert other in lab.listing()["id"].tolist()


@pytest.mark.exhaustive
@pytest.mark.parametrize("game", GAMES)
def test_every_page_serves_every_game(game):
    showcase = GAMES[game].showcase
    pair = [showcase.assumed_strategy, showcase.pair[1]]
    small = Request.of(game=game, strategies=pair, rounds=20)
    axis = {"strategies": [showcase.swept] * 2, "x": showcase.axis, "rounds": 4}
    for place, request in [
        ("compare", small),
        ("turns", small),
        ("replay", small),
        ("tournament", small.but(tournament=True)),
        ("heatmap", small.but(**axis)),
    ]:
        app = visit(place, **query_of(request))
        if any(button.label == "Run it" for button in app.button):
            click(app, "Run it")
        assert not app.error
        assert 'class="lead"' in text(app), place
    for place in ("study", "tune"):
        assert not visit(place, game=game, samples="4").error


def test_the_study_page_judges_every_claim_under_a_house_rule_with_three_players(monkeypatch):
    study = GAMES["ninecard"].study
    for keys in study.runs.values():
        monkeypatch.setitem(keys, "rounds", 600)
    opened = [claim.key for claim in study.claims]
    app = visit("study", game="ninecard", players="3", rule="penalty=10", open=opened)
    assert any(each.value.startswith("This takes ") for each in app.caption)
    shown = text(click(app, "Check the claims"))
    assert re.search(r"For \d+, our data are too noisy to tell", shown)
    terms = {term for each in app.get("html") for term in TERM.findall(each.proto.body)}
    assert {"deadwood", "marathoner"} <= terms
    assert sum("-badge[" in each.value for each in app.markdown) == len(study.claims)
    rules = knocklab.sql("SELECT DISTINCT specification->>'$.rules.penalty' FROM experiments")
    assert rules.to_numpy().tolist() == [["10"]]


def test_a_link_carries_the_state_of_a_games_own_panels():
    id = knocklab.match("klaverjas", "signals", "rules", rounds=2)["id"][0]
    ask = "Does East know that East has no trumps?"
    app = visit("replay", id=id, show="one", step="1", seen="3", ask=ask, panel="worlds")
    assert "East has 9,465,511,770 possible worlds" in text(app)
    assert f"seen=3&amp;{urlencode({'ask': ask})}" in text(app)
    assert "link is broken. seen" in text(visit("replay", id=id, show="one", seen="4"))
