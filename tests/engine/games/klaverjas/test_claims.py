import pytest

from knocklab.games.klaverjas import GAME
from knocklab.games.klaverjas.claims import STUDY
from knocklab.lab.planning import planned
from knocklab.model.request import Request
from knocklab.questions.study import findings


@pytest.mark.exhaustive
def test_every_claim_is_judged_and_the_counts_are_the_true_ones(lab):
    results = {
        name: lab.try_out(
            planned(
                Request.of(
                    **keys | {"game": GAME.name, "rounds": 16 if "solving" in name else 1280}
                )
            )
        )
        for name, keys in STUDY.runs.items()
    }
    found = {finding.claim.key: finding for finding in findings(GAME.study, results)}
    assert len(found) == len(STUDY.claims)
    for key, worlds in {"worlds-start": 9_465_511_770, "worlds-ending": 1680}.items():
        assert (found[key].ours.value, found[key].verdict) == (worlds, "does not hold")
    cells = results["signalling-amsterdam"].matchups.pivot(index="x", columns="y", values="mean")
    unheard, overheard = cells.loc[True] - cells.loc[False]
    assert found["signalling-amsterdam"].ours.value == pytest.approx(unheard)
    assert found["eavesdropping-amsterdam"].ours.value == pytest.approx(unheard - overheard)
    cells = results["bluffing-amsterdam"].matchups.pivot(index="x", columns="y", values="mean")
    best = (cells.iloc[1:] - cells.iloc[0]).to_numpy().max()
    assert found["bluffing-amsterdam"].ours.value == pytest.approx(best)
