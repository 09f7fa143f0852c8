"""What one answer rests on, what is folded under it, and what belongs to one store."""

import json

import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.lab import kept_formulas
from knocklab.lab.house_rules import NamedRules
from knocklab.lab.lab import Lab
from knocklab_dashboard.pages.experiments.listing import folded
from tests.release.pinned import assert_kept, put_store, read
from tests.test_answers import experiments


def entries(lab):
    rows, under = folded(lab.listing(whole=True))
    return {id: under.get(id, []) for id in rows["id"]}


def test_a_part_goes_with_the_last_answer_that_needs_it_unless_somebody_wants_it(lab):
    one = knocklab.curves("ninecard", "dynamic", "thumb", "random", rounds=40)
    two = knocklab.curves("ninecard", "dynamic", rounds=40)
    asked = knocklab.match("ninecard", "thumb", "thumb", rounds=40)["id"][0]
    noted = one.query("strategy == 'random'")["experiment"].iloc[0]
    knocklab.annotate(noted, notes="Odd")
    assert len(experiments()) == 6
    knocklab.delete(one)
    assert experiments() == {asked, noted, *two["experiment"]}
    assert knocklab.show(two).equals(two)
    knocklab.delete(two)
    assert set(lab.listing()["id"]) == experiments() == {asked, noted}


def test_shorter_runs_fold_under_the_longest_unless_they_have_a_title_of_their_own(lab):
    def run(rounds, title, **keys):
        return knocklab.match("ninecard", "thumb", "random", rounds=rounds, title=title, **keys)

    runs = [
        run(10, "First try"),
        run(20, ""),
        run(40, "Ours"),
        run(30, "Ours"),
        run(10, "", seed=2),
    ]
    titled, bare, longest, twin, other = (each["id"][0] for each in runs)
    assert entries(lab) == {titled: [], longest: [twin, bare], other: []}


def test_what_the_second_release_kept_beside_its_experiments_becomes_answers(db, cli):
    put_store("second", db)
    lab, then = Lab(db), read("second", "answers")["program"]
    for name, id in then["ids"].items():
        shown = knocklab.show(id).to_json(orient="records", double_precision=10)
        assert_kept(then[name], json.loads(shown), f"second/program/{name}")
    rows = lab.listing().set_index("id").loc[list(found := entries(lab))]
    assert "Solved knock" not in set(rows["title"])
    assert rows.query("kind == 'tuning'")["description"].is_unique
    assert [len(found[then["ids"][name]]) for name in ("solving", "equilibrium", "ladder")] == [
        1,
        2,
        3,
    ]

    [curves] = rows.query("kind == 'curves'").itertuples()
    assert (curves.notes, len(found[curves.Index])) == ("Why the curves flatten", 8)
    field = "conservative marathoner aggressive dynamic"
    again = cli(f"curves ninecard {field} --rounds 400 --keep 10 --json")
    assert (again.json["id"], "reused" in again.err) == (curves.Index, True)
    for id in (curves.Index, "01d3439ef2b4"):  # the second is the id that the release showed
        assert [
            line.name for line in knocklab.figure(id).data if line.name
        ] == field.title().split()
    assert NamedRules(lab.documents, GAMES["ninecard"]).all() == {
        "Standard rules (changed)": {"penalty": "14"},
        "Sundays": {"penalty": "7"},
    }


def test_each_store_has_its_own_formulas_and_the_games_have_none(tmp_path):
    before, means = dict(GAMES), {}
    stores = {limit: tmp_path / f"{limit}.duckdb" for limit in (10, 40)}
    for limit, db in stores.items():
        formula = knocklab.formula("ninecard", "mine", knock=f"deadwood < {limit}")
        kept_formulas.keep(Lab(db), GAMES["ninecard"], formula)
        twin = knocklab.match("ninecard", f"conservative:knock={limit}", "dynamic", rounds=400)
        means[limit] = twin["mean"][0]
    on_top = '{name="top", base="mine", draw="top_melds"}'
    for limit in (10, 40, 10):
        for first in ("mine", "conservative[draw]@mine", on_top):
            found = knocklab.match("ninecard", first, "dynamic", rounds=400, db=stores[limit])
            assert found["mean"][0] == means[limit], first
    assert before == GAMES
    with pytest.raises(knocklab.InputError, match="Unknown Nine Card strategy 'mine'"):
        knocklab.match("ninecard", "mine", "dynamic")
