"""Flags that several commands take together. A command gets each group as one value."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from itertools import chain
from typing import TYPE_CHECKING, Any

from knocklab.cli import options as o
from knocklab.flags import parameters_of, request_from, taking
from knocklab.model.errors import InputError
from knocklab.model.notes import Notes
from knocklab.model.request import FORM_OF, Form

if TYPE_CHECKING:
    from knocklab.lab.lab import Lab

_PLUGINS = inspect.Parameter(
    "plugins", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=o.Plugins
)


@dataclass(frozen=True)
class Asking:
    """What to ask. The command's request model gives the arguments and the other flags."""

    form: Form
    keys: dict[str, Any]
    title: o.Title = None
    tags: o.Tags = None

    def request(self, **more: object) -> Any:
        return request_from(self.form, self.keys, **more)

    @property
    def notes(self) -> Notes:
        return Notes.of(title=self.title, tags=self.tags)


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
        from knocklab.lab.lab import Lab

        return Lab(
            self.db, threads=self.threads, scheduler=self.scheduler, time_limit=self.time_limit
        )


def spelled_out(name: str, command: Callable[..., None]) -> Any:
    """The command as Typer must see it: with a group's flags in place of the group."""
    own = inspect.signature(command).parameters
    form = FORM_OF.get(name)
    asked = parameters_of(form) if form else []
    groups = {
        key: [*inspect.signature(it.annotation).parameters.values()][2 * (key == "asking") :]
        for key, it in own.items()
        if it.annotation in (Asking, Running)
    }

    @wraps(command)
    def flat(**given: Any) -> None:
        del given[_PLUGINS.name]  # its callback has loaded them
        _refuse_bad_bytes(given)
        first = {"asking": (form, {it.name: given.pop(it.name) for it in asked})}
        for key, flags in groups.items():
            values = {it.name: given.pop(it.name) for it in flags}
            given[key] = own[key].annotation(*first.get(key, ()), **values)
        command(**given)

    others = (it for it in own.values() if it.name not in groups)
    return taking(chain(asked, others, *groups.values(), [_PLUGINS]), flat)


def _refuse_bad_bytes(given: dict[str, Any]) -> None:
    """A file's name may hold any bytes, and text may not."""
    for name, value in given.items():
        for text in value if isinstance(value, list | tuple) else [value]:
            if isinstance(text, str) and text.encode(errors="replace").decode() != text:
                raise InputError(f"The {name} holds a byte that is not UTF-8. Type it again.")
