"""What de Keijser and Peterson say of klaverjassen, and what they could only guess."""

import math
import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from engine.analysis.best import block_mean
from engine.games.klaverjas.kripke import Model
from engine.games.klaverjas.options import VARIANT
from engine.games.tricks import SEATS
from engine.model.study import Claim, Figure, Study, most

PUBLISHED = tomllib.loads((files("knocklab_data") / "studies/klaverjas.toml").read_text("utf-8"))
SHARES = "0:1:0.25"
ABOVE_ZERO = (0, math.inf)


def _runs(variant: str) -> dict[str, dict[str, Any]]:
    runs: dict[str, dict[str, Any]] = {
        "leads": {"strategies": ["signals:send=off", "rules"], "rounds": 100_000},
        "signalling": {
            "strategies": ["signals:eavesdrop=off", "signals:send=off"],
            "x": "send=on",
            "y": "eavesdrop=off,on",
            "rounds": 1_000_000,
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


def _gain(result: Any, matchup: int, over: int) -> Figure:
    """Both played the same deals, so the difference is taken block by block."""
    means = result.matchups["mean"]
    value, _, _, high = block_mean(result.blocks[matchup] - result.blocks[over])
    gain, half = float(means[matchup] - means[over]), float(high - value)
    return Figure(gain, gain - half, gain + half)


def _best_bluff(result: Any) -> Figure:
    cells = result.matchups
    honest = cells[cells["x"] == 0].set_index("y")["matchup"]
    bluffs = cells[cells["x"] > 0]
    return most(
        _gain(result, m, honest[y]) for m, y in zip(bluffs["matchup"], bluffs["y"], strict=True)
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
        "points a deal that the signallers lose when the others listen in",
        lambda result: _gain(result, 0, 1),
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
