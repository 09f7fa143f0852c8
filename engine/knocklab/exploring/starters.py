"""Questions to start from, made for what one store holds."""

from collections.abc import Iterator
from functools import partial

from knocklab.exploring.fields import Fields
from knocklab.lab.lab import Lab
from knocklab.model.measures import TURNS
from knocklab.model.parameters import uncapital
from knocklab.store import reading

Keys = dict[str, str | None]  # of a link
SMALL_FIELD = 15  # strategies
STRONGEST = "champion"


def widest(fields: Fields, *owners: str) -> list[str]:
    """The keys of these owners that vary, with the most values first."""
    own = (key for key in fields.offered() if key.partition(".")[0] in owners)
    varying = (key for key in own if len(fields.values[key]) > 1)
    return sorted(varying, key=lambda key: -len(fields.values[key]))


def usual_across(fields: Fields) -> str:
    if not fields.name:
        return "strategy"
    return next(iter(widest(fields, "first", "rule", "players")), "opponent")


def _about_results(everyone: Fields) -> Iterator[tuple[str, Keys]]:
    [(name, _)] = everyone.values["name"].most_common(1)
    own = Fields(everyone.lab, everyone.game, name)
    said, varied = everyone.labels([name])[0], widest(own, "first")
    table = widest(own, "rule", "players")
    if varied and len(own.values[varied[0]]) > 2:
        colour = next(iter([*widest(own, "second"), *table, *widest(own, "opponent")]), None)
        keys = {"name": name, "across": varied[0], "by": colour}
        yield f"Which “{uncapital(own.title(varied[0]))}” is best for {said}?", keys
    if len(everyone.values["strategy"]) <= SMALL_FIELD:
        yield "Who beats whom?", {"across": "opponent", "by": "strategy"}
    [(label, _)] = everyone.values["opponent"].most_common(1)
    keys = {"across": "strategy", "keep": f"opponent={label}"}
    yield f"Who does best against {everyone.labels([label])[0]}?", keys
    if table:
        keys = {"name": name, "across": table[0]}
        yield f"Does “{uncapital(own.title(table[0]))}” matter to {said}?", keys
    if TURNS.name in own.measures:
        keys = {"name": name, "measure": TURNS.name, "across": usual_across(own)}
        yield f"How long do the rounds of {said} last?", keys


def usual_decider(lab: Lab, game: str) -> tuple[str, int, str]:
    """Whose decisions to show: an experiment, a matchup and a strategy, the strongest if any."""
    read = partial(reading.latest_side, game=game, preferred=STRONGEST)
    return lab.database.remembered(("decider", game), read) or ("", 0, "")


def starters(lab: Lab, game: str) -> dict[str, Keys]:
    """The page opens on the first."""
    everyone = Fields(lab, game)
    if not everyone.values:
        return {}
    found = dict(_about_results(everyone))
    if played := everyone.names.game:
        id, matchup, label = usual_decider(lab, game)
        name, offer = everyone.names.of(label), next(iter(played.decisions.offers), None)
        asked = f"How often does {name} {offer}?" if offer else f"How does {name} decide?"
        found[asked] = {"of": "decisions", "experiment": id, "matchup": str(matchup)}
    return found
