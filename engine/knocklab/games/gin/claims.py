"""The folk wisdom of gin rummy. Each saying is followed by one player, and not by its twin."""

import math
from typing import Any

from knocklab.model.study import Claim, Figure, Study

QUICK_GAMES, CHAMPION_GAMES = 40_000, 3_000
AT_ONCE = "Always knock as soon as you can"
FOR_GIN = "Hold out for gin"
UPCARD = "Never take the upcard unless it melds"
HIGH_FIRST = "Throw high cards first"

# By key: the saying, where it is tried, the player who follows it, and the one who does not.
TRIALS = {
    "knock-at-once": (AT_ONCE, "A beginner, against one who waits", "simple", "simple:knock=0"),
    "knock-at-once-champion": (
        AT_ONCE,
        "The champion, against its own judgement",
        "simple[knock]@champion",
        "champion",
    ),
    "gin": (FOR_GIN, "A beginner, against one who knocks at once", "simple:knock=0", "simple"),
    "gin-thumb": (
        FOR_GIN,
        "The rule of thumb, against knocking in the first four turns",
        "thumb:early=0",
        "thumb",
    ),
    "gin-champion": (
        FOR_GIN,
        "The champion, against its own judgement",
        "simple[knock]:knock=0@champion",
        "champion",
    ),
    "upcard": (
        UPCARD,
        "The rule of thumb, against also taking a card that makes a live pair",
        "thumb",
        "thumb:speculate=on",
    ),
    "upcard-champion": (
        UPCARD,
        "The champion, against its own judgement",
        "champion:speculate=off",
        "champion",
    ),
    "high-cards": (
        HIGH_FIRST,
        "The rule of thumb, against keeping live pairs",
        "thumb:patience=0",
        "thumb",
    ),
    "high-cards-champion": (
        HIGH_FIRST,
        "The champion, against its own judgement",
        "simple[discard]@champion",
        "champion",
    ),
}


def _games_won(result: Any) -> Figure:
    return Figure.of(result.matchups.iloc[0], "game_win_rate").times(100)


STUDY = Study(
    credit="Sayings of the card table, which nobody published with figures. Each is played in "
    "whole games between two players who differ in nothing else. It holds if its follower wins.",
    runs={
        key: {
            "strategies": [follower, twin],
            "games": CHAMPION_GAMES if twin == "champion" else QUICK_GAMES,
        }
        for key, (_, _, follower, twin) in TRIALS.items()
    },
    claims=tuple(
        Claim(
            key=key,
            text=f"“{saying}.” {where}.",
            quantity="percent of the games that its follower wins",
            published=None,
            runs=(key,),
            ours=_games_won,
            between=(50, math.inf),
        )
        for key, (saying, where, _, _) in TRIALS.items()
    ),
)
