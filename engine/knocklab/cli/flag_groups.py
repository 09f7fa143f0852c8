"""Flags that several commands take together. A command gets each group as one value."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import TYPE_CHECKING, Any

from typer.core import TyperCommand

from knocklab.cli import options as o

if TYPE_CHECKING:
    from knocklab.lab.lab import Lab


@dataclass(frozen=True)
class Asking:
    """How long to play, on which deals, and what to store of it."""

    rounds: o.Rounds = None
    games: o.Games = None
    until: o.Until = None
    margin: o.Margin = None
    seed: o.Seed = None
    rules: o.Rules = None
    keep: o.Keep = None
    title: o.Title = None
    tags: o.Tags = None


@dataclass(frozen=True)
class Running:
    """Where to play and store, and how to print."""

    threads: o.Threads = None
    scheduler: o.Scheduler = None
    strategy_files: o.StrategyFiles = None
    time_limit: o.TimeLimit = None
    db: o.Db = None
    json: o.Json = False

    @property
    def lab(self) -> "Lab":
        from knocklab.lab.kept_formulas import lab_with_formulas

        return lab_with_formulas(self.db, self.threads, self.scheduler, self.time_limit)


class OnceEach(TyperCommand):
    """Refuses a flag that is given twice, where the later would replace the earlier in silence."""

    def parse_args(self, context: Any, arguments: list[str]) -> list[str]:
        *_, given = self.make_parser(context).parse_args(list(arguments))
        for flag, times in Counter(given).items():
            if times > 1 and not (flag.multiple or getattr(flag, "is_flag", False)):
                context.fail(f"{flag.opts[0]} is given twice. Keep one.")
        return super().parse_args(context, arguments)


def spelled_out(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it: with a group's flags in place of the group."""
    own = inspect.signature(command).parameters
    groups = {name: it.annotation for name, it in own.items() if it.annotation in (Asking, Running)}
    flags = [it for group in groups.values() for it in inspect.signature(group).parameters.values()]

    @wraps(command)
    def flat(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    listed = [*(it for it in own.values() if it.name not in groups), *flags]
    vars(flat)["__signature__"] = inspect.Signature(listed)
    flat.__annotations__ = {it.name: it.annotation for it in listed}
    return flat
