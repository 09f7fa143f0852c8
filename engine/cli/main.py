"""The list of commands, and the one place where a user's error becomes a message."""

import sys

import typer

from engine.cli import bot, exchange, games, playing, research, serve, stored
from engine.cli.flag_groups import spelled_out

app = typer.Typer(
    help="A lab for game strategy. With no command it opens the dashboard.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    serve.serve,
    playing.match,
    playing.sweep,
    playing.tournament,
    playing.run,
    playing.resume,
    research.tune,
    research.study,
    stored.list_,
    stored.show,
    stored.delete,
    stored.annotate,
    stored.learn,
    exchange.export,
    exchange.import_,
    exchange.sql,
    games.strategies,
    games.analyze,
    bot.bot,
):
    app.command(command.__name__.rstrip("_"))(spelled_out(command))


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(f"knocklab {version('knocklab')}")
        sys.exit(0)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["serve", *arguments]
    try:
        app(arguments, prog_name="knocklab")
    except Exception as error:
        from engine.model.errors import KnocklabError

        if not isinstance(error, KnocklabError):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
