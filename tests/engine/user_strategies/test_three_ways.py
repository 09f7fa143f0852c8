"""A rule gives the same rounds as a formula, in plain Python and compiled."""

import copy
import pickle
import random
import re

import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.model.facts import COMPILED, facts_of
from tests.support import experiment, played, sums

OPPONENTS = {"ninecard": "thumb", "gin": "thumb", "dix": "rules", "klaverjas": "rules"}
# Another order of equal actions would part the three, and only a formula draws lots.
SCORING = """
    best, most = legal[0], -1e99
    for action in legal:
        if {score} > most:
            best, most = action, {score}
    return best
"""


def term(rng, names):
    a, b, number = rng.choice(names), rng.choice(names), rng.randint(2, 9)
    forms = [
        f"{a}",
        f"{number} * {a}",
        f"({a} - {b}) // {number}",
        f"({a} - {number}) % {number + 1}",
        f"{a} / {number}",
        f"min({a}, {b}, {number})",
        f"abs({a} - {b})",
        f"{number} * 2 ** -abs({a})",
        f"({a} > {b}) * {number}",
        f"({a} if {b} else {number})",
        f"({a} and not {b})",
    ]
    return rng.choice(forms)


def rule(rng, game, question):
    """It names every fact that its question may, so none goes untested."""
    names = [fact.name for fact in facts_of(game).FACTS if fact.suits(question.name)]
    whole = " + ".join(f"{rng.randint(1, 5)}*{name}" for name in names)
    terms = " - ".join(term(rng, names) for _ in range(4))
    return f"(({whole}) % 11 + {terms})"


def in_python(text, game, action):
    def on_the_view(found):
        fact = facts_of(game).FACTS.named.get(found[0])
        return found[0] if fact is None else f"view.{fact.name}" + f"({action})" * fact.of_action

    return re.sub(r"[a-z_]+", on_the_view, text)


def declare(game, question, text, compiled):
    if question.yes >= 0:
        yes = question.yes if compiled else repr(game.notation.action_name(question.yes))
        body = f"\n    return {in_python(text, game, yes)}"
    else:
        body = SCORING.format(score=in_python(text, game, "action"))
    exec(f"def own(view, legal):{body}", space := {})
    name = "fast" if compiled else "plain"
    decides = question.name if len(question.covers) == 1 else "act"
    knocklab.strategy(game.name, decides=decides, name=name, compiled=compiled)(space["own"])
    return name


def untied(game, question, text):
    """Where two actions still score the same, nothing says which the formula takes."""
    if question.yes >= 0:
        return f"{text} % 5 < 2"
    return f"{text} + (16 * suit + rank) / 2 ** 40"


QUESTIONS = [
    (name, question.name) for name, game in GAMES.items() for question in facts_of(game).QUESTIONS
]


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize(("name", "asked"), [each for each in QUESTIONS if each[0] != "morris"])
def test_a_random_rule_plays_the_same_rounds_in_three_ways(name, asked, seed):
    game, rng = GAMES[name], random.Random(f"{name} {asked} {seed}")
    question = next(each for each in facts_of(game).QUESTIONS if each.name == asked)
    text = untied(game, question, rule(rng, game, question))
    formula = knocklab.formula(name, **{asked: text})
    keys = {"game": name, "rounds": 40, "seed": seed}
    wanted = sums(played(formula, OPPONENTS[name], **keys))
    for compiled in (False, True):
        assert (
            sums(played(declare(game, question, text, compiled), OPPONENTS[name], **keys)) == wanted
        )
    assert wanted != sums(played(game.showcase.assumed_strategy, OPPONENTS[name], **keys))


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.exhaustive)])
def test_in_morris_the_three_agree_wherever_no_lot_decides(seed):
    """No fact tells two mirrored turns apart, so this goes by the scores at each position."""
    game, rng = GAMES["morris"], random.Random(seed)
    [question] = facts_of(game).QUESTIONS
    text = rule(rng, game, question)
    plain, fast = (declare(game, question, text, compiled) for compiled in (False, True))
    keys = {"game": "morris", "rounds": 4, "seed": seed}
    assert sums(played(plain, "greedy", **keys)) == sums(played(fast, "greedy", **keys))
    table = knocklab.table("morris", *[knocklab.formula("morris", play=text)] * 2, seed=seed)
    score = eval(f"lambda view, action: {in_python(text, game, 'action')}")
    while table.seat is not None:
        scores = {action: score(table.view(), action) for action in table.legal()}
        assert scores[table.play().action] == max(scores.values())


@pytest.mark.parametrize("name", GAMES)
def test_the_plain_view_has_every_fact_as_decisions_has_it(name):
    rows = knocklab.decisions(knocklab.match(name, "random", "random", rounds=2))
    table, facts, compared = knocklab.table(name, "random", "random"), facts_of(GAMES[name]), set()
    for row in rows.query("rotation == 0").to_dict("records"):
        view = pickle.loads(pickle.dumps(copy.deepcopy(table.view())))
        for fact in facts.FACTS:
            value = getattr(view, fact.name)
            if COMPILED not in fact.only and row[fact.name] == row[fact.name]:
                assert (value(row["action"]) if fact.of_action else value) == row[fact.name]
                compared.add(fact.name)
        table.play(row["action"])
    assert compared == {fact.name for fact in facts.FACTS if COMPILED not in fact.only}


def test_sets_of_cards_are_names_on_the_plain_view():
    table = knocklab.table("ninecard", "random", "random")
    table.play("stock")
    table.play(card := table.legal()[0])
    table.play("pile")
    table.play(next(each for each in table.legal() if each != card))
    view = table.view()
    assert (view.held, view.opponent_takes, len(view.unseen)) == ((card,), 1, 52 - 9 - 2)
    with pytest.raises(AttributeError, match="no field or fact 'dedwood'"):
        _ = view.dedwood


def test_deadwood_at_a_nine_card_discard_counts_the_drawn_card():
    table = knocklab.table("ninecard", "conservative", "conservative")
    table.play("stock")
    rows = knocklab.decisions(knocklab.match("ninecard", "conservative", "conservative", rounds=2))
    wanted = knocklab.analyze("ninecard", {"hand": table.view().hand})["deadwood"][0]
    assert (rows["decision"][1], rows["deadwood"][1], table.view().deadwood) == (
        "discard",
        wanted,
        wanted,
    )


def test_a_knock_over_the_champion_plays_as_its_formula():
    @knocklab.strategy("ninecard", decides="knock", base="champion")
    def mine(view):
        return view.deadwood < 25

    formula = knocklab.formula("ninecard", base="champion", knock="deadwood < 25")
    assert sums(played("mine", "conservative", rounds=400)) == sums(
        played(formula, "conservative", rounds=400)
    )


def test_a_stored_formula_may_still_say_trick():
    old, new = (
        knocklab.formula("dix", play=f"rank * (5 - {it})") for it in ("trick", "trick_number")
    )
    assert sums(played(old, "rules", game="dix", rounds=20)) == sums(
        played(new, "rules", game="dix", rounds=20)
    )


@pytest.mark.parametrize(
    ("game", "keys", "released", "is_kept"),
    [
        ("ninecard", {"discard": "points * (deadwood > 30)"}, "1bbcd1a158f4", False),
        ("ninecard", {"knock": "deadwood < 20", "discard": "points"}, "ed3138464e2c", True),
        ("gin", {"discard": "points * (deadwood > 30)"}, "c9db134f77b6", True),
        ("dix", {"play": "rank * (5 - trick)"}, "de4dac508405", True),
    ],
)
def test_a_formula_has_a_new_id_only_if_it_plays_otherwise_than_in_f147184(
    game, keys, released, is_kept
):
    asked = experiment(knocklab.formula(game, **keys), "random", game=game)
    assert (asked.sides[0].version == released) == is_kept
