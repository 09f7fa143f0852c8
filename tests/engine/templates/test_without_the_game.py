"""What was stored of a user's game opens, travels and reads the same where the game is missing."""

import html
import io
import json
import re
from dataclasses import replace
from zipfile import ZipFile

import pytest

import knocklab
from knocklab.games import GAMES, PLUGINS
from knocklab.lab.lab import Lab
from knocklab.questions.kinds import opened
from tests.dashboard.test_pages import text, visit
from tests.support import edit, played, template

ASKED = {
    "match": "match pig hold:at=15 random --rounds 600",
    "sweep": "sweep pig hold hold --x at=10,20 --y at=5,25 --rounds 300",
    "tournament": "tournament pig hold hold:at=20 random --rounds 300",
    "curves": "curves pig hold random --rounds 600",
    "tuning": "tune pig hold --against random --free at=10,30 --rounds 60",
    "explanation": "explain pig hold random --rounds 300 --costliest 1",
    "review": "review pig hold --deal 3 --moves roll",
    "sweep by a pass": "sweep scat greedy greedy --x knock=20,25 --y knock=22,27 --rounds 300",
    "tuning of a knock": "tune scat --against greedy:knock=27 --rounds 60 --trials 6",
    "solving": "solve scat greedy --against greedy:knock=27 --rounds 6000",
}
RULES = {
    "pig": ("pig", "goal=40", "goal 40"),
    "scat": ("thirtyone", "three_of_a_kind=on", "three of a kind counts 30½"),
}


def unload(game):
    del GAMES[game], PLUGINS[game]


def as_read(cli, id, *flags):
    """All but the command, which cannot be run now."""
    keys, shown = cli(f"show {id} --json", *flags).json, cli(f"show {id}", *flags)
    assert shown.code == 0, shown.err
    return keys | {"command": None}, re.sub(r"(?m)^knocklab .*", "", shown.out).strip()


@pytest.mark.parametrize("kind", ASKED)
def test_every_kind_reads_the_same(kind, cli, tmp_path):
    game = ASKED[kind].split()[1]
    copy_of, rule, in_words = RULES[game]
    folder = template(tmp_path, game, copy_of)
    id = cli(f"{ASKED[kind]} --rule {rule} --json --plugin", folder).json["id"]
    with_it, found = as_read(cli, id), opened(Lab(), id)
    said, name, setting = found.sentence, found.name, found.setting()
    assert in_words in setting
    unload(game)
    assert as_read(cli, id) == with_it

    for form in ("html", "csv", "zip"):
        assert cli(f"export {id} --out", tmp_path / f"out.{form}").code == 0
    other = tmp_path / "other.duckdb"
    assert cli("import", tmp_path / "out.zip", "--db", other).code == 0
    found = opened(Lab(other), id)
    assert (found.sentence, found.name, found.setting()) == (said, name, setting)
    results = "SELECT * EXCLUDE (unchecked) FROM results ORDER BY ALL"
    assert knocklab.sql(results, db=other).equals(knocklab.sql(results))
    assert game not in GAMES

    listed = text(visit("experiments", pick=id))
    assert (game.title() in listed, "elsewhere" in listed) == (True, False)
    app = visit(found.kind.page, id=id)
    assert not app.error
    assert f"{game.title()} is not loaded" in text(app)
    assert said in html.unescape(text(app))
    assert kind == "review" or not visit("explore", game=game).error


def test_an_old_result_keeps_the_words_and_measures_of_its_version(tmp_path):
    knocklab.load_game(folder := template(tmp_path, "pig"))
    before = knocklab.match("pig", "hold", "random", rounds=200)
    curve, found = knocklab.curve(before), opened(Lab(), before["id"][0])
    told = found.sentence, found.setting()
    edit(folder / "rules.py", "default=30", "default=50")
    edit(folder / "rules.py", "IS_OPEN", 'UNIT = "beans"\nIS_OPEN')
    edit(folder / "strategies.py", "default=10", "default=20")
    (folder / "measures.py").unlink()
    knocklab.load_game(folder)
    found = opened(Lab(), before["id"][0])
    assert (found.sentence, found.setting()) == told
    assert knocklab.curve(before).equals(curve)


def test_a_result_of_a_game_that_was_added_to_a_copy_of_the_source_opens(tmp_path, cli):
    knocklab.load_game(template(tmp_path, "pig"))
    result = played("hold", "random", game="pig", rounds=200)
    unload("pig")
    result = replace(result, experiment=result.experiment.but(outline=None))
    Lab().adopt(result)
    assert cli(f"show {result.id} --json").json["matchups"][0]["mean"] == result.matchups["mean"][0]
    assert "hold beats random" in cli(f"show {result.id}").out.lower()


@pytest.mark.parametrize(
    "damage",
    [
        lambda outline: outline.update(name="gin"),
        lambda outline: outline.update(strategies=[]),
        lambda outline: outline["house_rules"][0].update(kind="os.system"),
        lambda outline: outline["house_rules"][0].update(low="few"),
        lambda outline: outline["measures"][0].update(buckets=10**12),
    ],
    ids=["name", "strategies", "kind", "low", "buckets"],
)
def test_a_bundle_with_a_damaged_outline_is_refused(damage, tmp_path):
    knocklab.load_game(template(tmp_path, "pig"))
    knocklab.export(knocklab.match("pig", "hold", "random", rounds=10), out := tmp_path / "a.zip")
    with ZipFile(io.BytesIO(out.read_bytes())) as good, ZipFile(out, "w") as bad:
        manifest = json.loads(good.read("knocklab.json"))
        damage(manifest["experiment"]["outline"])
        bad.writestr("knocklab.json", json.dumps(manifest))
        for name in ("tallies.csv", "rounds.csv"):
            bad.writestr(name, good.read(name))
    with pytest.raises(knocklab.InputError, match="This bundle is damaged"):
        knocklab.import_file(out, db=tmp_path / "other.duckdb")
