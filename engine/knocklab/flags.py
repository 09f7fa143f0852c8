"""A request as arguments and flags, for the command line and for a report's blocks alike."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Annotated, Any, get_args, get_origin

from typer import Argument, BadParameter, Option
from typer.core import TyperCommand

from knocklab.model.request import Form

KEYWORD = inspect.Parameter.KEYWORD_ONLY
_COUNT = r"-?([0-9]{1,3}([,_ ][0-9]{3}){1,6}|[0-9]{1,30})([eE][0-9]{1,2})?"


def count(text: str) -> int:
    if not re.fullmatch(_COUNT, text.strip()):
        raise BadParameter("write a whole number, like 100000, 100,000 or 1e5.")
    return int(Decimal(re.sub("[,_ ]", "", text)))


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
            {"parser": count, "metavar": "N"} if is_count else {"metavar": declared.title}
        )
        info = Option(f"--{name.replace('rules', 'rule')}", help=help, **counted)
    annotation: Any = Annotated[kind | None if default is None else kind, info]
    return inspect.Parameter(name, KEYWORD, default=default, annotation=annotation)


def parameters_of(form: Form) -> list[inspect.Parameter]:
    return [_parameter(form, name) for name in (*form.arguments, *form.keywords)]


def request_from(form: Form, given: Mapping[str, Any], **more: object) -> Any:
    """`given`: what Typer made of `parameters_of`."""
    from knocklab.model.text import read_pairs

    return form.model.of(**{**given, "rules": read_pairs(given["rules"] or []), **more})


def taking(parameters: Iterable[inspect.Parameter], command: Callable[..., Any]) -> Any:
    """A function of any keywords, in which Typer finds just these."""
    listed = [each.replace(kind=KEYWORD) for each in parameters]
    vars(command)["__signature__"] = inspect.Signature(listed)
    command.__annotations__ = {each.name: each.annotation for each in listed}
    return command


class OnceEach(TyperCommand):
    """Refuses a flag that is given twice, where the later would replace the earlier in silence."""

    def parse_args(self, context: Any, arguments: list[str]) -> list[str]:
        *_, given = self.make_parser(context).parse_args(list(arguments))
        for flag, times in Counter(given).items():
            if times > 1 and not (flag.multiple or getattr(flag, "is_flag", False)):
                context.fail(f"{flag.opts[0]} is given twice. Keep one.")
        return super().parse_args(context, arguments)
