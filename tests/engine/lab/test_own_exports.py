import shutil

import pandas as pd
import pytest

import knocklab


@pytest.fixture
def id():
    return knocklab.tournament("ninecard", "dynamic", "random", "aggressive", rounds=20)["id"][0]


@pytest.mark.parametrize(
    "saved", [None, {"sep": ";", "decimal": ","}, {"sep": "\t", "encoding": "utf-16"}]
)
def test_our_csv_is_told_by_what_it_is_however_it_was_saved_again(cli, tmp_path, id, saved):
    knocklab.export(id, path := tmp_path / "results.csv")
    if saved:
        pd.read_csv(path).to_csv(path, index=False, **saved)
    ran = cli("import", path)
    assert ran.code == 2
    assert f"Knocklab's own export of experiment {id}" in ran.err
    assert "bundle (.zip)" in ran.err


def test_every_other_export_says_where_it_goes(cli, tmp_path, id):
    for form in ("zip", "toml", "parquet"):
        knocklab.export(id, tmp_path / f"out.{form}")
    shutil.unpack_archive(tmp_path / "out.zip", tmp_path)
    for name, advice in {
        "out.toml": "knocklab run",
        "out.parquet": "bundle (.zip)",
        **dict.fromkeys(("rounds.csv", "tallies.csv", "knocklab.json"), "the whole .zip"),
    }.items():
        assert advice in cli("import", tmp_path / name).err
