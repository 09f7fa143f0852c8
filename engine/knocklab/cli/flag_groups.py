"""Flags that several commands take together. A command gets each group as one value."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

from typer import Argument, Option
from typer.core import TyperCommand

from knocklab.cli import options as o
from knocklab.model.errors import InputError
from knocklab.model.notes import Notes
from knocklab.model.request import FORMS, Form

if TYPE_CHECKING:
    from knocklab.lab.lab import Lab

KEYWORD = inspect.Parameter.KEYWORD_ONLY


@dataclass(frozen=True)
class Asking:
    """What to ask. The command's request model gives the arguments and the other flags."""

    form: Form
    keys: dict[str, Any]
    title: o.Title = None
    tags: o.Tags = None

    def request(self, **more: object) -> Any:
        from knocklab.model.text import read_pairs

        rules = read_pairs(self.keys["rules"] or [])
        return self.form.model.of(**self.keys | {"rules": rules} | more)

    @property
    def notes(self) -> Notes:
        return Notes.of(title=self.title, tags=self.tags)


def _parameter(form: Form, name: str) -> inspect.Parameter:
    """A field of a request as Typer must see it. The model checks it, and has the default."""
    declared = form.model.model_fields[name]
    is_list, help = get_origin(declared.annotation) in (tuple, dict), declared.description
    is_count = int in (declared.annotation, *get_args(declared.annotation))
    kind: Any = list[str] if is_list else int if is_count else str
    default: Any = inspect.Parameter.empty if declared.is_required() or name == "x" else None
    if name in form.arguments:
        # A league takes its strategies from a folder.
        default, info = None if is_list else default, Argument(help=help, show_default=False)
    elif declared.annotation is bool:
        kind, default, info = bool, False, Option(f"--{name}", help=help)
    else:
        help = f"{help} [default: {declared.default}]" if is_count and declared.default else help
        counted: Any = (
            {"parser": o.count, "metavar": "N"} if is_count else {"metavar": declared.title}
        )
        info = Option(f"--{name.replace('rules', 'rule')}", help=help, **counted)
    annotation: Any = Annotated[kind | None if default is None else kind, info]
    return inspect.Parameter(name, KEYWORD, default=default, annotation=annotation)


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


class OnceEach(TyperCommand):
    """Refuses a flag that is given twice, where the later would replace the earlier in silence."""

    def parse_args(self, context: Any, arguments: list[str]) -> list[str]:
        *_, given = self.make_parser(context).parse_args(list(arguments))
        for flag, times in Counter(given).items():
            if times > 1 and not (flag.multiple or getattr(flag, "is_flag", False)):
                context.fail(f"{flag.opts[0]} is given twice. Keep one.")
        return super().parse_args(context, arguments)


def spelled_out(name: str, command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it: with a group's flags in place of the group."""
    own = inspect.signature(command).parameters
    form = next((each for each in FORMS.values() if each.command == name), None)
    asked = [_parameter(form, it) for it in (*form.arguments, *form.keywords)] if form else []
    groups = {
        key: [*inspect.signature(it.annotation).parameters.values()][2 * (key == "asking") :]
        for key, it in own.items()
        if it.annotation in (Asking, Running)
    }

    @wraps(command)
    def flat(**given: Any) -> None:
        _refuse_bad_bytes(given)
        first = {"asking": (form, {it.name: given.pop(it.name) for it in asked})}
        for key, flags in groups.items():
            values = {it.name: given.pop(it.name) for it in flags}
            given[key] = own[key].annotation(*first.get(key, ()), **values)
        command(**given)

    listed = [
        *asked,
        *(it for it in own.values() if it.name not in groups),
        *chain(*groups.values()),
    ]
    vars(flat)["__signature__"] = inspect.Signature([it.replace(kind=KEYWORD) for it in listed])
    flat.__annotations__ = {it.name: it.annotation for it in listed}
    return flat


def _refuse_bad_bytes(given: dict[str, Any]) -> None:
    """A file's name may hold any bytes, and text may not."""
    for name, value in given.items():
        for text in value if isinstance(value, list | tuple) else [value]:
            if isinstance(text, str) and text.encode(errors="replace").decode() != text:
                raise InputError(f"The {name} holds a byte that is not UTF-8. Type it again.")
