"""House rules, and the named strategies with their parameters."""

from engine.model.game import Strategy
from engine.model.parameters import Choice, Integer, Real, Switch

TRICKS = 8
MATCH_DEALS = 16
SEAT_NAMES = ("South", "West", "North", "East")

VARIANT = Choice(
    name="variant",
    default="rotterdam",
    options=("rotterdam", "amsterdam"),
    help="In Rotterdam a player who cannot follow must trump. In Amsterdam it need not trump "
    "its partner's trick, and under-trumps only with nothing else.",
)
TRUMP = Choice(
    name="trump",
    default="choose",
    options=("choose", "random"),
    help="The player who leads the first trick names trump, or it is drawn.",
)
HOUSE_RULES = (VARIANT, TRUMP)

KRIPKE = Choice(
    name="kripke",
    default="off",
    options=("off", "on", "solve"),
    help="List the worlds of the last three tricks. on: play a card that wins the trick in all "
    "of them. solve: solve each, and play the card that scores best.",
)
USUAL_PRUNE = 0.25
PRUNE = Real(
    name="prune",
    default=USUAL_PRUNE,
    low=0,
    high=1,
    help="The Kripke model drops a world that weighs less than this share of the heaviest.",
)
SIGNALLING = (
    Real(name="bluff", default=0.0, low=0, high=1, help="The chance that it signals falsely."),
    Switch(name="send", default=True, help="Signal with its discards."),
    Switch(name="read", default=True, help="Read its partner's signals."),
    Switch(name="eavesdrop", default=True, help="Read the opponents' signals."),
    Real(
        name="trust",
        default=1.0,
        low=0,
        high=1,
        help="The chance that it acts on what it has read from the opponents.",
    ),
    KRIPKE,
    PRUNE,
)
SEARCH = (
    Integer(
        name="samples", default=600, low=1, high=5000, help="The most worlds drawn for a move."
    ),
    Integer(
        name="depth",
        default=4,
        low=0,
        high=TRICKS,
        help="The last tricks of a world that are solved exactly. Before them it is played out.",
    ),
)
BUDGET = Integer(
    name="budget",
    default=1000,
    low=1,
    high=10_000,
    help="The most tricks that it searches for a move, in thousands.",
)
PARAMETERS = (*SIGNALLING, *SEARCH, BUDGET)

RANDOM, CLUB, SIGNALS, ORACLE, CHAMPION = range(5)

STRATEGIES = (
    Strategy(name="random", summary="Any trump or legal card.", code=RANDOM, version="1"),
    Strategy(
        name="rules",
        summary="A club player: draws trumps, cashes winners, feeds its partner, minds the roem.",
        code=CLUB,
        version="1",
    ),
    Strategy(
        name="signals",
        summary="De Keijser and Peterson's agent: a club player who signals, reads and bluffs.",
        code=SIGNALS,
        version="1",
        parameters=SIGNALLING,
    ),
    Strategy(
        name="oracle",
        summary="Sees all four hands, and solves the deal with roem, nat and pit.",
        code=ORACLE,
        version="1",
        parameters=(BUDGET,),
        oracle=True,
    ),
    Strategy(
        name="champion",
        summary="Plays out and solves worlds drawn from its beliefs, for the best score.",
        code=CHAMPION,
        version="1",
        parameters=(*SEARCH, BUDGET),
    ),
)
