"""Several tournaments side by side: each entry's rank, week by week."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import plotly.graph_objects as go

from knocklab.model.errors import InputError
from knocklab.user_strategies.naming import declared_name
from knocklab.verdicts import words
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import colour, figure, inert, ticks, with_narrow_form

if TYPE_CHECKING:
    from knocklab.questions.tournament.answer import Tournament  # SciPy's solver is slow to load

MOST_PLACES = 64  # that are drawn
MOST_NAMED = 3  # in one clause of the sentence
LONGEST_NAME = 18
LETTER, ROW = 7.5, 32  # pixels
CAPTION = (
    "Whiskers show how far luck could have moved a rank, with 95% confidence. A move is named "
    "only if its two whiskers do not overlap. A diamond is a newcomer, and a cross is a forfeit."
)


class Place(NamedTuple):
    name: str
    rank: int
    best: int
    worst: int

    @property
    def text(self) -> str:
        return f"{self.rank}" + f" ({self.best}–{self.worst})" * (self.best < self.worst)


class Week(NamedTuple):
    title: str
    places: dict[str, Place]  # by label, the best first
    forfeits: dict[str, str]  # their causes

    @property
    def entries(self) -> list[str]:
        return list(dict.fromkeys([*self.places, *self.forfeits]))


def _prefixes(tournaments: Sequence["Tournament"]) -> dict[str, str]:
    """By strategy: the `week2.` that it got because another week's folder was loaded too.

    A prefix that tells two bots of one week apart is not among these.
    """
    fields = [
        {side.strategy for side in it.experiment.sides} | {f.strategy for f in it.league.forfeits}
        for it in (each.result for each in tournaments)
        if not it.experiment.imported
    ]
    counts = (Counter(map(declared_name, field)) for field in fields)
    shared = {name for count in counts for name in count if count[name] > 1}
    bare = {name: declared_name(name) for field in fields for name in field}
    return {name: name.removesuffix(it) for name, it in bare.items() if it not in shared}


def _weeks(tournaments: Sequence["Tournament"]) -> list[Week]:
    if len({each.entry.game for each in tournaments}) > 1:
        raise InputError("These tournaments are of different games, so their ranks do not compare.")
    prefixes, weeks, labels = _prefixes(tournaments), [], defaultdict[str, set[str]](set)

    def plain(text: str, strategy: str) -> str:
        return text.replace(prefixes.get(strategy, ""), "", 1)

    # A forfeit names only the strategy, whose label may have parameters or a base.
    for side in (side for each in tournaments for side in each.result.experiment.sides):
        labels[plain(side.strategy, side.strategy)].add(plain(side.label, side.strategy))
    only = {name: min(found) for name, found in labels.items() if len(found) == 1}
    for each in tournaments:
        if (ranking := each.ranking) is None:
            raise InputError(f"{each.name} has too few rounds to rank.")
        places, sides = {}, each.result.experiment.sides
        for at, *ranks in ranking.standings[["rank", "rank_low", "rank_high"]].itertuples():
            own = sides[at].strategy
            places[plain(ranking.names[at], own)] = Place(plain(ranking.shown[at], own), *ranks)
        out = {plain(it.strategy, it.strategy): it.cause for it in ranking.forfeits}
        weeks.append(Week(each.name, places, {only.get(it, it): out[it] for it in out}))
    return weeks


def _is_new(label: str, earlier: Sequence[Week]) -> bool:
    return bool(earlier) and not any(label in week.places for week in earlier)


def _finding(weeks: Sequence[Week], names: dict[str, str]) -> str:
    """Of the last step, as under a league table."""
    before, after = weeks[-2:]
    both = [(before.places[it], now) for it, now in after.places.items() if it in before.places]
    both.sort(key=lambda pair: -abs(pair[0].rank - pair[1].rank))
    moves = [
        f"{now.name} {'rose' if now.rank < then.rank else 'fell'} from rank {then.text} "
        f"to {now.text}"
        for then, now in both
        if now.worst < then.best or now.best > then.worst
    ]
    moved = words.listed(moves, MOST_NAMED) + " moved" * (len(moves) > MOST_NAMED)
    told = [f"From {before.title} to {after.title}, {moved or 'no rank moved beyond luck'}."]
    entered = [it for it in after.places if it not in before.places]
    for heading, labels in {
        "New": [it for it in entered if _is_new(it, weeks[:-1])],
        "Back": [it for it in entered if not _is_new(it, weeks[:-1])],
        "Forfeited": list(after.forfeits),
        "Absent": [it for it in before.places if it not in after.entries],
    }.items():
        if labels:
            told.append(f"{heading}: {words.listed([names[it] for it in labels], MOST_NAMED)}.")
    return " ".join(told)


def _line(label: str, name: str, hue: str, aside: float, weeks: Sequence[Week]) -> Any:
    """A week without a rank is a gap."""
    places = [week.places.get(label) for week in weeks]
    drawn = [it if it and it.rank <= MOST_PLACES else None for it in places]
    is_new = [_is_new(label, weeks[:at]) for at in range(len(weeks))]
    return go.Scatter(
        x=[at + aside for at in range(len(weeks))],
        y=[it and it.rank for it in drawn],
        name=inert(name),
        mode="lines+markers",
        line={"color": hue, "width": 2.5},
        marker={
            "symbol": ["diamond" if new else "circle" for new in is_new],
            "size": [14 if new else 10 for new in is_new],
            "opacity": 1,
            "line": {"width": 0},
        },
        error_y={
            "array": [it and min(it.worst, MOST_PLACES) - it.rank for it in drawn],
            "arrayminus": [it and it.rank - it.best for it in drawn],
            **{"color": hue, "thickness": 1, "width": 3},
        },
        hovertext=[
            f"{inert(name)}<br>{inert(week.title)}: rank {it.text}" if it else ""
            for week, it in zip(weeks, drawn, strict=True)
        ],
        hoverinfo="text",
    )


def _trail(line: Any, out: dict[int, int]) -> Any:
    """Dots that lead a line to its forfeits, and back. `out`: their rows, by week."""
    rows = [out.get(at, rank) for at, rank in enumerate(line.y)]
    look = {"color": line.line.color, "width": 1, "dash": "dot"}
    return go.Scatter(x=line.x, y=rows, mode="lines", line=look, hoverinfo="skip")


def _cross(name: str, cause: str, hue: str, x: float, row: int) -> Any:
    lines = textwrap.wrap(cause, 40, max_lines=4, placeholder="…")
    return go.Scatter(
        x=[x],
        y=[row],
        mode="markers",
        marker={"symbol": "x", "size": 12, "color": hue},
        hovertext=["<br>".join(map(inert, [f"{name} forfeited", *lines]))],
        hoverinfo="text",
    )


def movement_panel(tournaments: Sequence["Tournament"]) -> Panel:
    """In the order given. An entry is the same from week to week if its label is."""
    if len(tournaments) < 2:
        raise InputError("Movement needs two tournaments or more.")
    weeks = _weeks(tournaments)
    names = {label: label for week in weeks for label in week.forfeits}
    names |= {label: it.name for week in weeks for label, it in week.places.items()}
    places = min(max(len(week.places) for week in weeks), MOST_PLACES)
    out = min(max(len(week.forfeits) for week in weeks), MOST_PLACES)

    # A name stands beside its last week's mark. Those who have none are listed below the marks.
    rows = {label: row for row, label in enumerate(list(weeks[-1].places)[:places], 1)}
    earlier = (it for week in weeks[::-1] for it in [*list(week.places)[:places], *week.forfeits])
    rest = [it for it in dict.fromkeys([*weeks[-1].forfeits, *earlier]) if it not in rows]
    rows |= {label: row for row, label in enumerate(rest[:MOST_PLACES], places + 1)}
    hues = {label: colour(index) for index, label in enumerate(rows)}

    # Neighbours stand a little apart, or their whiskers would hide each other.
    traces = []
    for index, label in enumerate(rows):
        name, hue = names[label], hues[label]
        traces.append(line := _line(label, name, hue, (index % 4 - 1.5) * 0.05, weeks))
        crosses = {
            at: places + 1 + list(week.forfeits).index(label)
            for at, week in enumerate(weeks)
            if label in week.forfeits
        }
        traces += [_trail(line, crosses)] if crosses else []
        for at, row in crosses.items():
            traces.append(_cross(name, weeks[at].forfeits[label], hue, line.x[at], row))

    shown = {it: names[it] for it in rows}
    shown |= {
        it: f"{name[: LONGEST_NAME - 7]}…{name[-6:]}"
        for it, name in shown.items()
        if len(name) > LONGEST_NAME
    }
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False}
    bottom, titles = max(places + out, *rows.values()), [week.title for week in weeks]
    drawn = figure(traces, "", "Rank", height=70 + ROW * bottom).update_layout(
        showlegend=False,
        hovermode="closest",
        margin={"r": 14 + round(LETTER * max(map(len, shown.values())))},
        xaxis={**ticks(titles, 10, 16), "range": [-0.25, len(weeks) - 0.8], "zeroline": False},
        yaxis={
            "tickvals": list(range(1, places + out + 1)),
            "ticktext": [*map(str, range(1, places + 1)), *["Out"] * out],
            **{"range": [bottom + 0.5, 0.5], "zeroline": False, "showgrid": True},
        },
        annotations=[
            beside | {"y": row, "text": f"<b>{inert(shown[it])}</b>", "font": {"color": hues[it]}}
            for it, row in rows.items()
        ],
    )
    drawn = with_narrow_form(drawn, 480, {"xaxis": ticks(titles, 4, 9)})
    caption = CAPTION
    if len({frozenset(week.places) for week in weeks}) > 1:
        caption += " A rank also moves when others join or leave."
    if any(len(week.places) > places for week in weeks):
        caption += f" Only the first {MOST_PLACES} ranks are drawn."
    return Panel("Movement", caption, drawn, _finding(weeks, names))
