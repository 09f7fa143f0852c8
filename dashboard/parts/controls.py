"""Widgets for a parameter, and for the game, its rules and the length of a run."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st

from dashboard.parts.text import plain
from dashboard.parts.visit import Visit, broken_link, go
from engine.games import GAMES, find_game
from engine.model.errors import InputError
from engine.model.experiment import Experiment
from engine.model.game import Game
from engine.model.limits import MAX_SEED
from engine.model.parameters import (
    Choice,
    Integer,
    Parameter,
    Real,
    Switch,
    Value,
    as_text,
    read_values,
    with_defaults,
)
from engine.model.request import DEFAULT_MARGIN, UNTIL_PATIENCE, Request
from engine.model.text import read_pairs

LONGEST_SLIDER = 1000  # steps
COUNTS = tuple(step * 10**power for power in range(1, 10) for step in (1, 3))

Held = TypeVar("Held")


def current_game(visit: Visit) -> Game:
    """The link's game, or the one last used on any page."""
    try:
        return find_game(visit.text("game") or st.session_state.get("game") or next(iter(GAMES)))
    except InputError as error:
        raise broken_link(error) from None


def pick_game(visit: Visit, game: Game) -> None:
    st.session_state["game"] = game.name
    if len(GAMES) > 1:
        names = list(GAMES)
        name = st.selectbox(
            "Game", names, names.index(game.name), lambda n: GAMES[n].title, visit.key("game")
        )
        if name != game.name:
            go(visit.place, game=name)


def choose(label: str, options: Iterable[Any], first: Any, key: str, **more: Any) -> Any:
    """A select box that starts at `first`."""
    listed = list(options)
    return st.selectbox(label, listed, listed.index(first), key=key, **more)


def toggle_between(label: str, options: dict[str, str], first: str, key: str, **more: Any) -> str:
    """A row of buttons, one of them on. `options` gives each value's label."""
    return str(
        st.segmented_control(
            label,
            list(options),
            default=first,
            required=True,
            format_func=options.__getitem__,
            key=key,
            **more,
        )
    )


def value_widget(parameter: Parameter, first: Value, key: str) -> Value:
    label = plain(parameter.name)
    common: dict[str, Any] = {"key": key, "help": plain(parameter.help) or None}
    given: object
    match parameter:
        case Integer(low=low, high=high, words=words) if words:
            given = st.select_slider(label, [*words, *range(low, high + 1)], first, **common)
        case Integer(low=low, high=high):
            widget = st.slider if high - low <= LONGEST_SLIDER else st.number_input
            given = widget(label, low, high, int(str(first)), **common)
        case Real(low=low, high=high, step=step):
            given = st.slider(label, float(low), float(high), float(str(first)), step, **common)
        case Switch():
            given = st.toggle(label, bool(first), **common)
        case Choice(options=options):
            given = choose(label, options, first, **common)
        case _:
            given = st.text_input(label, as_text(first), **common)
    return parameter.read(given)


def folded(label: str, first: Held, key: str, widgets: Callable[[Held], Held], **more: Any) -> Held:
    """Widgets that exist only while their fold is open: hidden ones would slow every redraw."""
    fold, held = st.expander(label, key=key, on_change="rerun", **more), f"{key}-held"
    if fold.open:
        with fold:
            st.session_state[held] = widgets(st.session_state.get(held, first))
    values: Held = st.session_state.get(held, first)
    return values


def pick_players(game: Game, first: int, key: str) -> int:
    if len(game.sides) == 1:
        return game.sides[0]
    return int(toggle_between("Players", {str(n): str(n) for n in game.sides}, str(first), key))


def pick_rules(game: Game, first: dict[str, Any], key: str) -> dict[str, Value]:
    values = with_defaults(game.rules, read_values(game.rules, first, "rule"))

    def widgets(held: dict[str, Value]) -> dict[str, Value]:
        return {r.name: value_widget(r, held[r.name], f"{key}-{r.name}") for r in game.rules}

    if game.rules:
        values = folded("House rules", values, key, widgets, expanded=bool(first))
    return {r.name: values[r.name] for r in game.rules if values[r.name] != r.default}


def pick_table(visit: Visit, game: Game) -> tuple[int, dict[str, Value]]:
    """The number of players and the house rules, for a page whose link is no experiment."""
    try:
        rules = read_values(game.rules, read_pairs(visit.query.get("rule", [])), "rule")
    except InputError as error:
        raise broken_link(error) from None
    players = int(visit.option("players", [str(count) for count in game.sides]))
    return pick_players(game, players, visit.key("players")), pick_rules(
        game, rules, visit.key("rules")
    )


def pick_count(label: str, first: int, key: str, most: int = 10**9) -> int:
    counts = sorted({first, *(count for count in COUNTS if count <= most)})
    return int(st.select_slider(label, counts, first, "{:,}".format, key))


def pick_seed(first: int, key: str) -> int:
    return st.number_input(
        "Seed", 0, MAX_SEED, first, key=key, help="Another seed gives other deals."
    )


def pick_length(game: Game, first: Request, key: str, *, goals: bool = True) -> dict[str, Any]:
    """The keys of a request that say how long to play, and on which deals."""
    modes = {"rounds": "A number of rounds"}
    if goals:
        modes |= {"precision": "Until ± x", "decided": "Until decided"}
        modes |= {"games": "A number of whole games"} if game.whole_game else {}
    was = "games" if first.games else "rounds"
    if first.until is not None:
        was = "decided" if first.until == "decided" else "precision"
    mode = choose("Play", modes, was, f"{key}-mode", format_func=modes.get) if goals else "rounds"

    keys: dict[str, Any] = dict.fromkeys(("rounds", "games", "until", "margin"))
    usual = game.showcase.rounds
    usual = {"rounds": usual, "games": max(usual // 10, 1)}.get(mode, usual * UNTIL_PATIENCE)
    count = (first.games or first.rounds or usual) if mode == was else usual
    points: dict[str, Any] = {"min_value": 1e-6, "step": 0.01, "format": "%g"}
    if mode == "precision":
        start = first.until if isinstance(first.until, float) else DEFAULT_MARGIN
        keys["until"] = st.number_input(f"± {game.unit}", value=start, key=f"{key}-±", **points)
    elif mode == "decided":
        keys["until"] = "decided"
        keys["margin"] = st.number_input(
            f"Equal within ± {game.unit}",
            value=first.margin or DEFAULT_MARGIN,
            key=f"{key}-margin",
            **points,
        )
    label = {"rounds": "Rounds a matchup", "games": "Games a matchup"}.get(mode, "Rounds at most")
    keys["games" if mode == "games" else "rounds"] = pick_count(label, count, f"{key}-{mode}")
    keys["seed"] = pick_seed(first.seed, f"{key}-seed")
    return keys


def pick_matchup(experiment: Experiment, first: int, key: str) -> int:
    names = [" v ".join(matchup.labels) for matchup in experiment.matchups]
    if len(names) == 1:
        return 0
    return int(choose("Matchup", range(len(names)), first, key, format_func=names.__getitem__))
