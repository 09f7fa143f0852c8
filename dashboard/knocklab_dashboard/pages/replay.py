"""One deal, a move at a time: with the reasoning beside it, or with its seatings side by side."""

import html
from collections.abc import Sequence

import streamlit as st

from knocklab.kit.board import Panel
from knocklab.lab import asking
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.limits import MAX_SEED
from knocklab.model.request import Request
from knocklab.play.table.human_game import HumanGame, actions_in
from knocklab.play.table.replays import parting_step, record, swing_names, swings_caption
from knocklab.play.table.scores import team_name
from knocklab.play.table.snapshot import Snapshot
from knocklab.questions.review.question import Reviewing
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import settings, widgets
from knocklab_dashboard.display.offers import offered
from knocklab_dashboard.display.text import compiling, say, warn_if_untrained
from knocklab_dashboard.games import board_of
from knocklab_dashboard.navigation.visit import current, invitation
from knocklab_dashboard.runs.opening import linked_matchup, opening, pick_stored
from knocklab_dashboard.runs.sharing import copy_link
from knocklab_dashboard.runs.waiting import held_back, offer, warn_if_outdated
from knocklab_dashboard.table import assumptions, component, layout, seats, sheet, story
from knocklab_dashboard.table.advice import show_advice
from knocklab_dashboard.table.seats import addressed

SWINGS = 20
LAYOUTS = {"one": "With reasoning", "both": "Side by side"}


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.pair)


@st.cache_resource(max_entries=32, show_spinner=False)
def recorded(_experiment: Experiment, specification: str, *where: int) -> Snapshot:
    return record(_experiment, *where)


@st.cache_resource(max_entries=32, show_spinner=False)
def played(_experiment: Experiment, id: str, deal: int, seat: int, moves: str) -> list[Snapshot]:
    """The finished rounds of a person's game."""
    human_game = HumanGame(_experiment, deal, seat)
    human_game.go_on(actions_in(moves))
    if not (ends := [end for end in human_game.rounds if end.seat is None]):
        raise InputError("These moves do not finish a round.")
    return ends


def is_stored_game() -> bool:
    keys = {"deal": deal, "seat": visit.integer("seat"), "player": visit.text("player")}
    return bool(start.request and lab().find(Reviewing.at_table(start.request, **keys).id))


def pick_deal() -> int:
    field = visit.field("deal", 0, resets=["step", "seat", "moves"])
    result = found.results.get(found.id)
    kept = lab().kept(result, matchup) if result else None
    if kept is not None and len(kept):
        swings = {str(deal): name for deal, name in swing_names(kept, game.unit, SWINGS).items()}
        swing = field.part(
            "swing", lambda deal: deal * (deal in swings), lambda _, new: new or "0", ""
        )
        widgets.choose("Biggest swings", swing, {"": ""} | swings, help=swings_caption(kept))
    return widgets.number("Deal", field, 0, MAX_SEED, help="Any deal, stored or not.")


def pick_round() -> int:
    if not experiment.whole_games:
        return 0
    counted = visit.field("round", 0, resets=["step"]).part(
        "counted", lambda _: str(visit.integer("round") + 1), lambda _, n: str(int(n) - 1), "1"
    )
    return widgets.number("Round of the game", counted, 1, MAX_SEED) - 1


def pick_rotations() -> list[int]:
    """The first strategy's seat in each of the seatings that are shown."""
    count = experiment.matchup(matchup).rotations
    side_by_side = widgets.toggle_between("Show", visit.field("show", "both"), LAYOUTS) == "both"
    rotation = visit.integer("rotation", end=count)
    if not side_by_side or count > 2:
        seats = {str(seat): team_name(game, seat, count) for seat in range(count)}
        widgets.toggle_between("The first strategy plays", visit.field("rotation", 0), seats)
    return sorted({rotation, (rotation + side_by_side) % count})


def recordings() -> dict[int, Snapshot]:
    """The end of the round, by the team that the headline speaks of."""
    if not by_person:
        specification = experiment.model_dump_json()
        return {r: recorded(experiment, specification, matchup, deal, r, round) for r in rotations}
    seat = visit.integer("seat")
    with visit.blaming():
        ends = played(experiment, experiment.id, deal, seat, visit.text("moves") or "")
    return {seat % experiment.rotations: ends[min(round, len(ends) - 1)]}


def sentence() -> str:
    who = "your side" if by_person else found.names.of_all(experiment.matchups[matchup].labels)[0]
    did = ", and ".join(sheet.achieved(end, team) for team, end in ends.items())
    shown = {end.round for end in ends.values()}
    where = f"In round {round + 1} of deal {deal}" if experiment.whole_games else f"On deal {deal}"
    if shown != {round}:
        whole = "The game as played" if by_person else f"Deal {deal}"
        where = f"{whole} ends before round {round + 1}. In its last round"
    return f"{where}, {who} {did}."


def told(now: Snapshot) -> str:
    ending = f" The round is over. {story.outcome(now)}" if now.seat is None else ""
    return story.line(now, None) + ending


def seating(now: Snapshot) -> str:
    return f"{seats.picture(board, now, None)}<p>{html.escape(told(now))}</p>"


def seatings_html(moments: Sequence[Snapshot]) -> str:
    seatings = (
        f'<div data-seating="{rotation}">{seating(now)}'
        f'<p><a class="go" href="{html.escape(invitation("replay", visit.query, **alone))}">'
        f"Follow the reasoning of this seating</a></p>{sheet.sheet_html(now)}</div>"
        for rotation, now in zip(ends, moments, strict=True)
        for alone in [{"show": "one", "rotation": rotation or None}]
    )
    return f'<div class="seatings">{"".join(seatings)}</div>'


def offer_position(moments: Sequence[Snapshot], step: int, last: int) -> None:
    def picture() -> str:
        seatings = (f"<div>{seating(it)}</div>" for it in moments)
        return component.alone(board, f'<div class="seatings">{"".join(seatings)}</div>')

    title = f"After move {step} of {last}" if step else "The deal"
    if button := offered("position", picture, title):
        heading.html(button, width="content")


def advice(now: Snapshot, viewer: int | None) -> None:
    if now.seat is None:
        say("The round is over.")
        return
    [end] = ends.values()
    move = end.story[now.step + 1].moves[-1]
    say(addressed(now, f"Next, {game.seat_name(now.seat)} {board.describe(move)}. From that seat:"))
    show_advice(now, assumptions.at_table(visit, now, now.seat))


def show_replay() -> None:
    last = max(end.step for end in ends.values())
    step = min(visit.integer("step"), last)
    moments = [end.story[min(step, end.step)] for end in ends.values()]
    jumps = {f"Next {kind}": at for kind, at in story.landmarks(list(ends.values())).items()}
    offer_position(moments, step, last)

    def steps(drawn: str, says: str) -> None:
        go = visit.field("step", 0).change
        component.stepping(
            board, drawn, says, step=step, last=last, jumps=jumps, go=lambda to: go(str(to))
        )

    if len(moments) > 1:
        parting = parting_step(list(ends.values()))
        jumps["First difference" if parting else "Both play out alike"] = (
            [parting] if parting else []
        )
        steps(seatings_html(moments), "")
        return
    left, right = layout.columns()
    with left:
        steps(seats.picture(board, moments[0], None), told(moments[0]))
    with right:
        advised = [] if read_only() else [Panel("advice", "Advice", advice)]
        panels = [*board.panels, layout.STORY, *advised, layout.GUIDE]
        layout.show_panels(visit, panels, moments[0], None)


visit = current()
is_fresh = visit.query.keys() <= {"game"}
start = opening(visit, usual)
game, (experiment, matchup) = start.game, linked_matchup(visit, start)
found = asking.at_hand(lab(), start.question)
board, by_person = board_of(game), "seat" in visit.query
if is_fresh:
    visit.amend(show="one", deal=board.first_deal or None)
with st.sidebar:
    settings.pick_game(visit, game)
    pick_stored(visit, game, experiment.id)
    settings.pick_matchup(visit, experiment)
    widgets.link("Change the strategies", "compare", visit.query)
    if start.request and not by_person:
        settings.pick_rules(visit, game)
    deal, round = pick_deal(), pick_round()
    rotations = [] if by_person else pick_rotations()

heading = layout.heading("Replay")
with st.container():
    warn_if_outdated(visit, experiment.id)
    warn_if_untrained(experiment)
if read_only() and not (start.stored or (by_person and is_stored_game())):
    raise InputError("This Knocklab is read-only, so it replays stored experiments only. Pick one.")
if held_back(visit, experiment.id) and not (start.stored or by_person):
    offer(visit, "This store does not have the link's experiment. Replaying plays one deal of it.")
else:
    with st.container(), compiling():
        ends = recordings()
    with heading:
        layout.lead_with_setting(sentence(), next(iter(ends.values())))
        copy_link(visit, found if start.stored else None)
    show_replay()
