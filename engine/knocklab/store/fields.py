"""How each side of a matchup was set up, with every parameter and house rule spelled out."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from knocklab.games import game_of
from knocklab.model.experiment import Experiment, Side, id_from
from knocklab.model.parameters import Parameter, Value, as_text, with_defaults
from knocklab.play.estimates import is_until_decided
from knocklab.store.sides import KEYS, house_rules_of, plainest, seatings, version_of

COLUMNS = (
    *("name", "parameters", "opponent", "opponent_name", "opponent_parameters", "opponent_version"),
    *("house_rules", "players", "game_version", "whole_games", "until_decided", "setup"),
)


class Seated(NamedTuple):
    label: str
    name: str
    parameters: str
    version: str


def _filled(declared: Iterable[Parameter], values: Mapping[str, Value]) -> str:
    """As JSON. What a later release added was at its default in an earlier one's results."""
    whole = with_defaults(declared, values) | dict(values)
    return json.dumps({name: as_text(value) for name, value in sorted(whole.items())})


def _seated(experiment: Experiment, side: Side) -> Seated:
    known = () if experiment.imported or side.formula else game_of(experiment).strategies
    declared = (it.parameters for it in known if it.is_built_in and it.name == side.strategy)
    plain = plainest(experiment, side)
    name = plain.model_copy(update={"shown": ()}).label
    parameters = _filled(next(declared, ()), side.parameters)
    return Seated(plain.label, name, parameters, version_of(side))


def _joined(texts: Iterable[str]) -> str:
    """As `pairings` names several opponents."""
    return each[0] if len(set(each := list(texts))) == 1 else " v ".join(each)


def _described(experiment: Experiment) -> Iterator[tuple[object, ...]]:
    matchups = experiment.matchups
    sides = {side.identity: side for each in matchups for side in each.sides}
    seated = {key: _seated(experiment, side) for key, side in sides.items()}
    declared = house_rules_of(experiment)
    rule_sets = {id(each.rules): each.rules for each in matchups}
    filled = {key: _filled(declared, rules) for key, rules in rule_sets.items()}
    # Two files may hold some of the same games, so each counts as a version of its own.
    version = experiment.id if experiment.imported else experiment.game_version
    manner = version, experiment.whole_games
    for index, place, _, own_key, other_keys, repeated in seatings(experiment):
        if repeated:
            continue
        own, others = seated[own_key], [seated[key] for key in other_keys]
        labels, names, parameters, versions = zip(*others, strict=True)
        shared = parameters[0] if len(set(other_keys)) == 1 else "{}"
        rules = filled[id(matchups[index].rules)]
        setup = id_from(json.dumps([experiment.game, *manner, rules, own_key, *other_keys]))
        yield (
            *(index, place, own.name, own.parameters),
            *(_joined(labels), _joined(names), shared, _joined(versions)),
            *(rules, 1 + len(others), *manner, is_until_decided(experiment), setup),
        )


def described(experiments: Mapping[int, Experiment]) -> pd.DataFrame:
    """Of experiments by their numbers."""
    rows = [(number, *row) for number, each in experiments.items() for row in _described(each)]
    return pd.DataFrame(rows, columns=[*KEYS, *COLUMNS])
