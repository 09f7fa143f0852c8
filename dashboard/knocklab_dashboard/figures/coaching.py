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
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import GREY, band, colour, error_bars, figure, inert

MARKS = dict(zip(GRADES, [("circle", 9), ("diamond", 11), ("x", 13)], strict=True))


def round_panel(game: Game, round: Round, height: int = 320) -> Panel:
    decisions, is_chance = round.decisions, game.adviser is not None
    worth = [*(it.worth for it in decisions), Estimate.exact(round.payoff)]
    x = list(range(1, len(worth) + 1))
    if is_chance:
        worth = [Estimate(*(100 * wording.chance(end) for end in it)) for it in worth]
    y = [it.value for it in worth]
    said = [f"{it.value:.0f}%" if is_chance else words.signed(*it) for it in worth]
    names = [*(words.capital(it.played.words) for it in decisions), "The result"]
    texts = [inert(f"{name}: {value}") for name, value in zip(names, said, strict=True)]
    line = {"color": colour(0)}
    traces = [
        go.Scatter(x=x, y=y, mode="lines+markers", line=line, marker={"size": 4}, hovertext=texts)
    ]
    graded = [decisions.index(it) for it in round.graded(game)]
    symbols, sizes = ([MARKS[decisions[at].grade(game)][part] for at in graded] for part in (0, 1))
    traces.append(
        go.Scatter(
            x=[x[at] for at in graded],
            y=[y[at] for at in graded],
            mode="markers",
            marker={"color": colour(1), "symbol": symbols, "size": sizes, "opacity": 1},
            hovertext=[f"{texts[at]}<br>{decisions[at].grade(game)}" for at in graded],
        )
    )
    for trace in traces:
        trace.update(hoverinfo="text", cliponaxis=False)
    traces.insert(0, band(x, [it.low for it in worth], [it.high for it in worth], colour(0, 0.2)))
    drawn = figure(traces, "Your decisions", "Chance (%)" if is_chance else game.unit, height)
    shown = x[: -1 : -(-len(x) // 12)]
    shown = shown[:-1] if len(x) > 12 else shown
    axis = {"tickvals": [*shown, x[-1]], "ticktext": [*map(str, shown), "end"]}
    drawn.update_layout(
        showlegend=False, xaxis=axis, yaxis={"range": [0, 100] if is_chance else None}
    )
    for at in graded[:1]:
        is_high = y[at] > (50 if is_chance else (min(y) + max(y)) / 2)
        drawn.add_annotation(
            x=x[at],
            y=y[at],
            text=inert(f"Worst: {decisions[at].played.words}"),
            ax=-40 if 2 * at >= len(x) else 40,
            ay=32 if is_high else -32,
            arrowcolor=GREY,
            standoff=6,
        )
    what = "Your chance to win" if is_chance else "What you could expect from the round"
    doubt = "A draw counts half." if is_chance else "Luck moves it too."
    title = f"Round {round.number + 1}" if game.whole_game else "The game"
    return Panel(
        title, f"{what}, after each of your decisions. {doubt} The band is a 95% interval.", drawn
    )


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
        counts = (wording.counted(it.rounds, wording.round_word(leaks.game)) for it in weeks)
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
