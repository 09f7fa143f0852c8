"""One row holds a game as it grows, whatever is taken back."""

import pytest

import knocklab
from knocklab.exchange import bundles
from knocklab.exchange.imports import import_file
from knocklab.games import GAMES
from knocklab.lab import asking
from knocklab.lab.lab import Lab
from knocklab.model.request import ReviewRequest
from knocklab.play.table.human_game import actions_in, actions_text
from knocklab.questions.kinds import opened
from knocklab.questions.review import judging
from knocklab.questions.review.leaks import Leaks
from knocklab.questions.review.lines import lines_of, moved_on
from knocklab.questions.review.question import Reviewing
from tests.pupils import moves_of

TABLE = {"game": "ninecard", "strategies": ["conservative"], "deal": 15}


def game(moves, **keys):
    return Reviewing(ReviewRequest.of(**TABLE | keys, moves=moves))


def leaks_of(answer):
    return Leaks(answer.game, [(answer.begun.date(), answer.review)])


def drawn(moves):
    """These moves, a draw, and the first discard that is legal then."""
    moves = actions_text([*actions_in(moves), "stock"])
    return f"{moves}.{game('').replayed(moves).now.legal[0]}"


@pytest.mark.parametrize("name", GAMES)
def test_a_game_that_is_stored_move_by_move_is_one_row_and_can_go_on(name, lab):
    usual = GAMES[name].showcase.assumed_strategy
    table = {"game": name, "strategies": [usual] * GAMES[name].seats_per_side, "deal": 2}
    moves = actions_in(moves_of(usual, name, usual, 2, rounds=1))[:3]
    for count in (1, 2, 3, 1):  # the last is a step back
        assert game(actions_text(moves[:count]), **table).keep(lab, 0) == (True, True)
    [id] = Lab().listing()["id"]
    stored = opened(Lab(), id)
    assert (actions_in(stored.played.moves), stored.status) == (moves, "done")
    assert stored.question.replayed(stored.played.moves).actions == moves
    assert stored.sentence == "No round of this game is finished yet."


def test_every_line_that_was_taken_back_can_be_read_again():
    request, lines = game("").request, ["a.b.c.d", "a.b.x", "y.z", "y.z.w", "y", "y.z.v"]
    for line in lines:
        request = moved_on(request, line)
    assert list(map(actions_text, lines_of(request))) == ["a.b.c.d", "a.b.x", "y.z.w", "y.z.v"]


def test_only_the_first_try_at_a_round_counts_and_the_coach_says_so(lab):
    first = asking.ask(lab, game("knock"))
    again = asking.ask(lab, game(retried := f"{drawn('')}.knock"))
    assert (again.id, len(lab.listing()), again.played.moves) == (first.id, 1, retried)
    assert [it.moves for it in again.review.standing] == [retried]
    leaks = leaks_of(again)
    assert [it.decisions for it in leaks.rounds] == [first.review.rounds[0].decisions]
    assert "Left out, as you took a move back: 1 round." in leaks.take_backs
    assert "took it back afterwards: 1 round." in leaks.take_backs
    # The next round is unspoilt, and asking for the old line again changes nothing.
    later = asking.ask(lab, game(f"{retried}.knock"))
    assert [it.moves for it in leaks_of(later).rounds] == ["knock", f"{retried}.knock"]
    assert asking.ask(lab, game("knock")).played == later.played


def test_a_round_that_was_changed_before_its_end_is_left_out(lab):
    game("stock").keep(lab, 0)
    leaks = leaks_of(asking.ask(lab, game("knock")))
    assert (leaks.rounds, leaks.take_backs) == ([], "Left out, as you took a move back: 1 round.")


def test_a_review_catches_up_with_a_round_that_ends_while_it_works(lab, monkeypatch):
    judge, judged = judging.Judge.__call__, []

    def playing_on(self, decision):
        judged.append(decision.made)
        game("knock.knock").keep(lab, 2)
        return judge(self, decision)

    monkeypatch.setattr(judging.Judge, "__call__", playing_on)
    answer = asking.ask(lab, game("knock"))
    assert (answer.status, len(answer.review.rounds), judged) == ("done", 2, [0, 1])


def test_a_later_bundle_of_a_game_replaces_an_earlier_one_and_never_the_reverse(lab, tmp_path):
    early, late = (bundles.pack(asking.ask(lab, game(it))) for it in ("knock", "knock.knock"))
    other = Lab(tmp_path / "other.duckdb")
    shown = [import_file(other, "a.zip", it).answer.played.moves for it in (early, late, early)]
    assert shown == ["knock", "knock.knock", "knock.knock"]
    rival = asking.ask(Lab(tmp_path / "third.duckdb"), game(f"{drawn('')}.knock"))
    with pytest.raises(knocklab.InputError, match="with other numbers"):
        import_file(other, "a.zip", bundles.pack(rival))


def test_names_keep_games_apart_and_stay_as_typed(lab, cli):
    names = ["conservative a=b <i>", "Ann"]
    for name in names:
        game("stock", player=name).keep(lab, 0)
    told = [f"A game against Conservative, played by “{name}”" for name in reversed(names)]
    assert lab.names_of(lab.listing()) == told
    assert game("stock", player=" Ann\n").id == game("stock", player="Ann").id


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("conservative --moves stock.knock", "'knock' is not legal here"),
        ("conservative --moves knock --undone 0:KH", "'KH' is not legal here"),
        ("conservative --moves knock --undone 7:stock", "undone cannot be"),
        ("conservative --seat 2", "no seat 2"),
        (f"conservative --player {'x' * 41}", "40"),
        ("", "strategies"),
    ],
)
def test_a_game_that_cannot_have_been_played_is_refused_and_not_stored(flags, cause, cli, lab):
    ran = cli(f"review ninecard {flags}")
    assert (ran.code, lab.listing().empty) == (2, True)
    assert cause in ran.err


def test_a_review_opens_without_its_strategies(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text('game = "ninecard"\nknock = "deadwood < 9"\n')
    usual = GAMES["ninecard"]
    knocklab.load_strategies(tmp_path / "mine.toml")
    shown = knocklab.review("ninecard", "mine", moves="knock")
    monkeypatch.setitem(GAMES, "ninecard", usual)
    monkeypatch.setattr(Reviewing, "__init__", None)
    assert knocklab.show(shown).equals(shown)
    assert knocklab.figure(shown).data
