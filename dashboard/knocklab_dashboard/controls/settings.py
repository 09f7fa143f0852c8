"""Controls for what many pages set: the game, its players and rules, and the length of a run."""

from collections.abc import Callable

import streamlit as st

from knocklab.games import GAMES, find_game, usual_game
from knocklab.lab.house_rules import changed_rules
from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.parameters import Parameter, Value, as_text
from knocklab.model.request import DEFAULT_MARGIN, DEFAULT_SEED, UNTIL_PATIENCE
from knocklab.model.text import read_pairs, typed_pairs
from knocklab.verdicts.matches import pairings
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import house_rules, widgets
from knocklab_dashboard.display.terms import speak_of
from knocklab_dashboard.navigation.visit import Field, Visit, broken_link

LEAST_MARGIN, MOST_MARGIN = 1e-6, 1e6


def current_game(visit: Visit) -> Game:
    """The link's game, or the one last used on any page."""
    if not visit.query:
        visit.memory["blank"] = True  # so it opens with the house rules last chosen
    try:
        game = find_game(visit.text("game") or st.session_state.get("game") or usual_game())
    except InputError as error:
        raise broken_link(error) from None
    visit.amend(game=game.name)
    return game


def pick_game(visit: Visit, game: Game, among: Callable[[Game], object] = bool) -> None:
    """Each game has a query of its own, which waits while another is shown."""
    speak_of(game)
    if game.name not in GAMES:  # of a stored result
        return
    st.session_state["game"] = game.name
    parked = st.session_state.setdefault(f"parked-{visit.place}", {})

    def put(name: str) -> None:
        parked[game.name] = visit.query, visit.from_outside
        visit.query, visit.from_outside = parked.get(name, ({"game": [name]}, False))
        visit.memory.clear()
        visit.memory["blank"] = name not in parked

    if len(GAMES) > 1:
        field = Field(visit, "game", lambda: game.name, put, game.name)
        widgets.choose(
            "Game",
            field,
            {name: it.title for name, it in GAMES.items() if among(it) or name == game.name},
        )


def pick_players(game: Game, field: Field[str]) -> int:
    if len(game.sides) == 1:
        return game.sides[0]
    return int(widgets.toggle_between("Players", field, map(str, game.sides)))


def rule_field(rules: Field[list[str]], rule: Parameter) -> Field[str]:
    usual = "" if rule.default is None else as_text(rule.default)

    def put(texts: list[str], text: str) -> list[str]:
        pairs = typed_pairs(",".join(texts)) | {rule.name: text}
        return [
            f"{key}={value}" for key, value in pairs.items() if (key, value) != (rule.name, usual)
        ]

    return rules.part(
        rule.name, lambda texts: typed_pairs(",".join(texts)).get(rule.name, usual), put, usual
    )


def pick_rules(visit: Visit, game: Game, apart: Parameter | None = None) -> None:
    """`apart`: a rule whose control the page has put elsewhere."""
    rules = visit.fields("rule")
    if game.house_rules:
        house_rules.pick_named(game, rules)
        others = typed_pairs(",".join(rules.get())).keys() - {apart and apart.name}
        drawer = widgets.drawer("House rules", rules, in_use=bool(others))
        if drawer.open:
            with drawer:
                for rule in game.house_rules:
                    if rule is not apart:
                        widgets.parameter(rule, rule_field(rules, rule))
                house_rules.name_rules(game, rules)


def rules_in(visit: Visit, game: Game) -> dict[str, Value]:
    """Those that are not at their defaults."""
    with visit.blaming():
        return changed_rules(game, read_pairs(visit.fields("rule").get()))


def pick_table(visit: Visit, game: Game) -> tuple[int, dict[str, Value]]:
    """The number of players and the house rules, for a page whose link is no experiment."""
    players = pick_players(game, visit.field("players", game.sides[0]))
    pick_rules(visit, game)
    return players, rules_in(visit, game)


def pick_seed(visit: Visit) -> int:
    field = visit.field("seed", DEFAULT_SEED)
    return widgets.number("Seed", field, 0, limits.MAX_SEED, help="Another seed gives other deals.")


def _usual_count(game: Game, mode: str) -> int:
    usual = game.showcase.rounds
    return {"rounds": usual, "games": max(usual // 10, 1)}.get(mode, usual * UNTIL_PATIENCE)


def mode_field(visit: Visit, game: Game) -> Field[str]:
    def get() -> str:
        if until := visit.text("until"):
            return "decided" if until == "decided" else "precision"
        return "games" if visit.text("games") else "rounds"

    def put(mode: str) -> None:
        visit.amend(
            rounds=None,
            margin=None,
            games=_usual_count(game, mode) if mode == "games" else None,
            until={"precision": DEFAULT_MARGIN, "decided": "decided"}.get(mode),
        )

    return Field(visit, "play", get, put, "rounds")


def _always_linked(visit: Visit, name: str, default: object) -> Field[str]:
    """For a key whose absence would mean another way to play."""
    field = visit.field(name, default)
    return Field(visit, name, field.get, lambda text: visit.amend(**{name: text}), field.default)


def pick_length(visit: Visit, game: Game, *, goals: bool = True) -> None:
    """The keys of a request that say how long to play, and on which deals."""
    modes = {
        "rounds": "A number of rounds",
        "precision": "Until it is this sharp",
        "decided": "Until decided",
    }
    modes |= {"games": "A number of whole games"} if game.whole_game else {}
    mode = widgets.choose("Play", mode_field(visit, game), modes) if goals else "rounds"
    with st.container():  # what follows keeps its place, and so its cursor
        if mode in ("precision", "decided"):
            name, label = ("until", "±") if mode == "precision" else ("margin", "Equal within ±")
            field = _always_linked(visit, name, DEFAULT_MARGIN)
            widgets.number(
                f"{label} {game.unit}", field, LEAST_MARGIN, MOST_MARGIN, step=0.01, format="%g"
            )
        labels = {"rounds": "Rounds a matchup", "games": "Games a matchup"}
        name = "games" if mode == "games" else "rounds"
        field = _always_linked(visit, name, _usual_count(game, mode))
        widgets.count(labels.get(mode, "Rounds at most"), field)
    pick_seed(visit)


def pick_matchup(visit: Visit, experiment: Experiment) -> int:
    names = {str(n): it for n, it in enumerate(pairings(experiment, lab().names(experiment.game)))}
    return (
        int(widgets.choose("Matchup", visit.field("matchup", 0), names))
        if names.keys() - {"0"}
        else 0
    )
