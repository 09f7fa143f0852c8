"""What there is to show of a result, for a page and for a report alike. No Streamlit here."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from knocklab.kernel.records import TABLE_SIDE
from knocklab.model.experiment import Axis, Experiment
from knocklab.model.game import Game
from knocklab.model.measures import Measure
from knocklab.model.parameters import as_text
from knocklab.model.study import Figure as Published
from knocklab.play.estimates import Columns, estimate_columns
from knocklab.play.result import Result
from knocklab.questions.study import Finding
from knocklab.verdicts import games_won, words
from knocklab.verdicts.contrasts import difference
from knocklab.verdicts.curves import worth_drawing
from knocklab.verdicts.sweep_verdict import Criterion, SweepVerdict, sweep_verdict
from knocklab_dashboard.figures.matchup import bars_by_side, payoff_distribution
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.ranks import dots
from knocklab_dashboard.figures.style import Figure
from knocklab_dashboard.figures.sweeps import heatmap, outlined, sweep_curve
from knocklab_dashboard.figures.turns import score_curves

if TYPE_CHECKING:
    from knocklab.verdicts.ranking import Ranking  # SciPy's solver is slow to load

BAND_HELP = "The band is the 95% interval. An open point's interval includes zero."
MOST_DRAWN = 64  # of a league's entries


def named(rows: pd.DataFrame, result: Result, matchup: int) -> pd.DataFrame:
    names = dict(enumerate(words.distinct(result.experiment.matchup(matchup).labels)))
    return rows.assign(name=rows["side"].map(names).fillna(""))


def _axis_title(experiment: Experiment, axis: Axis) -> str:
    first, second, *_ = experiment.sides
    return {
        "first": f"{axis.parameter} of the player ({first.strategy})",
        "second": f"{axis.parameter} of the opponent ({second.strategy})",
        "rule": f"{axis.parameter} (house rule)",
    }.get(axis.varies or "", "number of players")


def _sweep_picture(
    experiment: Experiment,
    cells: pd.DataFrame,
    unit: str,
    verdict: SweepVerdict | None,
    roomy: bool,
) -> tuple[Figure, str]:
    """With its caption. The cells may be a part of the sweep's."""
    x, y = experiment.axes[0], experiment.axes[1] if experiment.y else None
    best = verdict.best if verdict else None
    matchups = [experiment.matchups[index] for index in cells["matchup"]]
    columns = [as_text(value) for value in x.values if any(each.x == value for each in matchups)]
    x_title = _axis_title(experiment, x)
    if y is not None and len(x.values) == 1 < len(y.values):
        rows = [as_text(each.y) for each in matchups if each.y is not None]
        y_title = _axis_title(experiment, y)
        return sweep_curve(cells.assign(x=cells["y"]), rows, y_title, unit, None), BAND_HELP
    if y is None or experiment.together:
        if y is not None:
            x_title += f", with {_axis_title(experiment, y)} in step"
        return sweep_curve(cells, columns, x_title, unit, best), BAND_HELP
    rows = [as_text(value) for value in y.values if any(each.y == value for each in matchups)]
    titles = x_title, _axis_title(experiment, y), unit
    drawn = heatmap(cells, columns, rows, titles, best, roomy)
    return outlined(drawn, len(rows), verdict.marks if verdict else {}), _grid_caption(cells)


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


def sweep_panel(result: Result, criterion: Criterion = "worst", *, roomy: bool = True) -> Panel:
    cells, unit = _with_outcomes(result), f"{result.unit} a round for the player"
    verdict = sweep_verdict(result, criterion)
    drawn, caption = _sweep_picture(result.experiment, cells, unit, verdict, roomy)
    if names := result.game.outcomes:
        caption += f" Point at the player's {' / '.join(names)}, in percent, for their intervals."
    return Panel("The sweep", f"{caption} {verdict.question}".strip(), drawn)


def games_won_panel(result: Result, criterion: Criterion = "worst") -> Panel:
    cells, verdict = games_won.cells_of(result), games_won.verdict_of(result, criterion)
    drawn, _ = _sweep_picture(result.experiment, cells, games_won.UNIT, verdict, True)
    caption = (
        f"Above zero, or blue, is more than an even share of the games. 95% intervals are "
        f"± {widest(cells):.2g} at most; brackets, a dot or an open point mark one that includes "
        f"the even share. {verdict.question}"
    )
    return Panel("Games won", caption, drawn)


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


def side_by_side_panels(results: Sequence[Result]) -> Iterator[Panel]:
    played = [result for result in results if result.matchups["rounds"].any()]
    if len(matches := [result for result in played if result.experiment.kind == "match"]) > 1:
        yield matches_panel(matches)
    if len(sweeps := [result for result in played if result.experiment.kind == "sweep"]) == 2:
        yield difference_panel(*sweeps)


def tournament_panels(result: Result, ranking: "Ranking") -> list[Panel]:
    standings, unit = ranking.standings.head(MOST_DRAWN), f"{result.unit} a round"
    cut = f" These are the first {MOST_DRAWN}." * (len(ranking.names) > MOST_DRAWN)
    scores = standings.assign(
        name=standings["strategy"], mean=standings["score"], strong=standings["tied_for_best"]
    )
    if ranking.by_elo:
        scores = scores.assign(mean=scores["elo"], low=scores["elo_low"], high=scores["elo_high"])
    rows = {}
    for index, mean, low, high, first, second in ranking.pairs.itertuples(index=False):
        rows[first, second] = index, mean, low, high
        rows[second, first] = index, -mean, -high, -low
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
            "Ratings" if ranking.by_elo else "Against the rest",
            f"Whiskers are 95% intervals. Blue: tied for best.{cut}",
            dots(scores, "Elo" if ranking.by_elo else unit),
        ),
        Panel(
            "Payoff matrix", f"What a row wins from a column.{cut} {_grid_caption(cells)}", matrix
        ),
    ]


def main_panel(result: Result) -> Panel:
    """The one picture that says most."""
    if result.experiment.kind == "sweep":
        return sweep_panel(result)
    if result.experiment.kind == "match":
        return matchup_panels(result, 0)[0]
    from knocklab.verdicts.ranking import ranking_of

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


def claim_panel(finding: Finding) -> Panel:
    figures = {"published": finding.claim.published, "ours": finding.ours}
    rows = [(name, *figure) for name, figure in figures.items() if figure]
    table, quantity = (
        pd.DataFrame(rows, columns=["name", "mean", "low", "high"]),
        finding.claim.quantity,
    )
    return Panel(quantity, "Whiskers are 95% intervals.", dots(table, quantity))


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
    row = result.matchups.iloc[matchup].to_dict()
    figures = {
        f"{result.game.unit.capitalize()} a round": words.signed(*Published.of(row)),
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


def _by_side(result: Result, matchup: int, name: str) -> dict[int, Columns]:
    """Plain arrays, since a dozen data frames would take longer than playing the matchup."""
    rows = estimate_columns(result.tallies, result.game.measures[name], matchup=matchup)
    return {
        side: {column: values[rows["side"] == side] for column, values in rows.items()}
        for side in np.unique(rows["side"]).tolist()
    }


def _first(rows: Columns) -> tuple[float, float, float]:
    return float(rows["mean"][0]), float(rows["low"][0]), float(rows["high"][0])


def _cell(measure: Measure, rows: Columns | None, result: Result, matchup: int) -> str:
    if rows:
        return (words.amount if measure.kind == "mean" else words.percent)(*_first(rows))
    if measure.kind == "share":
        return words.never(result, matchup)
    return words.NO_FIGURE


def measure_table(result: Result, matchup: int) -> pd.DataFrame:
    """The game's own figures as text: a row a measure, a column a strategy."""
    names = words.distinct(result.experiment.matchup(matchup).labels)
    table, unmeasured = {}, result.unmeasured
    for measure in result.game.measuring.SLOTS.measures:
        if measure.name in unmeasured:
            table[measure.label] = ["not counted when this was played"] * len(names)
        elif len(measure.buckets) == 1:
            sides = _by_side(result, matchup, measure.name)
            table[measure.label] = [
                _cell(measure, sides.get(side if measure.per_side else TABLE_SIDE), result, matchup)
                for side in range(len(names))
            ]
    return pd.DataFrame.from_dict(table, orient="index", columns=names)


def matchup_panels(result: Result, matchup: int) -> list[Panel]:
    game, labels = result.game, result.experiment.matchup(matchup).labels
    names = dict(enumerate(words.distinct(labels)))

    def by_name(measure: str) -> dict[str, Columns]:
        sides = _by_side(result, matchup, measure)
        return {names.get(side, ""): rows for side, rows in sides.items()}

    payoffs = payoff_distribution(_by_side(result, matchup, "payoff_spread")[0], game.unit)
    panels = [Panel("Payoff distribution", f"What single rounds bring {labels[0]}.", payoffs)]
    left_out = (game.curve.measure, *result.unmeasured)
    for measure in game.measuring.SLOTS.measures:
        charted = len(measure.buckets) > 1 and measure.name not in left_out
        if charted and (sides := by_name(measure.name)):
            y_title = {"share": "% of rounds", "rate": "%", "mean": "mean"}[measure.kind]
            drawn = bars_by_side(sides, measure.bucket_label, y_title, share=measure.kind != "mean")
            panels.append(Panel(measure.label, "Whiskers are 95% intervals.", drawn))
    seats = {
        name: rows | {"bucket": rows["bucket"] + 1} for name, rows in by_name("seat_payoff").items()
    }
    edge = _first(_by_side(result, matchup, "first_seat_payoff")[TABLE_SIDE])
    caption = (
        f"Seat 1 is worth {words.signed(*edge)} {game.unit} a round. "
        "Each strategy plays every deal from every seat."
    )
    drawn = bars_by_side(seats, "Seat", f"{game.unit} a round", share=False)
    return [*panels, Panel("Seat advantage", caption, drawn)]
