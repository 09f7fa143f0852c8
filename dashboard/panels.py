"""What there is to show of a result, for a page and for a report alike. No Streamlit here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from dashboard.figures.matchup import bars_by_side, payoff_distribution
from dashboard.figures.ranks import dots
from dashboard.figures.style import Figure
from dashboard.figures.sweeps import heatmap, sweep_curve
from dashboard.figures.turns import score_curves, worth_drawing
from engine.analysis.best import Best
from engine.lab import words
from engine.lab.contrasts import difference
from engine.lab.result import Result
from engine.model.experiment import Axis, Experiment, Side
from engine.model.game import Game
from engine.model.measures import Measure
from engine.model.parameters import as_text
from engine.model.study import Figure as Published

if TYPE_CHECKING:
    from engine.lab.ranking import Ranking  # SciPy's solver is slow to load

BAND_HELP = "The band is the 95% interval. An open point's interval includes zero."
STANDINGS_HELP = (
    "★ Tied for best: the true best is among these 95 times in 100. The ranges of the ranks hold "
    "for all at once. A duplicated entry moves the score against the rest, but not the Nash mix "
    "or the score against it. A strategy is dominated when another does surely better against "
    "everyone."
)


@dataclass(frozen=True)
class Panel:
    title: str
    caption: str
    figure: Figure


def named(rows: pd.DataFrame, result: Result, matchup: int) -> pd.DataFrame:
    names = dict(enumerate(words.distinct(result.experiment.matchup(matchup).labels)))
    return rows.assign(name=rows["side"].map(names).fillna(""))


def _axis_title(axis: Axis, side: Side, role: str) -> str:
    return f"{axis.parameter} of {role} ({side.strategy})"


def _sweep_picture(
    experiment: Experiment, cells: pd.DataFrame, unit: str, best: Best | None, roomy: bool
) -> tuple[Figure, str]:
    """With its caption. The cells may be a part of the sweep's."""
    x, y, (first, second, *_) = experiment.x, experiment.y, experiment.sides
    assert x is not None
    matchups = [experiment.matchups[index] for index in cells["matchup"]]
    columns = [as_text(value) for value in x.values if any(each.x == value for each in matchups)]
    x_title = _axis_title(x, first, "the player")
    if y is not None and len(x.values) == 1 < len(y.values):
        rows = [as_text(each.y) for each in matchups if each.y is not None]
        y_title = _axis_title(y, second, "the opponent")
        return sweep_curve(cells.assign(x=cells["y"]), rows, y_title, unit, None), BAND_HELP
    if y is None or experiment.together:
        if y is not None:
            x_title += f", with {_axis_title(y, second, 'the opponent')} in step"
        return sweep_curve(cells, columns, x_title, unit, best), BAND_HELP
    rows = [as_text(value) for value in y.values if any(each.y == value for each in matchups)]
    titles = x_title, _axis_title(y, second, "the opponent"), unit
    return heatmap(cells, columns, rows, titles, best, roomy), _grid_caption(cells)


def _grid_caption(cells: pd.DataFrame) -> str:
    return (
        f"Blue is above zero. 95% intervals are ± {widest(cells):.2g} at most; "
        "brackets or a dot mark one that includes zero."
    )


def _with_outcomes(result: Result) -> pd.DataFrame:
    """The matchups, with the first strategy's wins, draws and losses or their like as text."""
    cells, names = result.matchups, result.game.outcomes
    if not names:
        return cells
    rates = [
        result.measure(name).query("side == 0").set_index("matchup").reindex(cells["matchup"])
        for name in names
    ]
    by_cell = list(zip(*(rows[["mean", "low", "high"]].to_numpy() for rows in rates), strict=True))
    return cells.assign(
        outcomes=[" / ".join(f"{100 * rate[0]:.0f}" for rate in cell) for cell in by_cell],
        outcomes_hover=[
            "".join(map("<br>{} {}".format, names, (words.percent(*rate) for rate in cell)))
            for cell in by_cell
        ],
    )


def sweep_panel(
    result: Result, criterion: words.Criterion = "worst", *, roomy: bool = True
) -> Panel:
    cells, unit = _with_outcomes(result), f"{result.unit} a round for the player"
    best = words.best_of_sweep(result, criterion) if cells["rounds"].all() else None
    drawn, caption = _sweep_picture(result.experiment, cells, unit, best, roomy)
    if names := result.game.outcomes:
        caption += f" Point at the player's {' / '.join(names)}, in percent, for their intervals."
    return Panel("The sweep", caption, drawn)


def difference_panel(one: Result, other: Result) -> Panel:
    unit = f"difference in {one.unit} a round"
    drawn, caption = _sweep_picture(one.experiment, difference(one, other), unit, None, roomy=True)
    return Panel("Difference", f"{one.id[:6]} minus {other.id[:6]}. {caption}", drawn)


def matches_panel(results: Sequence[Result]) -> Panel:
    rows = pd.concat(
        [result.matchups.assign(name=f"{result.name} · {result.id[:6]}") for result in results]
    )
    unit = f"{results[0].unit} a round for the first strategy"
    return Panel("Matches", "Whiskers are 95% intervals.", dots(rows, unit))


def tournament_panels(result: Result, ranking: "Ranking") -> list[Panel]:
    standings, unit = ranking.standings, f"{result.unit} a round"
    scores = standings.assign(
        name=standings["strategy"], mean=standings["score"], strong=standings["tied_for_best"]
    )
    played = result.matchups[["matchup", "mean", "low", "high"]].to_numpy().tolist()
    rows = dict(zip(combinations(range(len(standings)), 2), played, strict=True))
    rows |= {
        (b, a): (index, -mean, -high, -low) for (a, b), (index, mean, low, high) in rows.items()
    }
    order = standings.index.tolist()
    # Read like a league table: a row's strategy against a column's, the best at the top left.
    places = [(mine, theirs) for theirs in order for mine in reversed(order)]
    cells = pd.DataFrame(
        [rows.get(place, (-1, np.nan, np.nan, np.nan)) for place in places],
        columns=["matchup", "mean", "low", "high"],
    ).assign(strategies=pd.Series([[ranking.names[entry] for entry in place] for place in places]))
    names = standings["strategy"].tolist()
    matrix = heatmap(cells, names, names[::-1], ("Against", "", unit))
    return [
        Panel(
            "Against the rest",
            "Whiskers are 95% intervals. Blue: tied for best.",
            dots(scores, unit),
        ),
        Panel("Payoff matrix", f"What a row wins from a column. {_grid_caption(cells)}", matrix),
    ]


def main_panel(result: Result) -> Panel:
    """The one picture that says most."""
    if result.experiment.kind == "sweep":
        return sweep_panel(result)
    if result.experiment.kind == "match":
        return matchup_panels(result, 0)[0]
    from engine.lab.ranking import ranking_of

    return tournament_panels(result, ranking_of(result))[0]


def published_panels(result: Result, published: Mapping[tuple[Any, Any], Published]) -> list[Panel]:
    """A published grid and ours, on one colour scale."""
    ours, unit = result.matchups, f"{result.unit} a round"
    cells = [
        published.get((each.x, each.y), Published.bare(np.nan))
        for each in result.experiment.matchups
    ]
    theirs = ours.assign(**dict(zip(("mean", "low", "high"), np.array(cells).T, strict=True)))
    reach = max(np.abs(table["mean"]).max() for table in (theirs, ours))
    found = []
    for title, table in {"Published": theirs, "Ours": ours}.items():
        drawn, caption = _sweep_picture(result.experiment, table, unit, None, roomy=False)
        found.append(Panel(title, caption, drawn.update_traces({"zmin": -reach, "zmax": reach}, 0)))
    return found


def curve_title(game: Game) -> str:
    label = game.measures[game.curve.measure].label
    return f"{label} ({game.curve.unit})" if game.curve.unit else label


def curve_panel(result: Result, matchup: int) -> Panel:
    measure = result.game.measures[result.game.curve.measure]
    curves = worth_drawing(named(result.curve(matchup), result, matchup))
    caption = "Among the rounds still going; points fade with their share. Pale bands: the spread."
    return Panel(
        "Score per turn",
        caption,
        score_curves(curves, measure.bucket_label, curve_title(result.game)),
    )


def widest(cells: pd.DataFrame) -> float:
    return float((cells["high"] - cells["mean"]).max())


def headline_figures(result: Result, matchup: int) -> dict[str, str]:
    row = result.matchups.iloc[matchup]
    figures = {
        f"{result.game.unit.capitalize()} a round": words.signed(*row[["mean", "low", "high"]]),
        "Rounds won": words.percent(*(row[f"win_rate{end}"] for end in words.ENDS)),
        "Turns a round": words.amount(*(row[f"turns{end}"] for end in words.ENDS)),
        "Rounds played": f"{row['rounds']:,}",
    }
    return figures | game_figure(result, matchup)


def game_figure(result: Result, matchup: int) -> dict[str, str]:
    """Empty unless whole games were played."""
    if not (result.experiment.whole_games and result.game.whole_game):
        return {}
    row = result.matchups.iloc[matchup]
    label = f"Chance to win a {result.game.whole_game.format(**result.experiment.rules)}"
    return {label: words.percent(*(row[f"game_win_rate{end}"] for end in words.ENDS))}


def _cell(measure: Measure, rows: pd.DataFrame, result: Result, matchup: int) -> str:
    if len(rows):
        text = words.amount if measure.kind == "mean" else words.percent
        return text(*rows.iloc[0][["mean", "low", "high"]])
    if measure.kind == "share":
        return words.never(result, matchup)
    return words.NO_FIGURE


def measure_table(result: Result, matchup: int) -> pd.DataFrame:
    """The game's own figures as text: a row a measure, a column a strategy."""
    names = words.distinct(result.experiment.matchup(matchup).labels)
    table = {}
    for measure in result.game.own_measures:
        if len(measure.buckets) == 1:
            rows = result.measure(measure.name, matchup)
            table[measure.label] = [
                _cell(
                    measure,
                    rows[rows["side"] == side] if measure.per_side else rows,
                    result,
                    matchup,
                )
                for side in range(len(names))
            ]
    return pd.DataFrame.from_dict(table, orient="index", columns=names)


def matchup_panels(result: Result, matchup: int) -> list[Panel]:
    game, first = result.game, result.experiment.matchup(matchup).labels[0]
    payoffs = result.measure("payoff_spread", matchup).query("side == 0")
    panels = [
        Panel(
            "Payoff distribution",
            f"What single rounds bring {first}.",
            payoff_distribution(payoffs, game.unit),
        )
    ]
    for measure in game.own_measures:
        if len(measure.buckets) > 1 and measure.name != game.curve.measure:
            rows = named(result.measure(measure.name, matchup), result, matchup)
            share = measure.kind != "mean"
            y_title = {"share": "% of rounds", "rate": "%", "mean": "mean"}[measure.kind]
            if len(rows):
                drawn = bars_by_side(rows, measure.bucket_label, y_title, share=share)
                panels.append(Panel(measure.label, "Whiskers are 95% intervals.", drawn))
    seats = named(result.measure("seat_payoff", matchup), result, matchup)
    seats["bucket"] += 1
    edge = result.measure("first_seat_payoff", matchup).iloc[0]
    caption = (
        f"Seat 1 is worth {words.signed(*edge[['mean', 'low', 'high']])} {game.unit} a round. "
        "Each strategy plays every deal from every seat."
    )
    drawn = bars_by_side(seats, "Seat", f"{game.unit} a round", share=False)
    return [*panels, Panel("Seat advantage", caption, drawn)]
