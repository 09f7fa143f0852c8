import pytest

from knocklab.lab import asking, work
from knocklab.lab.asking import ask
from knocklab.lab.lab import Lab
from knocklab.model.request import TuneRequest
from knocklab.questions.kinds import opened
from knocklab.questions.tuning.question import Tuning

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


def test_a_search_that_broke_off_goes_on_to_the_same_end(lab, tmp_path, monkeypatch):
    unbroken = ask(Lab(tmp_path / "other.duckdb"), asked())
    played, try_out = [], lab.try_out

    def breaking(experiment, progress):
        played.append(experiment)
        if len(played) == 4:
            assert len(opened(lab, unbroken.id).search.rungs[0].trials) == 3  # were it killed now
            raise KeyboardInterrupt
        return try_out(experiment, progress)

    monkeypatch.setattr(lab, "try_out", breaking)
    monkeypatch.setattr(work, "STORE_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        ask(lab, asked())
    assert not lab.entry(unbroken.id).done
    ask(lab, asked())
    assert opened(lab, unbroken.id).search.rungs == unbroken.search.rungs
    assert len(played) == 4 + 2 + 1  # then the two trials that were left, and the start afresh


def test_a_formula_is_tuned_by_its_text_and_shown_by_its_name(lab):
    formula = '{name="mine", knock="deadwood < k", parameters={k={default=9, low=0, high=40}}}'
    tuning = asked(strategy=formula, against=[formula], free=["k=9,25"], ladder=2)
    record = opened(lab, ask(lab, tuning).id).search
    assert record.question == "Which k should mine use against mine?"
    assert [rung.opponents for rung in record.rungs] == [("mine",), (record.rungs[0].best[0],)]
    assert all("deadwood < k" in rung.strategy for rung in record.rungs)
