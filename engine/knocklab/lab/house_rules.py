"""House rules that people have named, and those that a strategy was not trained for."""

from collections.abc import Mapping

from knocklab.games import find_game
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.parameters import Value, as_text, read_values, with_defaults
from knocklab.model.text import strategies_in
from knocklab.store.documents import Documents
from knocklab.verdicts.words import listed

KIND = "house rules"
MAX_NAME_LENGTH = 50


def changed_rules(game: Game, given: Mapping[str, object]) -> dict[str, Value]:
    """Checked, and without those that are at their defaults."""
    usual = with_defaults(game.house_rules, {})
    values = read_values(game.house_rules, given, "rule")
    return {name: value for name, value in values.items() if value != usual.get(name)}


class NamedRules:
    """Those of one game. Names that differ only in capitals or spaces are the same."""

    def __init__(self, documents: Documents, game: Game) -> None:
        self._documents, self._game = documents, game

    def all(self) -> dict[str, dict[str, str]]:
        """By name, in order: the rules that differ from the standard ones, as text."""
        kept = sorted(self._documents.list(KIND).items())
        return {body["name"]: body["rules"] for _, body in kept if body["game"] == self._game.name}

    def save(self, name: str, rules: Mapping[str, object]) -> str:
        """Replaces what had that name. Returns the name as it is kept."""
        name, changed = " ".join(name.split()), changed_rules(self._game, rules)
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"Give the rules a name of 1 to {MAX_NAME_LENGTH} characters.")
        if not changed:
            raise InputError("These are the standard rules. Change one before you name them.")
        texts = {rule: as_text(value) for rule, value in changed.items()}
        body = {"game": self._game.name, "name": name, "rules": texts}
        self._documents.put(KIND, self._key(name), body)
        return name

    def delete(self, name: str) -> None:
        self._documents.delete(KIND, self._key(name))

    def _key(self, name: str) -> str:
        return f"{self._game.name}/{name.casefold()}"


def training_gaps(*experiments: Experiment) -> str:
    """A sentence on the house rules that a trained strategy meets here for the first time."""
    gaps: dict[str, set[str]] = {}
    for experiment in experiments:
        if experiment.imported:
            continue
        game = find_game(experiment.game)
        try:
            playing = {each for side in experiment.sides for each in strategies_in(game, side)}
        except InputError:  # a stored result opens without its strategies
            continue
        for given in {tuple(matchup.rules.items()) for matchup in experiment.matchups}:
            rules = with_defaults(game.house_rules, dict(given))
            for strategy in playing:
                for rule in strategy.untrained(rules):
                    gaps.setdefault(strategy.name, set()).add(f"{rule}={as_text(rules[rule])}")
    return " ".join(
        f"{name} was not trained for {listed(sorted(rules))}. It keeps to the rules, "
        "but may play below its strength."
        for name, rules in gaps.items()
    )
