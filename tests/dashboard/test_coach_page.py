"""The Coach without a browser: every game, a read-only server, and a game that cannot be played."""

import html
import re
from urllib.parse import parse_qs

import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.model.request import ReviewRequest
from knocklab.questions.review.question import Reviewing
from tests.dashboard.test_pages import click, ran, text, visit


def blunders(opponent="conservative"):
    return knocklab.review("ninecard", opponent, deal=15, moves="knock.knock").attrs["id"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", GAMES)
def test_a_game_that_a_restart_left_unreviewed_is_reviewed_and_drilled(name, lab):
    usual = GAMES[name].showcase.assumed_strategy
    played = ReviewRequest.of(game=name, strategies=[usual] * GAMES[name].seats_per_side, deal=3)
    human_game = Reviewing(played).replayed("")
    while legal := human_game.now.legal:
        human_game.go_on(legal[-1:])
    (question := Reviewing(played.but(moves=".".join(human_game.actions)))).keep(lab, 1)
    assert re.search(r"in \d+ decisions? so far", text(visit("coach")))
    assert "The worst, “" in text(visit("coach", id=question.id))
    assert "What is the best play here?" in text(visit("coach", view="drills"))


def test_a_read_only_server_shows_games_and_stores_nothing(db, monkeypatch):
    id, before = blunders(), db.read_bytes()
    monkeypatch.setenv("KNOCKLAB_READ_ONLY", "1")
    assert "2 blunders in 2 decisions so far" in text(visit("coach"))
    assert all(it.disabled for it in visit("coach", view="games").button)
    assert "read-only" in text(visit("coach", view="drills"))
    assert "read-only" in text(visit("play", game="ninecard", deal="15", moves="knock"))
    link = re.search(r'href="./replay\?(.*?)"', text(visit("coach", id=id)))[1]
    query = parse_qs(html.unescape(link))
    assert "your side scores" in text(visit("replay", **query))
    assert "read-only" in text(visit("replay", **query | {"deal": "16"}))
    assert db.read_bytes() == before


def test_a_review_shows_when_its_opponent_is_gone(tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text(
        "import knocklab\n\n@knocklab.strategy('ninecard', decides='knock')\n"
        "def mine(view):\n    return False\n"
    )
    usual = GAMES["ninecard"]
    knocklab.load_strategies(tmp_path / "bot.py")
    id = blunders("mine")
    monkeypatch.setitem(GAMES, "ninecard", usual)
    monkeypatch.setattr("knocklab.user_strategies.loading.LOADED", {})
    shown = text(visit("coach", id=id))
    assert all(it in shown for it in ("as it was stored", "in 2 decisions", "Better: "))
    assert "./replay" not in shown
    assert "There is no drill" in text(visit("coach", view="drills"))


@pytest.mark.parametrize(("drill", "answer"), [("x", ""), ("{}/15/KH", ""), ("{}/15/", "KH")])
def test_a_broken_drill_says_so(drill, answer):
    shown = text(visit("coach", view="drills", drill=drill.format(blunders()), answer=answer))
    assert "link is broken" in shown


def test_a_game_with_no_finished_round_is_shown_exported_and_set_beside_another(tmp_path):
    id = knocklab.review("ninecard", "conservative", moves="stock").attrs["id"]
    for form in ("html", "csv", "parquet", "zip"):
        knocklab.export(id, tmp_path / f"game.{form}")
    elsewhere = knocklab.import_file(tmp_path / "game.zip", db=tmp_path / "other.duckdb")
    assert elsewhere.attrs["id"] == id
    assert "Not finished, after 1 move." in text(visit("coach", id=id))
    assert "No round of this game" in text(visit("experiments", pick=[id, blunders()]))


def test_a_review_that_was_cancelled_stays_so_until_it_is_asked_for(monkeypatch):
    judged = Reviewing.judged

    def cancelled(*arguments):
        arguments[-1].cancel()
        return judged(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Reviewing, "judged", cancelled)
        app = visit("play", game="ninecard", deal="15", moves="knock", panel="review")
    assert "Stopped early" in text(ran(app))
    assert "1 blunder in 1 decision" in text(click(app, "Judge them after all"))
