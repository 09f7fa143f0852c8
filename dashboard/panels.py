"""What there is to show of a result, for a page and for a report alike. No Streamlit here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from dashboard.figures.matchup import bars_by_side, payoff_distribution
from dashboard.figures.style import Figure
from dashboard.figures.sweeps import heatmap, sweep_curve
from engine.lab import words
from engine.lab.result import Result
from engine.model.experiment import Axis, Side
from engine.model.measures import Measure
from engine.model.parameters import as_text


@dataclass(frozen=True)
class Panel:
    title: str
    caption: str
    figure: Figure


def distinct(labels: Sequence[str]) -> list[str]:
    """Equal labels get their position, to tell them apart in a legend."""
    counts = Counter(labels)
    return [f"{text} ({n})" if counts[text] > 1 else text for n, text in enumerate(labels, 1)]


def named(rows: pd.DataFrame, result: Result, matchup: int) -> pd.DataFrame:
    names = dict(enumerate(distinct(result.experiment.matchup(matchup).labels)))
    return rows.assign(name=rows["side"].map(names).fillna(""))


def _axis_title(axis: Axis, side: Side, role: str) -> str:
    return f"{axis.parameter} of {role} ({side.strategy})"


def sweep_panel(result: Result, criterion: words.Criterion = "worst") -> Panel:
    experiment, cells = result.experiment, result.matchups
    x, y, (first, second, *_) = experiment.x, experiment.y, experiment.sides
    assert x is not None
    unit = f"{result.game.unit} a round for the player"
    best = words.best_of_sweep(result, criterion) if cells["rounds"].all() else None
    values, x_title = [as_text(v) for v in x.values], _axis_title(x, first, "the player")
    if y is None or experiment.together:
        if y is not None:
            x_title += f", with {_axis_title(y, second, 'the opponent')} in step"
        caption = "The band is the 95% interval. An open point's interval includes zero."
        return Panel("Curve", caption, sweep_curve(cells, values, x_title, unit, best))
    titles = x_title, _axis_title(y, second, "the opponent"), unit
    return Panel(
        "Heatmap",
        f"Blue: the player wins. 95% intervals are ± {widest(cells):.2g} at most; "
        "brackets or a dot mark one that includes zero.",
        heatmap(cells, values, [as_text(v) for v in y.values], titles, best),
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
    names = distinct(result.experiment.matchup(matchup).labels)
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


def html_table(table: pd.DataFrame) -> str:
    return f'<div class="numbers">{table.to_html(border=0, escape=True)}</div>'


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
