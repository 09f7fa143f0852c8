"""Play a whole game against any strategies, with hints and a review."""

import secrets
from itertools import takewhile

import pandas as pd
import streamlit as st

from dashboard.games import board_of
from dashboard.markup import table_html
from dashboard.parts import controls, pickers
from dashboard.parts.advice import (
    advice_for,
    linked_assumptions,
    phrase,
    pick_assumptions,
    show_advice,
)
from dashboard.parts.answers import compiling
from dashboard.parts.context import lab
from dashboard.parts.sharing import copy_link
from dashboard.parts.text import lead, plain, say
from dashboard.parts.visit import arrive, broken_link, go, with_keys
from engine.lab import words
from engine.lab.lab import planned
from engine.model.errors import InputError
from engine.model.experiment import Experiment, pairs_text
from engine.model.request import Request
from engine.model.study import Figure, average
from engine.model.text import read_side
from engine.play.sitting import Sitting
from engine.play.table import whole_state

NEW_DEALS = 10**9
BETWEEN_ACTIONS = "."


def pick_company(players: int) -> list[str]:
    """The first is the person's own side: a partner, where the game has one."""
    try:
        first = [read_side(game, text).label for text in visit.query.get("s", [])]
    except InputError as error:
        raise broken_link(error) from None
    first = first or [game.showcase.assumed_strategy]
    labels = ["Your partner", *(f"Opponent {number}" for number in range(1, players))]
    if players == 2:
        labels[1] = "Opponent" if game.seats_per_side == 1 else "Opponents"
    picked = first[:1] if game.seats_per_side == 1 else []
    for side in range(len(picked), players):
        with st.container(border=True):
            text = first[min(side, len(first) - 1)]
            picked.append(
                pickers.pick_strategy(game, labels[side], text, visit.key(f"side-{side}"))
            )
    return picked


def sitting_at(experiment: Experiment) -> Sitting:
    """Other company, rules or seat start the game anew; the link's moves are for its own."""
    key = visit.key("sitting")
    held_id, sitting = st.session_state.get(key, (None, None))
    if held_id != (experiment.id, seat):
        linked = held_id is None
        actions = filter(None, (visit.text("moves") or "").split(BETWEEN_ACTIONS) if linked else [])
        try:
            with compiling():
                sitting = Sitting.resumed(
                    experiment, deal, actions, visit.integer("round") * linked, seat
                )
        except InputError as error:
            raise broken_link(error) from None
        names = sitting.table.strategies
        sitting.table.strategies = (*names[:seat], "you", *names[seat + 1 :])
        st.session_state[key] = (experiment.id, seat), sitting
    found: Sitting = sitting
    return found


def sentence(sitting: Sitting) -> str:
    table = sitting.table
    if table.seat is not None:
        return f"Round {table.round + 1}: your turn." if game.whole_game else "Your turn."
    text = f"You score {table.payoffs[seat]:+} in this round."
    if table.game_over:
        won = (
            game.compiled.won_game(whole_state(table), seat)
            if game.whole_game
            else table.payoffs[seat] > 0
        )
        return f"{text} The game is over{', and you win' if won else ''}."
    return text


def story(sitting: Sitting) -> str:
    """What the others did since the person's last action."""
    theirs = list(takewhile(lambda move: move.seat != seat, reversed(sitting.table.moves)))
    return " ".join(f"Seat {move.seat + 1} {board.describe(move)}." for move in reversed(theirs))


def review(sitting: Sitting) -> None:
    rounds = range(len(sitting.payoffs))
    number = st.selectbox(
        "Round", rounds, rounds[-1], lambda n: f"Round {n + 1}: {sitting.payoffs[n][seat]:+}"
    )
    rows, losses = [], []
    for decision in sitting.decisions[number]:
        advice = advice_for(adviser, decision.state, assumed.samples)
        mine = advice.set_index("action").loc[decision.action]
        losses.append(Figure.of(mine, "loss"))
        best = "" if bool(mine["close"]) else phrase(game, seat, advice["action"][0])
        lost = words.amount(*losses[-1]) if losses[-1].value else "0"
        rows.append((len(losses), phrase(game, seat, decision.action), lost, best))
    if rows:
        total = words.amount(*average(losses).times(len(losses)))
        say(f"Your decisions lost {total} {game.unit} in all.")
        header = ["", "Your play", f"Lost ({game.unit})", "A surely better play"]
        st.html(table_html(pd.DataFrame(rows, columns=header), index=False))
        st.caption(plain(assumed.text))


visit = arrive("play")
game = controls.current_game(visit)
if visit.query.keys() <= {"game"}:
    visit.query["rule"] = list(game.showcase.play_rules)
board = board_of(game)
with st.sidebar:
    controls.pick_game(visit, game)
    new_game = st.button("New game", icon=":material/refresh:")
    players, rules = controls.pick_table(visit, game)
    seats = {str(number): str(number + 1) for number in range(players)}
    was = str(min(visit.integer("seat"), players - 1))
    seat = int(controls.toggle_between("Your seat", seats, was, visit.key(f"seat-{players}")))
    company = pick_company(players)
    assumed = controls.folded(
        "What hints assume",
        linked_assumptions(visit, game),
        visit.key("assumed"),
        lambda held: pick_assumptions(visit, game, held),
    )
setting = with_keys(
    {"s": company, "rule": pairs_text(rules)}, game=game.name, players=players, seat=seat or None
)
if new_game:
    go("play", with_keys(setting, **assumed.query()))

heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Play", anchor=False)
lab().database.check_writable()
deal = st.session_state.setdefault(
    visit.key("deal"), visit.integer("deal", secrets.randbelow(NEW_DEALS))
)
length = {"games": 1} if game.whole_game else {}
sitting = sitting_at(planned(Request.of(game=game.name, strategies=company, rules=rules, **length)))
adviser, table = assumed.experiment(game, players, rules), sitting.table
moves = BETWEEN_ACTIONS.join(sitting.actions) or None
visit.publish(setting, deal=deal, round=table.round or None, moves=moves, **assumed.query())
with heading:
    copy_link(visit)

lead(sentence(sitting))
say(story(sitting) or " ")
st.html(board.draw(table, seat))
turn = visit.key(f"{table.round}-{len(sitting.actions)}")
if table.seat is not None:
    if action := board.pick(table, turn):
        sitting.play(action)
        st.rerun()
    if st.button("Hint", f"{turn}-hint", icon=":material/lightbulb:"):
        show_advice(adviser, whole_state(table), assumed)
elif not table.game_over:
    st.button("Next round", type="primary", on_click=sitting.next_round)
if sitting.payoffs:
    fold = st.expander("Review your decisions", key=visit.key("review"), on_change="rerun")
    if fold.open:
        with fold:
            review(sitting)
