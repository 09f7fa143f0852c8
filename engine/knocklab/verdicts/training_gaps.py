"""The house rules that a trained strategy never met."""

from knocklab.games import game_of
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.parameters import with_defaults
from knocklab.model.text import strategies_in
from knocklab.verdicts.names import Names, rules_in_words
from knocklab.verdicts.words import listed


def training_gaps(*experiments: Experiment) -> str:
    """A sentence on the house rules that a trained strategy meets here for the first time."""
    gaps: dict[str, set[str]] = {}
    for experiment in experiments:
        if experiment.imported:
            continue
        game = game_of(experiment)
        try:
            playing = {each for side in experiment.sides for each in strategies_in(game, side)}
        except InputError:  # a stored result opens without its strategies
            continue
        for given in {tuple(matchup.rules.items()) for matchup in experiment.matchups}:
            rules = with_defaults(game.house_rules, dict(given))
            for strategy in playing:
                for rule in strategy.untrained(rules):
                    met = gaps.setdefault(Names(game).of(strategy.name), set())
                    met.update(rules_in_words(game, {rule: rules[rule]}))
    return " ".join(
        f"{name} was not trained for {listed(sorted(rules))}. It keeps to the rules, "
        "but may play below its strength."
        for name, rules in gaps.items()
    )
