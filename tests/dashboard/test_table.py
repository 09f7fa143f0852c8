"""Every game's board and panels, without a browser."""

import re
from dataclasses import replace

import numpy as np
import pytest

from knocklab.games import GAMES
from knocklab.model.errors import InputError
from knocklab.play.table.advice import state_at
from knocklab.play.table.human_game import HumanGame
from knocklab.play.table.replays import record
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.games import board_of
from knocklab_dashboard.games.dix.calibration import Calibration
from knocklab_dashboard.table import seats, sheet, story
from knocklab_dashboard.table.form import in_its_words
from tests.dashboard.test_pages import click, text, visit
from tests.support import experiment


def usual(game, **more):
    return experiment(*[GAMES[game].showcase.assumed_strategy] * 2, game=game, **more)


def sat_through(game, seat, deal):
    human_game = HumanGame(usual(game), deal, seat)
    while legal := human_game.now.legal:
        yield human_game.now
        human_game.go_on([legal[len(human_game.actions) * 7 % len(legal)]])


@pytest.mark.parametrize("game", GAMES)
def test_every_legal_action_can_be_clicked_and_no_hidden_card_is_drawn_or_told(game):
    board = board_of(GAMES[game])
    for seat in range(2 * GAMES[game].seats_per_side):
        for now in sat_through(game, seat, deal=seat):
            html, turn = board.draw(now, seat), board.turn(now)
            spots = {*re.findall(r'data-spot="([^"]+)"', html), *turn.buttons}
            paths = [tuple(turn.clicks.get(action, [action])) for action in now.legal]
            assert {spot for path in paths for spot in path} <= spots
            assert not {path[:-1] for path in paths} & set(paths)
            for other in set(now.seats) - {seat}:
                view = now.views[other]
                known = view.taken[other] if hasattr(view, "taken") else ()
                hidden = set(getattr(view, "hand", ())) - set(known)
                assert not hidden & set(re.findall(r'data-piece="(\w+)"', html))


@pytest.mark.parametrize("game", GAMES)
def test_a_position_is_recognised_whatever_lies_between_its_fields(game):
    now = HumanGame(usual(game), 1).now
    dirty = np.full(now.record.nbytes, 255, np.uint8).view(now.record.dtype)

    def copy(to, source):
        for name in source.dtype.names:
            if source[name].dtype.names:
                copy(to[name], source[name])
            else:
                to[name] = source[name]

    copy(dirty, np.array([now.record]))
    assert replace(now, record=dirty[0]).key == now.key != HumanGame(usual(game), 2).now.key


def test_the_story_keeps_an_opponents_draw_secret():
    end = record(usual("ninecard"), 0, 3, 0, 0)
    drawn = next(now for now in end.story[1:] if now.moves[-1] == (1, "stock"))
    assert story.line(drawn, 0) == "Seat 2 draws from the stock."
    assert story.line(drawn, None).startswith("Seat 2 draws from the stock. It is the ")


@pytest.mark.exhaustive
@pytest.mark.parametrize("game", GAMES)
def test_every_panel_shows_at_the_start_the_middle_and_the_end(game):
    board = board_of(GAMES[game])
    for key in [*(panel.key for panel in board.panels), "story", "advice", "guide"]:
        for step in (0, 22, 999):
            folds = {"open": ["calibration", "pruning"]} if step == 22 else {}
            app = visit("replay", game=game, show="one", step=step, panel=key, samples=2, **folds)
            assert not app.error, text(app)
    for key in [*(panel.key for panel in board.panels if not panel.peeks), "hint", "review"]:
        assert not visit("play", game=game, deal=1, seat=1, panel=key, samples=2).error
    app = visit("advisor", game=game, samples=2)
    assert [*app.error, *app.warning] == []


def test_a_link_with_an_illegal_move_says_so_and_offers_a_new_game():
    app = visit("play", game="dix", deal=1, moves="pass.AS")
    assert "link is broken. 'AS' is not legal here" in text(app)
    assert "your turn" in text(click(app, "New game"))


def test_a_broken_link_is_called_so_once():
    assert text(visit("play", game="gin", deal=1, players=3)).count("link is broken") == 1


def test_gin_advice_names_a_knocks_discard_and_draws_no_card_that_was_not_given():
    hand, board = "AS 2S 3S 7C 7D 7H 4D 5D 6D 9C KH", board_of(GAMES["gin"])
    now = Snapshot.typed(usual("gin"), state_at(usual("gin"), {"hand": hand}))
    assert board.name(now, "knock").startswith("knock, discarding K♥")
    assert set(re.findall(r'data-piece="(\w+)"', board.draw(now, 0))) == set(hand.split())


def test_a_penalty_is_told_with_the_knock_that_pays_it():
    human_game = HumanGame(usual("ninecard", games=1, rules={"penalty": 10}), 15)
    human_game.go_on(["knock", "knock"])
    assert human_game.now.scores[-1] == (-55, 55)
    told = board_of(GAMES["ninecard"]).outcome(human_game.now)
    assert told.endswith("86 against 41. That costs the penalty of 10 to each who has less.")


def test_a_calibration_that_is_stopped_within_a_deal_counts_the_finished_ones():
    stopped, whole = (Calibration(["rules", "rules"], deals) for deals in (60, 3))
    for _ in range(3 * 50 + 20):
        stopped.step()
        whole.step()
    assert (stopped.deals, whole.share) == (3, 1)
    assert stopped.rows(3).equals(whole.rows(3))


def test_a_game_of_dix_ends_with_its_winner():
    human_game = HumanGame(usual("dix", games=1, rules={"target": 200}), 1)
    while not (now := human_game.now).game_over:
        human_game.go_on(now.legal[:1], now.round + (not now.legal))
    assert now.scores == ((40, 60), (25, 75), (30, 70))
    assert sheet.result(now) == "West and East win, 205 to 95."


@pytest.mark.parametrize("game", GAMES)
def test_no_refusal_of_the_advisor_names_a_key_or_a_seat_number(game):
    form, spec, refusals = board_of(GAMES[game]).form, usual(game), []
    examples = {field.key: field.example for field in form.fields if field.example}
    slips = ["", "x", "0", "9", "45", "999", "1 2 3", "AS", "AS 7C", "a1", "55 pass pass pass 60"]
    keys = "|".join(field.key for field in form.fields)
    internal = re.compile(rf"[_`]|[Ss]eats? \d|^({keys})\b|\b(under|both|and) ({keys})\b")
    for field in form.fields:
        for slip in (*slips, *examples.values()):
            try:
                state_at(spec, examples | {field.key: slip})
            except InputError as error:
                refusals.append(str(in_its_words(error, form)))
    assert len(refusals) > 20
    assert set(filter(internal.search, refusals)) == set()


@pytest.mark.parametrize(
    ("told", "addressed"),
    [
        ("Seat 1 has knocked.", "You have knocked."),
        (
            "Seat 1 goes gin, and scores 25 and Seat 2's 9.",
            "You go gin, and score 25 and Conservative's 9.",
        ),
        ("Seat 2 scores Seat 1's deadwood.", "Conservative scores your deadwood."),
        (
            "Seat 2 knocks. Seat 1 lays off, and is left.",
            "Conservative knocks. You lay off, and are left.",
        ),
        ("An undercut: Seat 1 scores.", "An undercut: you score."),
    ],
)
def test_the_person_at_the_table_is_you(told, addressed):
    assert seats.addressed(HumanGame(usual("ninecard", games=1), 15).now, told) == addressed
