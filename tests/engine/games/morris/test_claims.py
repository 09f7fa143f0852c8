from knocklab.game_theory.matrices import examples, read_matrix
from knocklab.games.morris import GAME, claims
from knocklab.questions.study import findings
from tests.support import played


def test_the_study_and_the_game_theory_page_hold_one_matrix():
    assert read_matrix(examples()["mills"].matrix).payoffs[0].tolist() == claims.PUBLISHED["matrix"]


def test_the_verdicts():
    results = {
        name: played(*run["strategies"], game="morris", x=run.get("x"), rounds=200)
        for name, run in claims.RUNS.items()
    }
    found = {each.claim.key: each for each in findings(GAME.study, results)}
    assert {key for key in found if found[key].verdict != "does not hold"} == {
        "at-least",
        "dominant-played",
    }
    assert found["at-least"].verdict == found["dominant-played"].verdict == "holds"
    assert (found["dominant-printed"].ours.value, found["equilibrium-printed"].ours.value) == (
        -1,
        1,
    )
