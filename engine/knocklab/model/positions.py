"""The keys of a typed position. One that would be ignored is refused."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from knocklab.model.errors import InputError, quoted

Position = Mapping[str, Any]


def _not_taken(what: str, kind: str, key: object, known: Sequence[str], takes: str) -> InputError:
    nearest = difflib.get_close_matches(str(key)[:80], known, n=1, cutoff=0.75)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"{what} does not use the {kind} {quoted(key)}.{hint} It takes {takes}.")


def check_advice_keys(position: Position, keys: Sequence[str]) -> None:
    for key in position:
        if key not in keys:
            takes = f"{', '.join(keys)}, and house rules under `rules`"
            raise _not_taken("Advice", "key", key, keys, takes)


@dataclass(frozen=True)
class Analysis:
    """One question that `knocklab analyze` answers, with all that its answer reads."""

    name: str  # it begins a sentence
    work_out: Callable[[Position], dict[str, Any]]  # finds the house rules among the other keys
    keys: tuple[str, ...]
    rules: tuple[str, ...] = ()  # given beside the other keys, or under `rules`

    def answer(self, position: Position) -> dict[str, Any]:
        given, known = dict(position), (*self.keys, *self.rules)
        if not isinstance(rules := given.pop("rules", {}), Mapping):
            raise InputError(f"`rules` takes house rules by name, in braces, not {quoted(rules)}.")
        for key in given:
            if key not in known:
                raise _not_taken(self.name, "key", key, known, self._takes)
        for typed, value in rules.items():
            if (rule := str(typed).strip().lower()) not in self.rules:
                raise _not_taken(self.name, "house rule", rule, self.rules, self._takes)
            if rule in given:
                raise InputError(f"{rule} is given twice. Keep one.")
            given[rule] = value
        return self.work_out(given)

    @property
    def _takes(self) -> str:
        rules = f"the house rule{'s' * (len(self.rules) > 1)} {', '.join(self.rules)}"
        return f"{', '.join(self.keys)}, and {rules if self.rules else 'no house rules'}"
