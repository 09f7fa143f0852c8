"""The command in a block, read by the command line's own parameters and by no shell."""

import inspect
import re
import shlex
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Annotated, Any

from typer import Argument, Option, Typer, TyperException
from typer.main import get_command

from knocklab.flags import OnceEach, parameters_of, request_from, taking
from knocklab.model.errors import InputError, quoted, unknown
from knocklab.model.request import FORM_OF, Asked

SHOW = "show"
OF_THE_RUN = "Give it to `knocklab report` instead."
REFUSED = {
    **dict.fromkeys(
        ("--db", "--scheduler", "--strategies", "--out", "--plugin"),
        f"A report may name no file, store or server. {OF_THE_RUN}",
    ),
    **dict.fromkeys(("--threads", "--time-limit", "--json"), OF_THE_RUN),
}
# What a word processor makes of quotes and dashes, where a word begins or ends.
_TYPESET = {r"(?<!\S)[–—](?=[a-z])": "--", r"(?<!\S)[“„]|[”“](?!\S)": '"', "\u00a0": " "}
_ANOTHER = re.compile(rf"\n\s*(\$|knocklab|{SHOW}|{'|'.join(FORM_OF)})\s")


@dataclass(frozen=True)
class Command:
    request: Asked | None  # None for `show`
    shown: tuple[str, ...]  # ids or titles
    chart: str | None
    vary: str | None
    title: str | None


def _for_any(
    chart: Annotated[str | None, Option()] = None,
    vary: Annotated[str | None, Option()] = None,
    title: Annotated[str | None, Option()] = None,
) -> None: ...


def _for_show(id: Annotated[list[str], Argument()]) -> None: ...


@cache
def _parser(name: str) -> Any:
    own = (
        parameters_of(FORM_OF[name])
        if name in FORM_OF
        else inspect.signature(_for_show).parameters.values()
    )
    app = Typer(add_completion=False, rich_markup_mode=None)
    flags = [*own, *inspect.signature(_for_any).parameters.values()]
    app.command(name, cls=OnceEach, add_help_option=False)(taking(flags, lambda **given: given))
    return get_command(app)


def _words(source: str) -> list[str]:
    text = re.sub(r"(?m)^\s*#.*\n?", "", source).strip()
    if _ANOTHER.search(text := re.sub(r"\\[ \t]*\n", " ", text)):
        raise InputError("A block holds one command. Give each a block of its own.")
    for typeset, typed in _TYPESET.items():
        text = re.sub(typeset, typed, text)
    try:
        return shlex.split(re.sub(r"^(\$\s+)?((?i:knocklab)(\s+|$))?", "", text))
    except ValueError:
        raise InputError("A quote is not closed, or the command ends in a backslash.") from None


@lru_cache(maxsize=1024)
def read_command(source: str) -> Command:
    if not (words := _words(source)):
        raise InputError("This block is empty. It takes a command, or `show ID`.")
    for word in words:
        if (flag := word.partition("=")[0]) in REFUSED:
            raise InputError(f"A block cannot take {flag}. {REFUSED[flag]}")
        if re.fullmatch(r"[|&;]+|\d?[<>]+", word):
            raise InputError(f"No shell reads a block, so {quoted(word)} has no meaning in it.")
    if (name := words[0].lower()) not in (SHOW, *FORM_OF):
        cause = unknown("command", words[0], [*FORM_OF, SHOW])
        raise InputError(f"A block can only ask a question or show an answer. {cause}")
    try:
        given = _parser(name).main(words[1:], name, standalone_mode=False)
    except TyperException as error:
        raise InputError(error.format_message()) from None
    shown, more = tuple(given.pop("id", ())), [given.pop(it) for it in ("chart", "vary", "title")]
    if name != SHOW:
        if name == "tournament":
            given |= {"tournament": True, "strategies": given["strategies"] or []}
        return Command(request_from(FORM_OF[name], given), (), *more)
    if (command := Command(None, shown, *more)).vary is not None:
        raise InputError("`show` plays nothing, so it cannot vary. Put the answer's command here.")
    return command
