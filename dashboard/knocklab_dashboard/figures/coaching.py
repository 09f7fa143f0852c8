"""A round's course with its worst decisions, and a player's leaks."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from knocklab.model.game import Game
from knocklab.model.study import Figure as Estimate
from knocklab.questions.review import wording
from knocklab.questions.review.findings import GRADES, Round
from knocklab.questions.review.leaks import Leaks
from knocklab.verdicts import words
from knocklab.verdicts.words import counted
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import band, colour, error_bars, figure, inert

MOST_TICKS = 12
MARKS = dict(zip(GRADES, [("circle", 9), ("diamond", 11), ("x", 13)], strict=True))


def _percent(payoff: Estimate) -> Estimate:
    return Estimate(*(100 * wording.chance(end) for end in payoff))


def round_panel(game: Game, round: Round, height: int = 320) -> Panel:
    """Luck moves the line too, so a dotted stem shows what each graded decision cost."""
    decisions, is_chance = round.decisions, game.adviser is not None
    worth = [*(it.worth for it in decisions), Estimate.exact(round.payoff)]
    worth = list(map(_percent, worth)) if is_chance else worth
    x, (y, low, high) = list(range(1, len(worth) + 1)), zip(*worth, strict=True)
    names = [*(words.capital(it.played.words) for it in decisions), "The result"]
    said = (f"{it.value:.0f}%" if is_chance else words.signed(*it) for it in worth)
    texts = [inert(f"{name}: {value}") for name, value in zip(names, said, strict=True)]
    drawn = figure(
        [
            band(x, low, high, colour(0, 0.2)),
            go.Scatter(x=x, y=y, line={"color": colour(0)}, marker={"size": 4}, hovertext=texts),
        ],
        "Your decisions",
        "Chance (%)" if is_chance else words.capital(game.unit),
        height,
    )
    for place, judged in enumerate(round.graded(game)):
        at, (symbol, size) = decisions.index(judged), MARKS[judged.grade(game)]
        better = y[at] + judged.loss.value * (50 if is_chance else 1)
        drawn.add_scatter(
            x=[x[at]] * 2,
            y=[y[at], better],
            line={"color": colour(1), "dash": "dot", "width": 1.5},
            marker={"symbol": [symbol, "circle-open"], "size": [size, 6], "opacity": 1},
            hovertext=[texts[at], inert(judged.better and f"Better: {judged.better.words}")],
        )
        if not place:
            label = {"text": inert(f"Worst: {judged.played.words}"), "showarrow": False}
            side = ("left", "center", "right")[3 * at // len(x)]
            drawn.add_annotation(label, x=x[at], y=1, yref="paper", xanchor=side, yanchor="bottom")
            drawn.add_vrect(x[at] - 0.4, x[at] + 0.4, fillcolor=colour(1, 0.15), line_width=0)
    drawn.update_traces(
        mode="lines+markers", hoverinfo="text", cliponaxis=False, selector={"fill": None}
    )
    every = -(-len(x) // MOST_TICKS)
    shown = x[: len(x) - every : every]
    drawn.update_layout(
        showlegend=False,
        margin={"t": 20},
        xaxis={"tickvals": [*shown, x[-1]], "ticktext": [*map(str, shown), "end"]},
        yaxis={"range": [0, 100] if is_chance else None},
    )
    what = "Your chance to win" if is_chance else "What you could expect from the round"
    caption = (
        f"{what} after each decision, with its 95% interval. A dotted line goes up to what the "
        "better play was worth."
    )
    return Panel(f"Round {round.number + 1}" if game.whole_game else "The game", caption, drawn)


def _rows(game: Game, losses: Sequence[Estimate]) -> pd.DataFrame:
    return pd.DataFrame(
        [wording.in_unit(game, it) for it in losses], columns=["mean", "low", "high"]
    )


def leaks_panel(leaks: Leaks) -> Panel:
    kinds = leaks.by_kind[::-1]
    rows = _rows(leaks.game, [it.lost for it in kinds])
    bars = go.Bar(
        y=[inert(it.name) for it in kinds],
        x=rows["mean"].tolist(),
        orientation="h",
        marker={"color": [colour(1) if it in leaks.named else colour(5, 0.6) for it in kinds]},
        error_x=error_bars(rows) | {"thickness": 2},
        hovertext=[leaks.worth(it.lost) for it in kinds],
        hoverinfo="text",
    )
    drawn = figure([bars], f"Lost, in {wording.unit(leaks.game)}", "", 260)
    caption = "Orange is a leak beyond doubt. The lines are 95% intervals."
    return Panel("Where you lose", caption, drawn)


def weeks_panel(leaks: Leaks) -> Panel:
    traces = []
    for index, leak in enumerate([None, *leaks.named[:1]]):
        weeks = leaks.by_week(leak)
        rows = _rows(leaks.game, [it.lost for it in weeks])
        counts = (counted(it.rounds, wording.round_word(leaks.game)) for it in weeks)
        traces.append(
            go.Scatter(
                x=[f"{it.monday.day} {it.monday:%b %Y}" for it in weeks],
                y=rows["mean"].tolist(),
                name=inert(leak.name if leak else "All decisions"),
                mode="lines+markers",
                line={"color": colour(index)},
                error_y=error_bars(rows) | {"color": colour(index)},
                hovertext=[
                    f"{leaks.worth(it.lost)}<br>{n}" for it, n in zip(weeks, counts, strict=True)
                ],
                hoverinfo="text",
            )
        )
    drawn = figure(traces, "Week of", wording.unit(leaks.game), 260)
    drawn.update_layout(scattermode="group", scattergap=0.85, showlegend=True)
    drawn.update_layout(xaxis={"type": "category"}, yaxis={"rangemode": "tozero"})
    return Panel("Week by week", "What your decisions lost. The lines are 95% intervals.", drawn)
