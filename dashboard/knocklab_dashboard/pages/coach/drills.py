"""One position at a time: answer by clicking, and then see why."""

import random
from dataclasses import replace
from typing import Any

import streamlit as st

from knocklab.kit.board import Turn
from knocklab.model.errors import InputError
from knocklab.play.table.snapshot import Snapshot
from knocklab.questions.review import drills, wording
from knocklab.questions.review.answer import Reviewed
from knocklab.questions.review.drills import Drill
from knocklab.questions.review.findings import Judged
from knocklab.questions.review.leaks import Leaks
from knocklab.questions.review.question import Reviewing
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.text import compiling, lead, say, small
from knocklab_dashboard.games import board_of
from knocklab_dashboard.navigation.visit import Visit
from knocklab_dashboard.table import component, layout, seats, sheet, story
from knocklab_dashboard.table.advice import answering

NEXT, QUESTION = "next drill", "What is the best play here?"


def _drill(visit: Visit, games: list[Reviewed], leaks: Leaks) -> Drill | None:
    """The link's, unless its game has been deleted. The next one goes into the link."""
    with visit.blaming():
        drill = Drill.of(key) if (key := visit.text("drill")) else None
    if drill is None or drill.source not in (it.id for it in games):
        leak = leaks.by_kind[0].decision if leaks.by_kind else leaks.game.decisions.names[0]
        with st.spinner("Looking for a position"):
            drill = drills.next_drill(lab(), games, leak, random.Random())
        visit.amend(drill=drill and drill.key, answer=None)
    return drill


def _origin(games: list[Reviewed], drill: Drill, is_answered: bool) -> str:
    if own := drills.mistakes(games).get(drill):
        return "From a game of yours." + f" You chose “{own.played.words}” then." * is_answered
    return "A fresh position, with one best play."


def _show_table(visit: Visit, now: Snapshot, at: str, is_answered: bool) -> None:
    board, seat = board_of(now.game), now.seat or 0
    turn = board.turn(now)
    turn = replace(turn, prompt=seats.addressed(now, turn.prompt))

    def act(action: str) -> None:
        visit.memory["answering"] = action != NEXT
        visit.change(**{"drill": None, "answer": None} if action == NEXT else {"answer": action})

    component.playing(
        board,
        seats.picture(board, now, seat),
        story.lines(now.story[1:][-len(now.seats) :], seat),
        at=f"{at} {is_answered}",
        pauses=[],
        turn=Turn("", {NEXT: "Next drill"}) if is_answered else turn,
        actions=[NEXT] if is_answered else now.legal,
        act=act,
    )


def _judged(
    visit: Visit, games: list[Reviewed], table: Reviewing, drill: Drill, now: Snapshot, action: str
) -> Judged:
    """Only a click counts as an answer, and not a reload or a link."""
    known: dict[tuple[Drill, str], Judged] = visit.memory.setdefault("judged", {})
    if (drill, action) not in known:
        with st.spinner("Judging your answer"):
            known[drill, action] = drills.judged(table, now, action, lab().cores.here)
    if visit.memory.pop("answering", False):
        drills.note(lab(), games, drill, missed=bool(known[drill, action].grade(table.game)))
    return known[drill, action]


def show_drills(visit: Visit, heading: Any, stored: list[Reviewed], leaks: Leaks) -> None:
    lab().database.check_writable()
    games, top = [it for it in stored if it.question], heading.container()
    with st.container():
        drill = _drill(visit, games, leaks) if games else None
    if drill is None:
        with top:
            lead("There is no drill for now. Play some more, and your mistakes come here.")
        widgets.link("Play", "play", game=leaks.game.name)
        return
    table = Reviewing(next(it for it in games if it.id == drill.source).played)
    with st.container(), visit.blaming(), compiling():
        now = drill.position(table)
        if (action := visit.text("answer")) and action not in now.legal:
            raise InputError("Its answer is not legal in its drill.")
    left, right = layout.columns()
    with left:
        _show_table(visit, now, drill.key, bool(action))
    with st.container():
        judged = _judged(visit, games, table, drill, now, action) if action else None
    sentence, why = wording.drill_verdict(table.game, judged) if judged else (QUESTION, "")
    with top:
        layout.lead_with_setting(sentence, now)
    with right:
        with st.container():
            if judged:
                with answering(now, (judged.better or judged.played).action):
                    say(why or sentence)
        small(_origin(games, drill, bool(action)))
        if scores := sheet.sheet_html(now):
            st.html(scores)
        with st.container(key="table-panel-story", gap="xsmall"):
            layout.STORY.show(now, now.seat)
