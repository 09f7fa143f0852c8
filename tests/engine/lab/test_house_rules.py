import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.lab.house_rules import NamedRules
from knocklab.lab.lab import Lab
from knocklab.verdicts.training_gaps import training_gaps
from tests.support import experiment


def test_named_rules_are_kept_by_game_and_replaced_by_name(db):
    def named(game):
        return NamedRules(Lab(db).documents, GAMES[game])

    named("gin").save(" Oma's  rules", {"gin_bonus": "20", "limit": 10, "layoffs": "no"})
    named("ninecard").save("Oma's rules", {"aces": "both"})
    assert named("gin").all() == {"Oma's rules": {"gin_bonus": "20", "layoffs": "off"}}
    named("gin").save("OMA'S RULES", {"limit": 0})
    assert named("gin").all() == {"OMA'S RULES": {"limit": "0"}}
    named("gin").delete("OMA'S RULES")
    assert (named("gin").all(), list(named("ninecard").all())) == ({}, ["Oma's rules"])


@pytest.mark.parametrize(
    ("name", "rules", "cause"),
    [
        (" ", {"limit": 5}, "a name of 1 to 50"),
        ("x" * 51, {"limit": 5}, "a name of 1 to 50"),
        ("x", {"limit": 10}, "standard rules"),
        (" STANDARD  rules", {"limit": 5}, "the game's own"),
        ("x", {"limit": 99}, "limit cannot be 99"),
    ],
)
def test_what_cannot_be_named_is_refused(db, name, rules, cause):
    named = NamedRules(Lab(db).documents, GAMES["gin"])
    with pytest.raises(knocklab.InputError, match=cause):
        named.save(name, rules)
    assert named.all() == {}


@pytest.mark.parametrize(
    ("first", "keys", "gaps"),
    [
        ("champion", {"rules": {"bonus": 5, "last_turn": False}}, "gin bonus 5 and no last turn"),
        ("champion[knock]@thumb", {"rules": {"limit": 5}}, "knock limit 5"),
        ("champion", {"x": "rule.aces=low,both"}, "aces high or low"),
        ("champion", {"rules": {"penalty": 25}}, ""),
        ("thumb", {"rules": {"aces": "both"}}, ""),
        ("champion", {"game": "gin", "rules": {"limit": 20, "oklahoma": True}}, "knock limit 20"),
    ],
)
def test_a_champion_says_which_rules_it_was_not_trained_for(first, keys, gaps):
    sentence = training_gaps(experiment(first, "thumb", **keys))
    assert sentence.partition(". ")[0] == (gaps and f"Champion was not trained for {gaps}")
