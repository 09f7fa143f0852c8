"""Commands about what is stored."""

from typing import Annotated

from typer import Option

from knocklab.cli import options as o


def list_(db: o.Db = None, json: o.Json = False) -> None:
    """List the stored answers, newest first."""
    from knocklab.cli.printing import print_json, print_table
    from knocklab.lab.lab import Lab
    from knocklab.play.result import records

    table = (lab := Lab(db)).listing()
    if json:
        print_json(records(table))
    elif table.empty:
        print("Nothing is stored yet. `knocklab match` and the dashboard add answers.")
    else:
        table["name"] = lab.names_of(table)
        table["rounds"] = table["rounds"].map("{:,}".format)
        shown = ["id", "status", "game", "kind", "rounds", "created", "name"]
        print_table(shown, table[shown].itertuples(index=False))


def show(
    id: o.Id,
    pairs: o.Pairs = False,
    strategy_files: o.StrategyFiles = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Show a stored answer."""
    from knocklab.cli.printing import print_answer
    from knocklab.lab.lab import Lab
    from knocklab.questions.kinds import opened

    print_answer(opened(Lab(db), id), json, pairs=pairs)


def delete(id: o.Id, db: o.Db = None, json: o.Json = False) -> None:
    """Delete a stored answer, with the parts that nothing else needs."""
    from knocklab.cli.printing import print_json
    from knocklab.lab.lab import Lab

    id = Lab(db).delete(id)
    if json:
        print_json({"id": id, "status": "deleted"})
    else:
        print(f"Deleted {id}.")


def annotate(
    id: o.Id,
    title: o.Title = None,
    notes: Annotated[str | None, Option(help="Notes to store with it.")] = None,
    tags: o.Tags = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Set a stored answer's title, notes or tags. What is left out stays."""
    from knocklab.lab.lab import Lab
    from knocklab.model.notes import Notes

    Lab(db).annotate(id, Notes.of(title=title, notes=notes, tags=tags))
    show(id, db=db, json=json)


def learn(
    id: o.Id,
    matchup: Annotated[int, Option(help="Which matchup of the experiment, from 0.")] = 0,
    side: Annotated[int, Option(help="Which strategy of the matchup, from 0.")] = 0,
    turns: Annotated[int, Option(help="How many turns of the curve to use.")] = 9,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Print the strategy learned from a stored score-per-turn curve, ready for `match`."""
    from knocklab.cli.printing import print_json
    from knocklab.lab.lab import Lab

    strategy = Lab(db).result(id, matchup=matchup).learned(matchup, side, turns)
    if json:
        print_json({"strategy": strategy})
    else:
        print(strategy)
