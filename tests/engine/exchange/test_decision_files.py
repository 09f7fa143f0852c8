"""A file that is written in batches equals the table that is made in one piece."""

import io

import pandas as pd
import pytest
from pyarrow import parquet

import knocklab
from knocklab.exchange import decisions
from knocklab.model.errors import InputError

FORMS = pytest.mark.parametrize("form", [".csv", ".parquet"])


@pytest.fixture
def deal_by_deal(monkeypatch):
    def start():
        monkeypatch.setattr(decisions, "FIRST_DEALS", 1)
        monkeypatch.setattr(decisions, "BATCH_ROWS", 1)

    return start


def in_one_piece(id):
    """Nothing here has more deals than a first batch."""
    table = knocklab.decisions(id)
    assert table["deal"].max() < decisions.FIRST_DEALS
    return table.astype(dict.fromkeys(table.select_dtypes(float), "Int64"))


@FORMS
def test_batches_make_the_same_file(form, cli, tmp_path, deal_by_deal, monkeypatch):
    """With a limit of 0 nobody is offered a knock, so the first batches decline nothing."""
    sweep = knocklab.sweep("ninecard", "random", "conservative", "rule.limit=0,100", rounds=10)
    whole = in_one_piece(id := sweep["id"][0])
    declined = whole.groupby(["matchup", "deal"])["declined"].count()
    assert (declined.iloc[0], len(declined)) == (0, 10)
    assert declined.iloc[-1] > 0

    deal_by_deal()
    monkeypatch.setattr(decisions, "GROUP_BATCHES", 4)
    out = tmp_path / f"rows{form}"
    assert cli(f"decisions {id} --json --out", out).json["rows"] == len(whole)
    if form == ".csv":
        assert out.read_bytes() == whole.to_csv(index=False).encode("utf-8-sig")
    else:
        assert parquet.read_metadata(out).num_row_groups == 3
        pd.testing.assert_frame_equal(pd.read_parquet(out), whole)


def test_text_like_a_formula_is_disarmed_in_every_batch(lab, monkeypatch):
    batches = [pd.DataFrame({"action": [text], "payoff": [-1]}) for text in ("=1", "@a")]
    monkeypatch.setattr(decisions, "_batches", lambda *_: iter(batches))
    lines = decisions.as_download(lab, None, 0, ".csv").decode("utf-8-sig").splitlines()
    assert lines == ["action,payoff", "'=1,-1", "'@a,-1"]


def test_the_limit_on_rows_stops_only_what_is_held_in_memory(cli, lab, tmp_path, monkeypatch):
    id = knocklab.match("ninecard", "conservative", "dynamic", rounds=40)["id"][0]
    download = decisions.as_download(lab, lab.result(id), 0, ".csv")
    monkeypatch.setattr(decisions, "MAX_DECISION_ROWS", 100)
    with pytest.raises(InputError, match=r"limit of 100 decisions.*knocklab decisions ID"):
        knocklab.decisions(id)
    with pytest.raises(InputError, match="limit of 100 decisions"):
        decisions.as_download(lab, lab.result(id), 0, ".csv")
    assert cli(f"decisions {id} --json --out", tmp_path / "rows.csv").json["rows"] > 100
    assert (tmp_path / "rows.csv").read_bytes() == download
    assert pd.read_csv(io.BytesIO(download))["deal"].unique().tolist() == list(range(20))


@FORMS
@pytest.mark.parametrize("fault", [KeyboardInterrupt, InputError])
def test_a_write_that_stops_halfway_changes_nothing(
    form, fault, lab, tmp_path, monkeypatch, deal_by_deal
):
    result = lab.result(knocklab.match("ninecard", "conservative", "dynamic", rounds=10)["id"][0])
    witnessed = decisions.witnessed

    def failing(match, deals, *more):
        table, payoffs = witnessed(match, deals, *more)
        if deals.start == 3 and fault is KeyboardInterrupt:
            raise KeyboardInterrupt
        return table, payoffs + (deals.start == 3)  # no longer as stored

    deal_by_deal()
    monkeypatch.setattr(decisions, "witnessed", failing)
    (folder := tmp_path / "out").mkdir()
    (old := folder / f"old{form}").write_text("mine")
    for out in (old, folder / f"new{form}"):
        with pytest.raises(fault):
            decisions.write_decisions(lab, result, None, out)
    assert list(folder.iterdir()) == [old]
    assert old.read_text() == "mine"
