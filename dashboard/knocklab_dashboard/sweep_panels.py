"""What there is to show of a sweep, for a page and for a report alike. No Streamlit here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from knocklab.model.experiment import Experiment
from knocklab.model.study import Figure as Published
from knocklab.play.result import Result
from knocklab.verdicts import matches, words
from knocklab.verdicts.axes import axes_of
from knocklab.verdicts.contrasts import difference
from knocklab.verdicts.grid_verdict import SweepVerdict
from knocklab.verdicts.names import names_in, title_of
from knocklab.verdicts.replies import Replies, equilibrium_said, replies_in
from knocklab.verdicts.scales import Scale
from knocklab.verdicts.sweep_verdict import Criterion, sweep_verdict
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import Figure, Sketch
from knocklab_dashboard.figures.sweeps import UNSURE, heatmap, sweep_curve, with_slices

BAND_HELP = "The band is the 95% interval. An open point: neither side is surely ahead."
REPLY_HELP = "The shade along a line covers the replies that are too close to call."
NO_VERDICT = SweepVerdict("")


@dataclass(frozen=True)
class SweepPanel(Panel):
    verdict: SweepVerdict = NO_VERDICT


def is_grid(experiment: Experiment) -> bool:
    """Whether it is drawn as a heatmap, and not as a curve."""
    lengths = [len(axis.values) for axis in experiment.axes]
    return len(lengths) == 2 and not experiment.together and not lengths[0] == 1 < lengths[1]


def _picture(
    result: Result,
    scale: Scale,
    verdict: SweepVerdict = NO_VERDICT,
    replies: Replies | None = None,
    *,
    roomy: bool = True,
) -> tuple[Figure | Sketch, str]:
    """With its caption. The cells may be a part of the sweep's."""
    experiment, axes, shown = result.experiment, axes_of(result), scale.cells["matchup"].tolist()
    pairings = matches.pairings(experiment, names_in(result))
    cells = scale.cells.assign(pairing=[pairings[it] for it in shown])
    scale, stopped = replace(scale, cells=cells), f" {matches.STOPPED_EARLY}" * scale.is_biased
    values = [
        list(dict.fromkeys(getattr(experiment.matchups[it], axis.place) for it in shown))
        for axis in axes
    ]
    labels = [list(map(axis.short, own)) for axis, own in zip(axes, values, strict=True)]
    if is_grid(experiment):
        titles = axes[0].title, axes[1].title
        drawn = heatmap(scale, labels[0], labels[1], titles, verdict, replies, roomy=roomy)
        if roomy:
            held = [list(map(axis.held, own)) for axis, own in zip(axes, values, strict=True)]
            drawn = with_slices(drawn, scale, labels, held, titles, replies)
        return drawn, scale.doubt(UNSURE) + stopped
    if len(axes) == 2 and not experiment.together:
        return sweep_curve(scale, cells["y"], labels[1], axes[1].title, None), BAND_HELP + stopped
    title = ", in step with ".join(axis.title for axis in axes)
    return sweep_curve(scale, cells["x"], labels[0], title, verdict.best), BAND_HELP + stopped


def _with_outcomes(result: Result) -> pd.DataFrame:
    """The matchups, with the first strategy's wins, draws and losses or their like as text."""
    cells, names = result.matchups, result.game.outcomes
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
    result: Result, criterion: Criterion = "worst", *, by_games: bool = False, roomy: bool = True
) -> SweepPanel:
    scale = Scale.of_games(result) if by_games else Scale.of_payoffs(result)
    verdict, more = sweep_verdict(result, criterion, scale), ""
    replies = replies_in(result, scale) if roomy else None
    if names := result.game.outcomes:
        scale = replace(scale, cells=_with_outcomes(result))
        more = f"Point at the player's {' / '.join(names)}, in percent, for their intervals."
    drawn, caption = _picture(result, scale, verdict, replies, roomy=roomy)
    ahead = "Blue: the player is ahead. Orange: behind." * is_grid(result.experiment)
    captions = [ahead, verdict.legend.strip(), REPLY_HELP * bool(replies), caption, more]
    return SweepPanel(
        "Games won" if by_games else "The sweep",
        " ".join(filter(None, captions)),
        drawn,
        equilibrium_said(result, replies) if replies else "",
        verdict,
    )


def difference_panel(one: Result, other: Result) -> Panel:
    cells = difference(one, other)
    drawn, caption = _picture(one, Scale(cells, f"{one.unit} more"))
    ends = cells.dropna(subset="mean").sort_values("mean").iloc[[0, -1]].to_dict("records")
    least, most = (words.signed(*Published.of(it)) for it in ends)
    finding = f"The first sweep minus the second runs from {least} to {most} {one.unit}."
    first, second = (f"“{title_of(it)}” ({it.id[:6]})" for it in (one, other))
    return Panel("Difference", f"First: {first}. Second: {second}. {caption}", drawn, finding)


def published_panels(result: Result, published: Mapping[tuple[Any, Any], Published]) -> list[Panel]:
    """A published grid and ours, on one colour scale."""
    ours = result.matchups
    cells = [
        published.get((each.x, each.y), Published.bare(np.nan))
        for each in result.experiment.matchups
    ]
    theirs = ours.assign(**dict(zip(("mean", "low", "high"), np.array(cells).T, strict=True)))
    reach = float(max(np.abs(table["mean"]).max() for table in (theirs, ours)))
    found = []
    for title, table in {"Published": theirs, "Ours": ours}.items():
        drawn, caption = _picture(result, Scale(table, result.unit), roomy=False)
        drawn["data"][0].update(zmin=-reach, zmax=reach)
        found.append(Panel(title, caption, drawn))
    return found
