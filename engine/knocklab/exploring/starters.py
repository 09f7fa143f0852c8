"""Questions to start from, made for what one store holds."""

from collections.abc import Iterator, Sequence
from functools import partial

from knocklab.exploring.fields import Fields, sql_of
from knocklab.exploring.results import kept_conditions
from knocklab.lab.lab import Lab
from knocklab.model.measures import PAYOFF, TURNS
from knocklab.model.parameters import uncapital
from knocklab.store import reading
from knocklab.store.database import Connection
from knocklab.store.frames import literal

Keys = dict[str, str | list[str] | None]  # of a link
SMALL_FIELD = 15  # strategies
STRONGEST = "champion"
# A field that says all of a subject, and the starts of the keys that say a part of it.
PARTS = {
    "strategy": ("name", "first.", "version"),
    "opponent": ("opponent_name", "second.", "itself"),
    "rules": ("rule.",),
}


def widest(fields: Fields, *owners: str) -> list[str]:
    """The keys of these owners that vary, with the most values first."""
    own = (key for key in fields.offered() if key.partition(".")[0] in owners)
    varying = (key for key in own if len(fields.values[key]) > 1)
    return sorted(varying, key=lambda key: -len(fields.values[key]))


def usual_across(fields: Fields) -> str:
    if not fields.name:
        return "strategy"
    return next(iter(widest(fields, "first", "rule", "players")), "opponent")


def freed(keep: Sequence[str], picked: str) -> list[str]:
    """Without what would hold the picked field to one value."""
    wholes = (whole for whole, parts in PARTS.items() if picked.startswith(parts))
    binding, parts = (picked, *wholes), PARTS.get(picked, ())
    keys = [text.partition("=")[0] for text in keep]
    return [
        text
        for text, key in zip(keep, keys, strict=True)
        if keys.count(key) > 1 or not (key in binding or key.startswith(parts))
    ]


def _conditions(fields: Fields, axes: Sequence[str]) -> list[str]:
    """The keys in which results can differ, besides these."""
    keys = ["players", "whole_games", "game_version", *["version"] * bool(fields.name)]
    for whole, parts in PARTS.items():
        if any(axis.startswith(parts) for axis in axes):
            keys += [key for key in fields.offered() if key.startswith(parts[:2])]
        else:
            keys.append(whole)
    return [key for key in keys if key not in axes and len(fields.values.get(key, ())) > 1]


def _alike(fields: Fields, axes: Sequence[str], keep: Sequence[str]) -> list[str]:
    """What to keep so that the points differ only along the axes: the setting with the most."""
    if not (keys := _conditions(fields, axes)):
        return []
    columns = {key: sql_of(key) for key in keys}
    if "opponent" in keys and axes[0].startswith("first."):  # playing itself is one setting
        columns["opponent"] = "CASE WHEN strategy = opponent THEN '' ELSE opponent END"
    values = list(map(sql_of, axes))
    where = [
        f"measure = {literal(PAYOFF.name)} AND low IS NOT NULL AND NOT until_decided",
        *fields.conditions,
        *kept_conditions(keep, sql_of),
        *(f"{value} IS NOT NULL" for value in values),
    ]
    sql = f"""SELECT [{", ".join(columns.values())}] AS setting FROM results
              WHERE {" AND ".join(where)} GROUP BY ALL
              ORDER BY count(DISTINCT {values[0]}) DESC, count(DISTINCT [{", ".join(values)}]) DESC,
                       bool_or(whole_games), min(length(rules)), sum(rounds) DESC, setting"""

    def read(connection: Connection) -> list[str]:
        rows = [dict(zip(keys, it, strict=True)) for [it] in connection.execute(sql).fetchall()]
        best = {key: it for key, it in rows[0].items() if it is not None} if rows else {}
        for key in list(best):  # a condition that the others imply would only crowd the list
            others = best.items() - {(key, best[key])}
            if all(row[key] == best[key] for row in rows if others <= row.items()):
                del best[key]
        kept = (f"{key}={value}" for key, value in best.items())
        return ["itself=true" if it == "opponent=" else it for it in kept]

    return fields.lab.database.remembered(("alike", sql), read)


def _link(fields: Fields, across: str, by: str | None = None, keep: Sequence[str] = ()) -> Keys:
    kept = dict.fromkeys([*keep, *_alike(fields, [across, by] if by else [across], keep)])
    return {"name": fields.name or None, "across": across, "by": by, "keep": [*kept] or None}


def _about_results(everyone: Fields) -> Iterator[tuple[str, Keys]]:
    [(name, _)] = everyone.values["name"].most_common(1)
    own = Fields(everyone.lab, everyone.game, name)
    said, varied = everyone.labels([name])[0], widest(own, "first")
    table = widest(own, "rule", "players")
    if varied and len(own.values[varied[0]]) > 2:
        colour = next(iter([*widest(own, "second"), *table, *widest(own, "opponent")]), None)
        asked = f"Which “{uncapital(own.title(varied[0]))}” is best for {said}?"
        yield asked, _link(own, varied[0], colour)
    if len(everyone.values["strategy"]) <= SMALL_FIELD:
        yield "Who beats whom?", _link(everyone, "opponent", "strategy")
    [(label, _)] = everyone.values["opponent"].most_common(1)
    keys = _link(everyone, "strategy", keep=[f"opponent={label}"])
    yield f"Who does best against {everyone.labels([label])[0]}?", keys
    if table:
        yield f"Does “{uncapital(own.title(table[0]))}” matter to {said}?", _link(own, table[0])
    if TURNS.name in own.measures:
        # Other rules may be those of runs in which nobody may knock.
        usual = ["rules="] * ("" in own.values["rules"] and len(own.values["rules"]) > 1)
        keys = _link(own, next(iter(varied), "opponent"), keep=usual)
        yield f"How long do the rounds of {said} last?", keys | {"measure": TURNS.name}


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
