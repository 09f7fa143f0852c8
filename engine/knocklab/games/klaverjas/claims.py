"""What de Keijser and Peterson say of klaverjassen, and what they could only guess."""

import math
import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np

from knocklab.analysis.best import block_mean
from knocklab.games.klaverjas.house_rules import VARIANT
from knocklab.games.klaverjas.knowledge.kripke import Model
from knocklab.games.tricks import SEATS
from knocklab.model.study import Claim, Figure, Study, most

PUBLISHED = tomllib.loads((files("knocklab_data") / "studies/klaverjas.toml").read_text("utf-8"))
SHARES = "0:1:0.25"
ABOVE_ZERO = (0, math.inf)

Cell = tuple[float, float]  # x and y


def _runs(variant: str) -> dict[str, dict[str, Any]]:
    runs: dict[str, dict[str, Any]] = {
        "leads": {"strategies": ["signals:send=off", "rules"], "rounds": 100_000},
        "signalling": {
            "strategies": ["signals:eavesdrop=off", "signals:send=off"],
            "x": "send=on,off",
            "y": "eavesdrop=off,on",
            "rounds": 600_000,
        },
        "bluffing": {
            "strategies": ["signals"] * 2,
            "x": f"bluff={SHARES}",
            "y": f"trust={SHARES}",
            "rounds": 100_000,
        },
        "endgame": {"strategies": ["signals:kripke=on", "signals"], "rounds": 20_000},
        "solving": {"strategies": ["signals:kripke=solve", "signals"], "rounds": 2000},
    }
    rules = {"variant": variant, "trump": "random"}
    return {f"{name}-{variant}": keys | {"rules": rules} for name, keys in runs.items()}


def _first(result: Any) -> Figure:
    return Figure.of(result.matchups.iloc[0])


def _contrast(result: Any, plus: list[Cell], minus: list[Cell]) -> Figure:
    """Some cells of a sweep less others. All saw the same deals, so it is taken block by block."""
    cells = zip(result.matchups["x"], result.matchups["y"], strict=True)
    signs = np.array([(cell in plus) - (cell in minus) for cell in cells])
    value, _, _, high = block_mean(signs @ result.blocks)
    gain, half = float(signs @ result.matchups["mean"]), float(high - value)
    return Figure(gain, gain - half, gain + half)


def _taken_back(result: Any) -> Figure:
    """Eavesdroppers learn from a silent team's cards too, and that part is left out."""
    return _contrast(result, [(True, False), (False, True)], [(True, True), (False, False)])


def _best_bluff(result: Any) -> Figure:
    cells = zip(result.matchups["x"], result.matchups["y"], strict=True)
    return most(
        _contrast(result, [(bluff, trust)], [(0, trust)]) for bluff, trust in cells if bluff
    )


GUESSES: dict[str, tuple[str, str, str, Callable[[Any], Figure]]] = {
    "leads": (
        "it pays to believe what a lead suggests",
        "leads",
        "points a deal against the same club player without beliefs",
        _first,
    ),
    "signalling": (
        "signalling pays",
        "signalling",
        "points a deal for signallers, against silent players who do not listen in",
        _first,
    ),
    "eavesdropping": (
        "opponents who read the signals take some of that back",
        "signalling",
        "points a deal by which signalling is worth less when the others listen in",
        _taken_back,
    ),
    "bluffing": (
        "false signals can pay",
        "bluffing",
        "points a deal over honest signals, at the best bluff rate and trust",
        _best_bluff,
    ),
    "endgame": (
        "it pays to play a card that wins in every world of the last three tricks",
        "endgame",
        "points a deal against the same agent without the Kripke model",
        _first,
    ),
    "solving": (
        "the same worlds pay if each is solved",
        "solving",
        "points a deal against the same agent without the Kripke model",
        _first,
    ),
}


def _guess(key: str, variant: str) -> Claim:
    text, run, quantity, ours = GUESSES[key]
    return Claim(
        key=f"{key}-{variant}",
        text=f"Under {variant.capitalize()} rules, {text}.",
        quantity=quantity,
        published=None,
        runs=(f"{run}-{variant}",),
        ours=ours,
        between=ABOVE_ZERO,
    )


def _worlds(size: int) -> Figure:
    """Of a player, when all hold so many cards and no play has proved anything."""
    hand, unplayed = (1 << size) - 1, (1 << SEATS * size) - 1
    return Figure.exact(Model((hand, *[unplayed ^ hand] * 3), (size,) * SEATS).count())


def _count(key: str, when: str) -> Claim:
    printed = PUBLISHED[key]
    return Claim(
        key=f"worlds-{key}",
        text=f"A player has {printed['worlds']:,} worlds {when}.",
        quantity="the deals of the cards that it cannot see",
        published=Figure.exact(printed["worlds"]),
        ours=lambda: _worlds(printed["cards"]),
    )


STUDY = Study(
    credit="From de Keijser and Peterson, “A Multi-Agent Approach to klaverjassen” (Groningen, "
    "2012). They compared no agents, so only the world counts have a published figure. Ours are "
    "for the signals strategy with a drawn trump: another way to signal may be worth more.",
    runs={name: keys for variant in VARIANT.options for name, keys in _runs(variant).items()},
    claims=(
        *(_guess(key, variant) for key in GUESSES for variant in VARIANT.options),
        _count("start", "at the start"),
        _count("ending", "for the last three tricks"),
    ),
)
