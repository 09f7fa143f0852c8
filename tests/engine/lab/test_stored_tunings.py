import pytest

from knocklab.lab.lab import Lab
from knocklab.model.tuning import TuneRequest
from knocklab.play.progress import Progress
from knocklab.questions.tuning import question as tuning_module
from knocklab.questions.tuning.answer import delete_tuning, stored_tuning, stored_tunings
from knocklab.questions.tuning.question import Tuning, is_repeatable, known_tuning

LINE = "tune ninecard conservative --against dynamic --free knock=0:40:10 --rounds 40"


def asked(**keys):
    usual = {"strategy": "conservative", "against": ["dynamic"], "free": ["knock=0:40:10"]}
    return Tuning(TuneRequest.of(game="ninecard", rounds=40, **usual | keys))


def test_a_tuning_is_stored_whole_under_an_id_that_ignores_spelling(cli):
    found = cli(f"{LINE} --json").json
    record, _ = known_tuning(Lab(), asked(strategy="conservative:knock=25"))
    [rung] = record.rungs
    assert (record.id, record.done, is_repeatable(record)) == (found["id"], True, True)
    assert (rung.strategy, rung.fresh.value) == (found["strategy"], found["mean"])
    assert {label for label, _ in rung.trials} == {
        f"conservative:knock={knock}" for knock in range(0, 41, 10)
    }
    others = [{}, {"seed": 5}, {"trials": 3}, {"ladder": 2}, {"free": ["knock=0:40:5"]}]
    assert len({asked(**keys).id for keys in others}) == len(others)
    assert f"/tune?id={record.id}" in cli(LINE).out
    assert len(stored_tunings(Lab())) == 1
    delete_tuning(Lab(), record.id)
    assert (stored_tunings(Lab()), len(Lab().listing())) == ([], 1)


def test_a_search_that_broke_off_goes_on_to_the_same_end(lab, tmp_path, monkeypatch):
    unbroken = asked().run(Lab(tmp_path / "other.duckdb"), Progress()).record
    played, try_out = [], lab.try_out

    def breaking(experiment, progress):
        played.append(experiment)
        if len(played) == 4:
            assert len(stored_tuning(lab, unbroken.id).rungs[0].trials) == 3  # were it killed now
            raise KeyboardInterrupt
        return try_out(experiment, progress)

    monkeypatch.setattr(lab, "try_out", breaking)
    monkeypatch.setattr(tuning_module, "STORE_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        asked().run(lab, Progress())
    assert not stored_tuning(lab, unbroken.id).done
    asked().run(lab, Progress())
    assert stored_tuning(lab, unbroken.id).rungs == unbroken.rungs
    assert len(played) == 4 + 2 + 1  # then the two trials that were left, and the start afresh


def test_a_formula_is_tuned_by_its_text_and_shown_by_its_name(lab):
    formula = '{name="mine", knock="deadwood < k", parameters={k={default=9, low=0, high=40}}}'
    tuning = asked(strategy=formula, against=[formula], free=["k=9,25"], ladder=2)
    record = stored_tuning(lab, tuning.run(lab, Progress()).id)
    assert record.question == "Which k should mine use against mine?"
    assert [rung.opponents for rung in record.rungs] == [("mine",), (record.rungs[0].best[0],)]
    assert all("deadwood < k" in rung.strategy for rung in record.rungs)
