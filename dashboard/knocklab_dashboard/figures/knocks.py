"""A solved knock: what it gains in each situation, and its boundaries."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from knocklab.questions.solving.answer import Solution
from knocklab.questions.solving.question import FEWEST_SHOWN
from knocklab.solver.strategy import GROUP_NAMES, GROUPS
from knocklab.solver.terms import Terms
from knocklab.verdicts.words import signed
from knocklab_dashboard.figures import labels
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import DIVERGING, Figure, colour, figure

GAINS_TITLE = "What a knock gains against playing on"
TURN_TITLE = "Turn, counting everybody's"
PAST_THE_LIMIT = 15  # levels that the heatmap shows beyond the loosest limit
LEAST_SHOWN = 4  # levels, so that the axis has whole numbers
PAST_THE_DATA = 2  # turns


def gains_caption(terms: Terms) -> str:
    hands = terms.name if terms.is_rummy else "hands"
    return (
        "Blue: a knock pays more than playing on. Orange: it pays less. Point at a cell for its "
        f"95% interval. Left out: what came up under {FEWEST_SHOWN} times, and {hands} far "
        f"{terms.either('above', 'below')} the line. The line is dotted where the data run out."
    )


def _titles(terms: Terms) -> tuple[str, str]:
    return TURN_TITLE, f"Your {terms.name}{' (points)' * terms.is_rummy}"


def _last_turn(solution: Solution) -> int:
    seen = solution.gain_table["turn"].to_numpy().max(initial=1)
    known = max((span[1] for span in solution.known_turns if span), default=seen)
    return int(min(known + PAST_THE_DATA, seen))


def _boundary(solution: Solution, held: int, paint: str, name: str) -> list[Any]:
    """Steps between the cells: solid where there are data, and dotted where they run out."""
    table, last = solution.gain_table, _last_turn(solution)
    first = min(table["turn"][table["held"] == held], default=last + 1)
    known = solution.known_turns[held] or (0, -1)
    floors, limits = solution.floors[held], solution.limits[held]
    waits, past = [it != solution.terms.best for it in floors], solution.terms.step / 2
    traces = []
    for dash in ("solid", "dot"):
        points: list[tuple[float | None, float | None]] = []
        for levels in (limits, *[floors] * any(waits)):
            for turn in range(first, last + 1):
                is_known = known[0] <= turn <= known[1]
                if is_known != (dash == "solid") or (levels is floors and not waits[turn - 1]):
                    points.append((None, None))
                    continue
                level, following = levels[turn - 1] + past, levels[min(turn, last - 1)] + past
                points += [(turn - 0.5, level), (turn + 0.5, level)]
                if levels is limits or waits[min(turn, last - 1)]:
                    points.append((turn + 0.5, following))
            points.append((None, None))
        traces.append(
            go.Scatter(
                x=[x for x, _ in points],
                y=[y for _, y in points],
                mode="lines",
                line={"color": paint, "dash": dash, "width": 2.5},
                name=name,
                legendgroup=name,
                showlegend=dash == ("solid" if solution.known_turns[held] else "dot"),
                hoverinfo="skip",
            )
        )
    return traces


def gain_heatmap(solution: Solution, held: int) -> Figure:
    table, last, terms = solution.gain_table, _last_turn(solution), solution.terms
    levels = terms.level(table["number"].to_numpy())
    top = terms.level(np.array(solution.limits)).max() + PAST_THE_LIMIT
    top = int(min(top, levels.max(initial=1)))
    near = table[(table["turn"] <= last) & (levels <= top)]
    gains, texts = np.full((top, last), None), np.full((top, last), "", object)
    for _, turn, number, visits, *gain in near[near["held"] == held].itertuples(index=False):
        place, where = (terms.level(number) - 1, turn - 1), f"Turn {turn}, {terms.name} {number}"
        gains[place] = gain[0]
        texts[place] = f"{where}<br>A knock gains {signed(*gain)}<br>{visits:,} times"
    reach = max(float(near["mean"].abs().quantile(0.9)), 1) if len(near) else 1
    cells = go.Heatmap(
        x=list(range(1, last + 1)),
        y=terms.number(np.arange(1, top + 1)).tolist(),
        z=gains.tolist(),
        hovertext=texts.tolist(),
        hoverinfo="text",
        hoverongaps=False,
        colorscale=DIVERGING,
        zmin=-reach,
        zmax=reach,
        colorbar={
            "title": {"text": f"A knock gains ({terms.unit})"},
            "title_side": "right",
            "thickness": 12,
            "tickformat": "+",
        },
    )
    line = _boundary(solution, held, colour(2), f"Knock {terms.either('below', 'above')} this line")
    drawn = figure([cells, *line], *_titles(terms), height=440)
    grid = {"showgrid": False, "zeroline": False}
    return drawn.update_layout(xaxis=grid, yaxis=grid, showlegend=True)


def boundaries(solution: Solution, hand: int) -> Figure:
    """One for each number of cards from the pile that the opponents hold."""
    seen, last = set(solution.gain_table["held"]), _last_turn(solution)
    traces, lines, terms = [], [], solution.terms
    for held, name in enumerate(GROUP_NAMES):
        if (group := hand * GROUPS + held) in seen:
            traces += _boundary(solution, group, colour(held), name)
            turns = np.arange(
                min(solution.gain_table.query(f"held == {group}")["turn"].min(), last), last + 1
            )
            limits = np.array(solution.limits[group])[turns - 1] + terms.step / 2
            lines.append(labels.Line(name, turns, limits, colour(held)))
    top = 1.15 * max([LEAST_SHOWN, *(terms.level(line.y).max() for line in lines)]) + 1
    ranges = [0, last + 1], sorted([terms.best, terms.best + terms.step * top])
    return figure(traces, *_titles(terms), height=440).update_layout(
        xaxis={"range": ranges[0]},
        yaxis={"range": ranges[1]},
        showlegend=False,
        annotations=labels.line_labels(lines, ranges),
    )


def gains_panel(solution: Solution, held: int, hand: int = 0) -> Panel:
    situation = [solution.hands[hand], f"The opponents hold {GROUP_NAMES[held]} from the pile"]
    caption = ". ".join([*filter(None, situation), gains_caption(solution.terms)])
    return Panel(GAINS_TITLE, caption, gain_heatmap(solution, hand * GROUPS + held))


def boundaries_panel(solution: Solution, hand: int = 0) -> Panel:
    title = "The limit, by the cards that the opponents took"
    most, name = solution.terms.either("most", "lowest"), solution.terms.name
    told = f"The {most} {name} to knock with. Dotted: it rests on few rounds."
    caption = ". ".join(filter(None, [solution.hands[hand], told]))
    return Panel(title, caption, boundaries(solution, hand))
