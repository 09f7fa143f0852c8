"""House rules, and the named strategies with their parameters."""

from engine.games.tricks import MAX_HAND
from engine.model.game import Strategy
from engine.model.parameters import Integer, Real, Switch

LOWEST_BID, BID_STEP, ALL_POINTS, GAME_BID = 50, 5, 100, 105

HOUSE_RULES = (
    Integer(
        name="target",
        default=500,
        low=200,
        high=1000,
        help="The score that wins a game. Defenders stop scoring 100 short of it.",
    ),
)

DARING = Integer(
    name="daring", default=0, low=-50, high=50, help="Points added to the most that it would bid."
)


def _weight(name: str, evidence: str, default: float = 1.0) -> Real:
    text = f"How far it trusts that {evidence}. 0 ignores it."
    return Real(name=name, default=default, low=0, high=4, step=0.25, help=text)


EVIDENCE = (
    Switch(name="voids", default=True, help="Rule out a suit that a player failed to follow."),
    _weight("low_play", "a player who plays low cannot win, and has nothing cheaper"),
    _weight("bid_strength", "a bid promises high cards, and a pass denies them", 0.5),
    _weight("trump_length", "the declarer names its longest and strongest suit"),
)
SEARCH = (
    _weight("auction_fit", "each hand, as a club player counts it, fits its calls and trump"),
    Integer(
        name="samples",
        default=40,
        low=1,
        high=1000,
        help="Worlds drawn for a card. A bid, which solves none, draws five times as many.",
    ),
    Integer(
        name="depth",
        default=5,
        low=0,
        high=MAX_HAND,
        help="The last tricks of a world that are solved exactly. Before them it is played by "
        "the rules strategy.",
    ),
)
PARAMETERS = (DARING, *SEARCH, *EVIDENCE)

RANDOM, HIGHEST, LOWEST, CLUB, ORACLE, CHAMPION = range(6)

STRATEGIES = (
    Strategy(name="random", summary="Any legal bid or card, uniformly.", code=RANDOM, version="1"),
    Strategy(
        name="highest", summary="Passes, and plays its highest card.", code=HIGHEST, version="1"
    ),
    Strategy(name="lowest", summary="Passes, and plays its lowest card.", code=LOWEST, version="1"),
    Strategy(
        name="rules",
        summary="A club player: counts its hand, draws trumps, cashes winners, feeds its partner.",
        code=CLUB,
        version="1",
        parameters=(DARING,),
    ),
    Strategy(
        name="oracle",
        summary="Sees all four hands, and solves the deal exactly.",
        code=ORACLE,
        version="1",
        oracle=True,
    ),
    Strategy(
        name="champion",
        summary="Plays out and solves worlds drawn from its beliefs, for the best chance to win.",
        code=CHAMPION,
        version="1",
        parameters=(*SEARCH, *EVIDENCE),
    ),
)
