"""What there is to show of a result, for a page and for a report alike. No Streamlit here."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from knocklab.kernel.records import TABLE_SIDE
from knocklab.lab.answer import Answer
from knocklab.model.game import Game
from knocklab.model.league import DatedRating
from knocklab.model.measures import Measure
from knocklab.model.study import Figure as Published
from knocklab.play.estimates import Columns, estimate_columns
from knocklab.play.result import Result
from knocklab.questions.experiment import Played
from knocklab.questions.study import Finding
from knocklab.verdicts import matches, words
from knocklab.verdicts.curves import Line, curves_of
from knocklab.verdicts.names import names_in, title_of
from knocklab.verdicts.scales import Scale
from knocklab_dashboard.figures.matchup import TAILS, bars_by_side, payoff_distribution
from knocklab_dashboard.figures.movement import movement_panel
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.ranks import dots, over_time
from knocklab_dashboard.figures.sweeps import UNSURE, heatmap
from knocklab_dashboard.figures.turns import score_curves
from knocklab_dashboard.sweep_panels import difference_panel, sweep_panel

if TYPE_CHECKING:
    from knocklab.verdicts.ranking import Ranking  # SciPy's solver is slow to load

MOST_DRAWN = 64  # of a league's entries


def matches_panel(results: Sequence[Result]) -> Panel:
    rows = pd.concat([it.matchups.assign(name=f"{title_of(it)} · {it.id[:6]}") for it in results])
    unit = f"{results[0].unit} for the first strategy"
    ends = rows.sort_values("mean").iloc[[0, -1]].to_dict("records")
    least, most = (f"{words.signed(*Published.of(it))} in “{it['name']}”" for it in ends)
    finding = f"The first strategy scores from {least} to {most}, in {results[0].unit}."
    return Panel("Matches", "Whiskers are 95% intervals.", dots(rows, unit), finding)


def side_by_side_panels(answers: Sequence[Answer]) -> Iterator[Panel]:
    from knocklab.questions.tournament.answer import Tournament  # SciPy's solver is slow to load

    results = [each.result for each in answers if isinstance(each, Played)]
    played = [result for result in results if result.matchups["rounds"].any()]
    if len(single := [result for result in played if result.experiment.kind == "match"]) > 1:
        yield matches_panel(single)
    if len(sweeps := [result for result in played if result.experiment.kind == "sweep"]) == 2:
        yield difference_panel(*sweeps)
    if len(weeks := [each for each in answers if isinstance(each, Tournament)]) > 1:
        yield movement_panel(weeks)


def tournament_panels(result: Result, ranking: "Ranking") -> list[Panel]:
    standings, unit = (
        ranking.standings.head(MOST_DRAWN),
        f"margin {result.unit}" if ranking.is_imported else result.unit,
    )
    cut = f" These are the first {MOST_DRAWN}." * (len(ranking.names) > MOST_DRAWN)
    names = [ranking.shown[entry] for entry in standings.index]
    scores = standings.assign(
        name=names, mean=standings["score"], strong=standings["tied_for_best"]
    )
    if ranking.by_elo:
        scores = scores.assign(mean=scores["elo"], low=scores["elo_low"], high=scores["elo_high"])
    order = standings.index.tolist()
    # Read like a league table: a row's strategy against a column's, the best at the top left.
    places = [(mine, theirs) for theirs in order for mine in reversed(order)]
    cells = ranking.both_ways.set_index(["first", "second"]).reindex(places).reset_index()
    cells = cells.assign(
        matchup=cells["matchup"].fillna(-1).astype(int),
        pairing=[" v ".join(ranking.shown[entry] for entry in place) for place in places],
    )
    title, caption = "Payoff matrix", "What a row wins from a column."
    if "wins" in cells:
        counts = cells[["wins", "draws", "losses"]].to_numpy()
        texts = ["{:,.0f}–{:,.0f}–{:,.0f}".format(*each) for each in counts]
        cells = cells.assign(outcomes=texts, outcomes_hover=[f"<br>{it}" for it in texts])
        title, caption = (
            "Each pair",
            "A row's margin over a column. Point at it for won–drawn–lost.",
        )
    scale = Scale(cells, unit, is_biased=ranking.is_biased)
    matrix = heatmap(scale, names, names[::-1], ("Against", ""))
    return [
        Panel(
            "Ratings" if ranking.by_elo else "Against the rest",
            f"Whiskers are 95% intervals. Blue: best, or tied for best.{cut}",
            dots(scores, "Elo" if ranking.by_elo else unit),
        ),
        Panel(title, f"{caption}{cut} {scale.doubt(UNSURE)}", matrix),
        *_history_panels(result, ranking, unit),
    ]


def _history_panels(result: Result, ranking: "Ranking", unit: str) -> Iterator[Panel]:
    history = dict(
        list(pd.DataFrame(result.league.history, columns=DatedRating._fields).groupby("entry"))
    )
    if history:
        order = [it for it in ranking.standings.index[:MOST_DRAWN] if it in history]
        lines = {ranking.shown[entry]: history[entry] for entry in order}
        caption = "From all games up to each date. Bands are 95% intervals."
        caption += " Click a name to show or hide it."
        yield Panel(
            "Over time", caption, over_time(lines, "Elo" if ranking.has_only_outcomes else unit)
        )


def main_panel(result: Result) -> Panel:
    """The one picture that says most."""
    if result.experiment.kind == "sweep":
        return sweep_panel(result)
    if result.experiment.kind == "match":
        return matchup_panels(result, 0)[0]
    from knocklab.verdicts.ranking import ranking_of

    return tournament_panels(result, ranking_of(result))[0]


def claim_panel(finding: Finding) -> Panel:
    figures = {"published": finding.claim.published, "ours": finding.ours}
    rows = [(name, *figure) for name, figure in figures.items() if figure]
    table, quantity = (
        pd.DataFrame(rows, columns=["name", "mean", "low", "high"]),
        finding.claim.quantity,
    )
    return Panel(quantity, "Whiskers are 95% intervals.", dots(table, quantity))


def curve_title(game: Game) -> str:
    label = game.curve_measure.label
    return f"{label} ({game.curve.unit})" if game.curve.unit else label


def curve_panel(result: Result, matchup: int) -> Panel:
    measure = result.game.curve_measure
    sides = range(len(result.experiment.matchup(matchup).sides))
    curves = curves_of([Line(result, matchup, side) for side in sides])
    caption = "Among the rounds still going. Bands are 95% intervals."
    return Panel(
        "Score per turn",
        caption,
        score_curves(curves, measure.bucket_label, curve_title(result.game)),
    )


def headline_figures(result: Result, matchup: int) -> dict[str, str]:
    row = result.matchups.iloc[matchup].to_dict()
    figures = {
        result.unit.capitalize(): matches.payoff(result, *Published.of(row)),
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
    label = f"Chance to win a {result.game.whole_game_under(result.experiment.rules)}"
    return {label: words.percent(*(row[f"game_win_rate{end}"] for end in words.ENDS))}


def _by_side(result: Result, matchup: int, name: str) -> dict[int, Columns]:
    """Plain arrays, since a dozen data frames would take longer than playing the matchup."""
    rows = estimate_columns(result.columns, result.game.measures[name], matchup=matchup)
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
        return matches.never(result, matchup)
    return words.NO_FIGURE


def measure_table(result: Result, matchup: int) -> pd.DataFrame:
    """The game's own figures as text: a row a measure, a column a strategy."""
    names = names_in(result).by_seat(result.experiment.matchup(matchup).labels)
    table, unmeasured = {}, result.unmeasured
    for measure in result.game.own_measures:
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
    names = dict(enumerate(names_in(result).by_seat(labels)))

    def by_name(measure: str) -> dict[str, Columns]:
        sides = _by_side(result, matchup, measure)
        return {names.get(side, ""): rows for side, rows in sides.items()}

    payoffs = payoff_distribution(_by_side(result, matchup, "payoff_spread")[0], game.unit)
    panels = [
        Panel(
            "Payoff distribution",
            f"What single rounds bring {names[0]}: wins in blue, losses in orange. {TAILS}",
            payoffs,
        )
    ]
    left_out = (game.curve.measure, *result.unmeasured)
    for measure in game.own_measures:
        charted = len(measure.buckets) > 1 and measure.name not in left_out
        if charted and (sides := by_name(measure.name)):
            y_title = {"share": "% of rounds", "rate": "%", "mean": "mean"}[measure.kind]
            drawn = bars_by_side(sides, measure.bucket_label, y_title, share=measure.kind != "mean")
            caption = "Whiskers are 95% intervals." + f" {TAILS}" * (measure.kind != "mean")
            panels.append(Panel(measure.label, caption, drawn))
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
