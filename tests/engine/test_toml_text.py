"""A character that only looks like TOML is named."""

import pytest

import knocklab
from knocklab import InputError
from knocklab.model.toml_text import read_toml

SPACE = "U+00A0 (no-break space)"
ALLOWED = "a = \"\\\"\xa0“\" # it's\xa0\nb = '\u200b'\nc = '''\n\xa0''''\nd = \"\"\"\n”\"\"\"\n"


@pytest.mark.parametrize(
    ("text", "line", "named", "mend"),
    [
        ("a = 1\r\nb =\xa02", 2, f"{SPACE} after 'b ='", "an ordinary space"),
        ("\xa0a = 1", 1, f"{SPACE} at its start", "an ordinary space"),
        ("a = [1,\u202f2]", 1, "narrow no-break space", "an ordinary space"),
        ("a = tr\u200bue", 1, "zero width space", "delete it"),
        ("a = 1\n\ufeffb = 2", 2, "U+FEFF", "delete it"),
        ("a = 1\u2028b = 2", 1, "line separator", "an ordinary line break"),
        ("a = “x”", 1, "U+201C (curly quote)", 'a straight "'),
        ('a = ["x”, "y"]', 1, "U+201D (curly quote)", 'a straight "'),
        ("a = \u2018x\u2019", 1, "U+2018 (curly quote)", "a straight '"),
        (ALLOWED + "e\xa0= 1", 7, SPACE, "an ordinary space"),
    ],
)
def test_the_character_its_line_and_the_mend_are_named(text, line, named, mend):
    with pytest.raises(InputError) as refusal:
        read_toml(text)
    assert all(part in str(refusal.value) for part in (f"line {line} ", named, mend))


def test_strings_and_comments_may_hold_them():
    assert read_toml(ALLOWED) == {"a": '"\xa0“', "b": "\u200b", "c": "\xa0'", "d": "”"}
    with pytest.raises(InputError, match=r"Invalid value \(at line 7"):
        read_toml(ALLOWED + "e = oops")


@pytest.mark.parametrize("text", ['a = "' + '\\"' * 400_000, "a = " + "9" * 5000], ids=range(2))
def test_long_nonsense_is_refused(text):
    with pytest.raises(InputError, match="not valid TOML"):
        read_toml(text)


def test_experiment_files_formula_files_and_formula_text(cli, tmp_path):
    (file := tmp_path / "pasted.toml").write_text('game\xa0= "ninecard"\n', "utf-8")
    for ran in (
        cli("run", file),
        cli("match ninecard pasted thumb --strategies", file),
        cli("match ninecard thumb", '{knock\xa0= "deadwood < 20"}'),
    ):
        assert (ran.code, f"line 1 has the character {SPACE}" in ran.err) == (2, True)


def test_such_a_formula_in_a_folder_is_not_passed_over(tmp_path):
    (tmp_path / "good.toml").write_text('game = "ninecard"\nknock = "deadwood < 20"')
    (tmp_path / "pasted.toml").write_text('game\xa0= "ninecard"\n', "utf-8")
    with pytest.warns(UserWarning, match="no-break space"):
        knocklab.load_strategies(tmp_path)
