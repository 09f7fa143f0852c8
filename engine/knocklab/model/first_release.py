"""The names that the first release knew. Never add to these lists.

Its ids spell out every rule and parameter. Any later one counts towards an id only where it is
not at its default, so adding one changes no id. Its results name no measures, and have these.
"""

from collections.abc import Iterable, Mapping

from knocklab.model.measures import COMMON, Measure
from knocklab.model.parameters import Parameter, Value

_PRESETS = ("conservative", "marathoner", "aggressive", "dynamic", "random")
_WEIGHTS = "men mills open_mills mobility"

# By game: its house rules, and each strategy's parameters.
RULES = {
    "ninecard": "hand_size upcard penalty target knocking",
    "dix": "target",
    "klaverjas": "variant trump",
    "morris": "flying repetition opening",
}
PARAMETERS = {
    "ninecard": {
        **dict.fromkeys(_PRESETS, "knock schedule clock draw discard until"),
        "champion": "boldness greed noise recall",
        "thumb": "knock schedule clock wariness",
    },
    "dix": {
        "rules": "daring",
        "champion": "auction_fit samples depth voids low_play bid_strength trump_length",
    },
    "klaverjas": {
        "signals": "bluff send read eavesdrop trust kripke prune",
        "oracle": "budget",
        "champion": "samples depth budget",
    },
    "morris": {
        "greedy": "close block",
        "minimax": f"depth {_WEIGHTS}",
        "champion": f"nodes tables {_WEIGHTS}",
    },
}
MEASURES = {
    "ninecard": "knocked failed_knock knock_turn no_knock turn_limit knock_spread deadwood_by_turn",
    "dix": "declared made contract contract_spread made_by_bid points_by_trick",
    "klaverjas": "nat pit roem points_by_trick",
    "morris": "wins draws losses won_by_blocking repeated turn_limit men_taken lead_by_turn",
}
COMMON_MEASURES = [measure.name for measure in COMMON[:8]]

# Over these bases, a strategy in plain Python that decides the knock played otherwise in the first
# two releases. Its version says so, and every other keeps its own.
MISLED_BASES = {"ninecard": "champion"}


def later_defaults(parameters: Iterable[Parameter], first: str) -> dict[str, Value] | None:
    """The defaults of those that `first` does not name."""
    later = (each for each in parameters if each.name not in first.split())
    return {each.name: each.default for each in later if each.default is not None} or None


def later_measures(game: str, measures: Mapping[str, Measure]) -> tuple[str, ...]:
    first = {*COMMON_MEASURES, *MEASURES.get(game, "").split()}
    return tuple(name for name in measures if name not in first)
