"""Several stored answers at once."""

from collections.abc import Sequence

import streamlit as st

from knocklab.lab.answer import Answer
from knocklab.model.errors import InputError
from knocklab.questions.experiment import Played
from knocklab.questions.sweep import Sweep
from knocklab.questions.tournament.answer import Tournament
from knocklab.verdicts import contrasts
from knocklab_dashboard import panels
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.offers import speak
from knocklab_dashboard.display.text import entry, plain, say, table
from knocklab_dashboard.navigation.visit import Visit
from knocklab_dashboard.sweep_panels import sweep_panel


def show_side_by_side(visit: Visit, answers: Sequence[Answer]) -> None:
    played = [each for each in answers if isinstance(each, Played)]
    for warning in (warnings := contrasts.warnings([it.result.experiment for it in played])):
        st.warning(plain(warning))
    # Weeks run from the oldest, in whichever order they were ticked.
    weeks = [it for it in answers if isinstance(it, Tournament)]
    weeks.sort(key=lambda it: it.entry.number)
    speak(setting=" ".join(warnings), command="\n".join(it.source for it in played))
    try:
        for panel in panels.side_by_side_panels([it for it in answers if it not in weeks] + weeks):
            with charts.card(panel):
                speak(sentence=panel.finding)
                say(panel.finding)
                charts.show(panel, visit.key(panel.title))
    except InputError as error:
        st.info(plain(error))

    grid = st.grid(2, min_column_width=380)
    for found in answers:
        with grid.container(border=True):
            entry(f"{found.name} · {found.id[:6]}", found.sentence, [])
            speak(sentence=found.sentence, setting=found.setting(), answer=found, command="")
            if isinstance(found, Tournament) and found.ranking:
                table(found.ranking.readable.iloc[:, :3])
            elif isinstance(found, Sweep) and found.result.matchups["rounds"].any():
                charts.show(sweep_panel(found.result, roomy=False), visit.key(found.id))
