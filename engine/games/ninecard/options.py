"""House rules, decisions, and the named strategies that preset them."""

from dataclasses import replace

from engine.model.game import Strategy
from engine.model.parameters import Choice, Integer, IntegerList, Parameter, Real, Switch, Value

MAX_TURNS = 200

HOUSE_RULES = (
    Integer(name="hand_size", default=9, low=7, high=10, help="Cards dealt to each player."),
    Switch(name="upcard", default=False, help="The deal turns a first card face up."),
    Integer(
        name="penalty",
        default=0,
        low=0,
        high=100,
        help="Extra points that the knocker pays each opponent who ends with less deadwood.",
    ),
    Integer(name="target", default=100, low=1, high=1000, help="The score that wins a game."),
    Switch(name="knocking", default=True, help="Off: nobody may knock, so the stock runs out."),
)

KNOCK = Integer(
    name="knock",
    default=25,
    low=0,
    high=100,
    rival="schedule",
    help="Knock when deadwood is strictly below this, or is 0.",
)
KNOCK_OR_RANDOM = replace(KNOCK, words=("random",), default="random")
SCHEDULE = IntegerList(
    name="schedule",
    default=None,
    low=0,
    high=100,
    rival="knock",
    help="A knock value for each turn, in place of knock. The last repeats.",
)
CLOCK = Choice(
    name="clock",
    default="table",
    options=("table", "own"),
    help="What indexes the schedule: everybody's turns, or the player's own.",
)
DRAW = Choice(
    name="draw",
    default="melds",
    options=("stock", "pile", "melds", "near", "random"),
    help="When to take the pile. melds: if its card would lie in a set or run. "
    "near: early on, if the hand has its rank or a neighbour in its suit.",
)
DISCARD = Choice(
    name="discard",
    default="loose",
    options=("loose", "near", "best", "random"),
    help="loose: the dearest card in no set or run. near: early on, the highest card with no "
    "rank mate or suit neighbour. best: the card that leaves the least deadwood.",
)
UNTIL = Integer(
    name="until",
    default="half",
    low=1,
    high=MAX_TURNS,
    words=("half",),
    help="How long near counts as early: while over half of the stock remains, "
    "or before this table turn while nobody has knocked.",
)
DECISIONS = (KNOCK, SCHEDULE, CLOCK, DRAW, DISCARD, UNTIL)

LEANINGS = (
    Real(
        name="boldness",
        default=0.0,
        low=-20,
        high=20,
        step=0.5,
        help="Points an opponent added to the worth of a knock. Above 0 it knocks sooner.",
    ),
    Real(
        name="greed",
        default=0.0,
        low=-20,
        high=20,
        step=0.5,
        help="Points an opponent added to the worth of the pile. Above 0 it takes more cards.",
    ),
    Real(
        name="noise",
        default=0.0,
        low=0,
        high=50,
        step=0.5,
        help="Misjudges each action by up to this many points, for a gentler opponent.",
    ),
    Switch(
        name="recall", default=True, help="Off: it waits for cards that lie buried in the pile."
    ),
)

WARINESS = Integer(
    name="wariness",
    default=12,
    low=0,
    high=100,
    help="Lowers the knock value by this for each pile card that the average opponent holds.",
)

# Strategy codes. Every preset has the first.
BY_DECISIONS, CHAMPION, THUMB = range(3)


def _preset(name: str, summary: str, knock: Parameter = KNOCK, **defaults: Value) -> Strategy:
    parameters = tuple(
        each.preset(defaults.get(each.name, each.default)) for each in (knock, *DECISIONS[1:])
    )
    return Strategy(
        name=name, summary=summary, code=BY_DECISIONS, version="1", parameters=parameters
    )


STRATEGIES = (
    _preset("conservative", "Takes the pile only to meld, and knocks below 25."),
    _preset("marathoner", "Knocks only with no deadwood at all.", KNOCK.preset(0)),
    _preset(
        "aggressive",
        "Collects pairs and neighbours until half of the stock is gone.",
        draw="near",
        discard="near",
    ),
    _preset(
        "dynamic",
        "The study's learned knock: the threshold falls as the turns pass.",
        KNOCK.preset(None),
        schedule=(45, 40, 36, 32, 30, 28, 26, 26, 25),
    ),
    _preset(
        "random", "Any legal action, uniformly.", KNOCK_OR_RANDOM, draw="random", discard="random"
    ),
    Strategy(
        name="champion",
        summary="Counts the cards, reads its opponents, and weighs each move by a learned value.",
        code=CHAMPION,
        version="1",
        parameters=LEANINGS,
    ),
    Strategy(
        name="thumb",
        summary="A rule of thumb for people: take low cards, keep live pairs, knock early.",
        code=THUMB,
        version="1",
        parameters=(
            KNOCK.preset(None),
            SCHEDULE.preset((35, 30, 28, 26, 24, 22, 20, 18)),
            CLOCK.preset("own"),
            WARINESS,
        ),
    ),
)
