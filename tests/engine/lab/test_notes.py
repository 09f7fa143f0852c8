"""Nothing that a person wrote is lost."""

import pytest
from hypothesis import given, strategies as st

import knocklab
from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.model.notes import Notes, merged
from tests.support import experiment

MATCH = "ninecard", "dynamic", "random"


def written(db=None):
    [row] = knocklab.list_experiments(db=db).to_dict("records")
    return row["title"], row["notes"], list(row["tags"])


def test_a_run_replaces_its_own_notes_and_never_later_ones():
    knocklab.match(*MATCH, rounds=10, title="Tpyo", notes="Draft", tags=["a"])
    id = knocklab.match(*MATCH, rounds=10, title="Typo", notes="Plan", tags=["b"])
    assert written() == ("Typo", "Plan", ["b"])
    knocklab.annotate(id, title="Mine", notes="Finding", tags=["b", "c"])
    knocklab.match(*MATCH, rounds=10, title="Typo", notes="Plan", tags=["b"])
    assert written() == ("Mine", "Finding", ["b", "c"])
    knocklab.match(*MATCH, rounds=10, title="New", notes="New plan", tags=["d"])
    assert written() == ("New", "New plan\n\nFinding\n\nAlso titled: Mine", ["d", "c"])


@pytest.fixture
def bundle(tmp_path):
    sent = knocklab.match(
        *MATCH, rounds=10, title="Theirs", notes="ok", tags=["t"], db=tmp_path / "sender.duckdb"
    )
    knocklab.export(sent, tmp_path / "sent.zip", db=tmp_path / "sender.duckdb")
    return tmp_path / "sent.zip"


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("", ("Theirs", "Not ok\n\nok", ["m", "t"])),
        ("Mine", ("Mine", "Not ok\n\nok\n\nAlso titled: Theirs", ["m", "t"])),
    ],
)
def test_a_bundle_adds_the_senders_notes_once(cli, bundle, title, expected):
    knocklab.match(*MATCH, rounds=10, title=title, notes="Not ok", tags=["m"])
    for outcome in ("gained what the file adds", "stays as it is"):
        assert outcome in cli("import", bundle).err
        assert written() == expected


def test_notes_that_do_not_fit_together_are_refused_whole(bundle):
    full = "x" * limits.MAX_NOTES_LENGTH
    knocklab.match(*MATCH, rounds=10, notes=full)
    with pytest.raises(InputError, match=r"would pass a limit.*20,000 characters"):
        knocklab.import_file(bundle)
    assert written() == ("", full, [])


def test_a_results_files_name_is_not_added_to_the_notes(tmp_path):
    (path := tmp_path / "league.csv").write_text("first,second,score\nA,B,3\nA,B,-2\nB,A,4\n")
    knocklab.annotate(knocklab.import_file(path), title="Club night")
    knocklab.import_file(path)
    assert written() == ("Club night", "", [])


def test_two_editors_keep_each_others_changes(lab):
    seen = Notes.of(title="Old", notes="Old note", tags="keep,drop")
    id = lab.run(experiment("dynamic", "random", rounds=10), seen).id
    lab.annotate(id, Notes.of(title="One", notes="From one", tags="keep"), since=seen)
    lab.annotate(id, Notes.of(title="Old", notes="From two", tags="keep,drop,new"), since=seen)
    assert written() == ("One", "From two\n\nFrom one", ["keep", "new"])


TEXTS = st.text("ab \n\r", max_size=12)
NOTES = st.builds(
    Notes, title=st.text("ab ", max_size=2), notes=TEXTS, tags=st.lists(st.sampled_from("xyz"))
)


@given(NOTES, NOTES)
def test_joining_loses_no_line_and_adds_nothing_twice(mine, theirs):
    both = mine.joined(theirs)
    lines = [{line.strip() for line in it.notes.splitlines()} for it in (mine, theirs, both)]
    assert (lines[0] | lines[1]) - {""} <= lines[2]
    assert set(both.tags) == {*mine.tags, *theirs.tags}
    assert both.joined(theirs) == both
    assert merged(mine, theirs, mine) == theirs


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"title": "x" * 225}, "A title takes at most 200 characters, and this one has 225."),
        ({"tags": "a," + "x" * 51}, f"A tag takes at most 50 characters, and '{'x' * 51}' has 51."),
        ({"tags": list(map(str, range(31)))}, "There can be at most 30 tags, and there are 31."),
    ],
)
def test_a_limit_is_named_with_the_size_that_passed_it(keys, message):
    with pytest.raises(InputError) as refusal:
        Notes.of(**keys)
    assert str(refusal.value) == message
