"""The list of commands, and the one place where a user's error becomes a message."""

import gc
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import typer

from knocklab.cli import asking, bot, checking, exchange, games, options, serve, stored, theory
from knocklab.cli.flag_groups import spelled_out
from knocklab.flags import OnceEach
from knocklab.model.errors import KnocklabError, in_lines, tame_warnings

SWITCHES = (
    "--json",
    "--read-only",
    "--browser",
    "--no-browser",
    "--together",
    "--pairs",
    "--plain",
    "--standings",
    "--equilibrium",
    "--reply",
    "--observations",
    "--lowest-wins",
    "--highest-wins",
)

app = typer.Typer(
    help="A lab for game strategy. With no command it opens the dashboard.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    serve.serve,
    asking.match,
    asking.tournament,
    asking.run,
    asking.resume,
    asking.report,
    exchange.decisions,
    theory.theory,
    stored.list_,
    stored.show,
    stored.delete,
    stored.annotate,
    stored.learn,
    exchange.export,
    exchange.import_,
    exchange.sql,
    games.new,
    games.strategies,
    games.formulas,
    games.analyze,
    games.advise,
    bot.bot,
    checking.check,
):
    app.command(name := command.__name__.rstrip("_"), cls=OnceEach)(spelled_out(name, command))
for name, summary in asking.PLAIN.items():
    app.command(name, cls=OnceEach, help=summary)(spelled_out(name, asking.plain))


def _command_first(arguments: list[str]) -> list[str]:
    """Flags may stand before the command. With no command, they are the dashboard's."""
    commands = {command.name for command in app.registered_commands}
    for index, word in enumerate(arguments):
        flag = arguments[index - 1] if index else "--json"
        is_value = flag.startswith("--") and "=" not in flag and flag not in SWITCHES
        if word in ("-h", "--help") and index == 0:
            return arguments
        if not word.startswith("-") and not is_value:
            rest = [*arguments[:index], *arguments[index + 1 :]]
            return [word, *rest] if word in commands or index == 0 else ["serve", *arguments]
    return ["serve", *arguments]


def _never_fail_to_print() -> None:
    """A terminal or a pipe may lack a character, as cp1252 does on Windows."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


@contextmanager
def _noting_ctrl_c() -> Iterator[list[int]]:
    pressed: list[int] = []

    def note(number: int, _: object) -> None:
        pressed.append(number)
        raise KeyboardInterrupt

    with ExitStack() as undo:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # and not ignored
            undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, note))
        yield pressed


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(f"knocklab {version('knocklab')}")
        sys.exit(0)
    gc.set_threshold(10_000)  # at 700, collecting takes a tenth of importing and compiling
    _never_fail_to_print()
    tame_warnings()
    with _noting_ctrl_c() as pressed:
        try:
            app(_command_first(arguments), prog_name="knocklab")
        except (Exception, KeyboardInterrupt) as error:
            if pressed:  # DuckDB and pandas turn it into errors of their own
                print("Stopped.", file=sys.stderr)
                sys.exit(options.INTERRUPTED)
            if not isinstance(error, KnocklabError):
                raise
            print("Error:", in_lines(error), file=sys.stderr)
            sys.exit(2)
