"""Score per turn of several tables, for its page and for a notebook. No Streamlit here."""

import pandas as pd

from knocklab.model.game import Game
from knocklab.verdicts.curves import FEW_LEFT
from knocklab_dashboard.figures import turns
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.panels import curve_title

BANDS = "The bands, often thinner than the lines, are 95% intervals."
ENDS = f"A curve ends where under {FEW_LEFT:.0%} of the rounds are left, or where it levels out."
MORE_TURNS = 1.5  # times as many as the real rounds last, in the picture of the difference


def curve_panels(
    game: Game, own: pd.DataFrame, unended: pd.DataFrame | None = None
) -> dict[str, Panel]:
    """By name, the main one first. `unended`: under rules that let no round end early."""
    if own.empty or (unended is not None and unended.empty):
        return {}
    measure, played_on = game.curve_measure, game.curve.full_length_label
    titles = measure.bucket_label, curve_title(game)
    if (own["going"] == 1).all() and unended is None:
        return {"score_per_turn": Panel(measure.label, BANDS, turns.score_curves(own, *titles))}
    found = {}
    if unended is not None:
        real, on = (it[it["name"] == own["name"].iloc[0]] for it in (own, unended))
        on = on[on["turn"] <= MORE_TURNS * real["turn"].max()]
        both = pd.concat([real.assign(name="In the rounds still going"), on.assign(name=played_on)])
        title = f"{own['name'].iloc[0]}: as played, and played on"
        found["played_on"] = Panel(title, BANDS, turns.score_curves(both, *titles, step=-1))
        caption = "Here no good hand drops out. Those who draw and discard alike share a line."
        found["full_length"] = Panel(played_on, caption, turns.score_curves(unended, *titles))
    drawn = turns.score_curves(own, *titles)
    found["score_per_turn"] = Panel("Among the rounds still going", f"{ENDS} {BANDS}", drawn)
    for name, curves in {"still_going": own, "full_length_still_going": unended}.items():
        if curves is not None:
            title = "How many rounds are still going" + f": {played_on.lower()}" * (
                curves is not own
            )
            found[name] = Panel(title, BANDS, turns.still_going(curves, titles[0]))
    return found
