import pytest

from knocklab.lab import asking, work
from knocklab.lab.asking import ask
from knocklab.lab.lab import Lab
from knocklab.model.request import TuneRequest
from knocklab.model.study import Figure
from knocklab.questions.kinds import opened
from knocklab.questions.tuning.question import Tuning
from tests.support import played

LINE = "tune ninecard conservative --against dynamic --free knock=0:40:10 --rounds 40"


def asked(**keys):
    usual = {"strategy": "conservative", "against": ["dynamic"], "free": ["knock=0:40:10"]}
    return Tuning(TuneRequest.of(game="ninecard", rounds=40, **usual | keys))


def test_a_tuning_is_stored_whole_under_an_id_that_ignores_spelling(cli):
    found = cli(f"{LINE} --json").json
    stored = asking.at_hand(Lab(), asked(strategy="conservative:knock=25"))
    [rung] = stored.search.rungs
    assert (stored.id, stored.status) == (found["id"], "done")
    assert opened(Lab(), stored.id).question.id == stored.id
    assert (rung.strategy, rung.fresh.value) == (found["strategy"], found["mean"])
    assert {label for label, _ in rung.trials} == {
        f"conservative:knock={knock}" for knock in range(0, 41, 10)
    }
    others = [{}, {"seed": 5}, {"trials": 3}, {"ladder": 2}, {"free": ["knock=0:40:5"]}]
    assert len({asked(**keys).id for keys in others}) == len(others)
    assert f"/tune?id={stored.id}" in cli(LINE).out
    assert Lab().listing()["id"].tolist() == [stored.id]


@pytest.mark.parametrize(
    ("keys", "batch"),
    [({"trials": 5}, 1), ({"trials": 50, "strategy": "dynamic", "free": []}, 10)],
    ids=["one by one", "in passes"],
)
def test_a_search_that_broke_off_goes_on_to_the_same_end(lab, tmp_path, monkeypatch, keys, batch):
    unbroken = ask(Lab(tmp_path / "other.duckdb"), asked(**keys))
    tried, try_out = [], lab.try_out

    def breaking(experiment, progress):
        tried.append(experiment)
        if len(tried) == 4:  # were it killed now:
            assert len(opened(lab, unbroken.id).search.rungs[0].trials) == 3 * batch
            raise KeyboardInterrupt
        return try_out(experiment, progress)

    monkeypatch.setattr(lab, "try_out", breaking)
    monkeypatch.setattr(work, "STORE_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        ask(lab, asked(**keys))
    assert not lab.entry(unbroken.id).done
    ask(lab, asked(**keys))
    assert opened(lab, unbroken.id).search.rungs == unbroken.search.rungs
    assert len(tried) == 4 + 2 + 1  # then the two that were left, and the start afresh


def test_a_trial_in_a_pass_scores_as_its_own_match(lab):
    tuning = asked(strategy="dynamic", against=["thumb"], free=[], trials=25)
    [rung] = opened(lab, ask(lab, tuning).id).search.rungs
    assert len(dict(rung.trials)) == 25
    for label, figure in rung.trials[::6]:
        assert figure == Figure.of(played(label, "thumb", rounds=40).matchups.iloc[0])


def test_a_formula_is_tuned_by_its_text_and_shown_by_its_name(lab):
    formula = '{name="mine", knock="deadwood < k", parameters={k={default=9, low=0, high=40}}}'
    tuning = asked(strategy=formula, against=[formula], free=["k=9,25"], ladder=2)
    record = opened(lab, ask(lab, tuning).id).search
    assert record.question == "Which k should mine use against mine?"
    assert [rung.opponents for rung in record.rungs] == [("mine",), (record.rungs[0].best[0],)]
    assert all("deadwood < k" in rung.strategy for rung in record.rungs)
