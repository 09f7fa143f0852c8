"""Commands that say what to do and why: `solve`, `explain` and `decisions`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from knocklab.cli import options as o
from knocklab.cli.flag_groups import Running

if TYPE_CHECKING:
    from knocklab.questions.inquiry import Inquiry


def _answer(inquire: "Callable[[Any], Inquiry[Any]]", request: object, running: Running) -> Any:
    from knocklab.cli.following import INTERRUPTED, follow
    from knocklab.cli.printing import print_json

    lab = running.lab  # first, since it makes the store's formulas known
    if (answer := follow(inquire(request).start(lab))) is None:
        if running.json:
            print_json({"status": "interrupted"})
        print("Stopped early. It starts anew when you ask again.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)
    return answer


def solve(
    game: o.GameName,
    strategy: Annotated[str, Argument(help="Whose draw and discard to keep.")],
    running: Running,
    against: Annotated[
        str | None, Option(metavar="STRATEGY", help="Find the best reply to this opponent.")
    ] = None,
    equilibrium: Annotated[
        bool, Option("--equilibrium", help="Reply to each reply, until none gains.")
    ] = False,
    rounds: Annotated[
        int | None, o.count_option("Rounds behind each reply, and fresh ones behind each score.")
    ] = None,
    players: o.Players = None,
    seed: o.Seed = None,
    rules: o.Rules = None,
) -> None:
    """Work out when to knock, and print a knock card."""
    from knocklab.cli.printing import print_frame, print_json, printable
    from knocklab.model.text import read_pairs
    from knocklab.questions.solving.answer import solve_request
    from knocklab.questions.solving.question import Solving

    request = solve_request(
        game=game,
        strategy=strategy,
        against=against,
        equilibrium=equilibrium,
        rounds=rounds,
        players=players,
        seed=seed,
        rules=read_pairs(rules or []),
    )
    solution = _answer(Solving, request, running)
    if running.json:
        print_json(solution.as_json())
        return
    print(printable(f"{solution.id}  {solution.name}: {solution.table_text}"))
    print(printable(f"{solution.verdict}\n{solution.scope}\n\n{solution.strategy}"))
    print(f"{solution.data_text}\n\n{solution.card_rule}\n{solution.card.held_heading}:")
    print_frame(solution.card_table)
    print(printable("\n".join(solution.card_notes)))
    print(printable(f"\n{solution.command}\nIn the dashboard: /tune?solving={solution.id}"))


def explain(
    game: o.GameName,
    first: Annotated[str, Argument(help="The strategy whose edge is to be explained.")],
    second: Annotated[str, Argument(help="Its opponent.")],
    running: Running,
    rounds: Annotated[
        int | None, o.count_option("Rounds of the match, and of each hybrid.")
    ] = None,
    costliest: Annotated[
        int | None, Option(help="List this many of the first's costliest decisions (5).")
    ] = None,
    players: o.Players = None,
    seed: o.Seed = None,
    rules: o.Rules = None,
) -> None:
    """Split an edge by decision and by starting hand, and find the costliest decisions."""
    given = dict(locals())
    from knocklab.cli.printing import print_frame, print_json, printable
    from knocklab.model.text import read_pairs
    from knocklab.questions.explanation.answer import ExplainRequest
    from knocklab.questions.explanation.question import Explaining

    keys = {name: given[name] for name in ExplainRequest.model_fields}
    request = ExplainRequest.of(**keys | {"rules": read_pairs(rules or [])})
    found = _answer(Explaining, request, running)
    if running.json:
        print_json(found.as_json())
        return
    costly = found.costliest_table.assign(replay=list(map(found.replay_path, found.costliest)))
    for caption, table in [
        (found.verdict, found.parts_table),
        (found.hands_caption, found.hands_table),
        (found.disagreements_caption, found.disagreements_table),
        *([(found.costliest_caption, costly)] if found.judged else []),
    ]:
        print(printable(caption))
        if len(table):
            print_frame(table)
        print()
    print(printable(found.command))


def decisions(
    id: o.Id,
    out: Annotated[Path, Option(metavar="FILE", help="A .csv or .parquet.")],
    matchup: Annotated[int | None, Option(help="Only this matchup, counted from 0.")] = None,
    threads: o.Threads = None,
    strategy_files: o.StrategyFiles = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Write a row for each decision of the kept rounds: facts, action and payoff."""
    from knocklab.cli.printing import print_json
    from knocklab.exchange.decisions import as_file, decisions_of, form_of
    from knocklab.exchange.files import write_whole
    from knocklab.lab.lab import Lab

    form, lab = form_of(out), Lab(db, threads=threads)
    result = lab.result(id, brief=True)
    table = decisions_of(lab, result, matchup)
    write_whole(out, as_file(table, form))
    if json:
        print_json({"id": result.id, "rows": len(table), "out": str(out)})
    else:
        print(f"Wrote {len(table):,} decisions to {out}.")
