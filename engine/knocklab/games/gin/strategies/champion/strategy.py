"""The champion: it reads the opponent, and makes the move with the highest learned worth."""

from knocklab.games.gin.house_rules import USUAL_LIMIT
from knocklab.games.gin.rules import draw_action
from knocklab.games.gin.strategies.champion.beliefs import read_opponent
from knocklab.games.gin.strategies.champion.features import notice_hand, notice_table
from knocklab.games.gin.strategies.champion.network import (
    IF_DISCARD,
    IF_KNOCK,
    IF_STOCK,
    features_in,
    new_tables,
    think,
    trained,
)
from knocklab.games.rummy.actions import KNOCK
from knocklab.games.rummy.melds import (
    best_discards,
    deadwood,
    dearest,
    least_deadwood,
    loose_cards,
    outs,
    points,
)
from knocklab.games.rummy.stock import unseen_by
from knocklab.kit import Real, Record, Strategy, Switch, below, count, inline, kernel, lowest
from knocklab.model.parameters import Values

LEANINGS = (
    Real(
        name="boldness",
        only_knock=True,
        span="-10:10:2",
        default=0.0,
        low=-50,
        high=50,
        step=1,
        help="Points added to the worth of a knock. Above 0 it knocks sooner.",
    ),
    Real(
        name="greed",
        span="-5:5:1",
        default=0.0,
        low=-20,
        high=20,
        step=0.5,
        help="Points added to the worth of the pile. Above 0 it takes more cards.",
    ),
    Real(
        name="noise",
        label="Misjudges by",
        span="0:20:2",
        default=0.0,
        low=0,
        high=50,
        step=0.5,
        help="Misjudges each action by up to this many points, for a gentler opponent.",
    ),
    Switch(
        name="score",
        label="Plays for the score",
        cases={"on": "plays for the score", "off": "ignores the score"},
        default=True,
        help="Off: it plays every round as a game's first.",
    ),
    Switch(
        name="speculate",
        label="Takes cards on speculation",
        cases={"on": "speculating", "off": "not speculating"},
        default=True,
        help="Off: it takes a card from the pile only if that card lies in a meld.",
    ),
)

NEVER = -1e9  # the worth of a move that is not allowed
# A discard that costs more deadwood than this is not considered. Near gin a low card may go.
MOST_GIVEN_UP, MOST_GIVEN_UP_NEAR_GIN, FEW_LOOSE = 6, 11, 5
CHEAP = 4  # points
MOST_BONUS = 50  # that it met in training


@inline
def _slip(params: Record, stream: Record) -> float:
    return float(params.noise * below(stream, 1024) / 1024) if params.noise else 0.0


@inline
def _is_tempting(view: Record, params: Record) -> bool:
    """A dear card that neither melds nor brings a live out is not worth the time to weigh."""
    melding = outs(view.hand)
    hopeful = outs(view.hand | view.top) & ~melding & unseen_by(view)
    cheap = 0 < points(view.top) <= CHEAP
    return bool(melding & view.top or (params.speculate and (hopeful or cheap)))


@kernel
def look(view: Record, params: Record, tables: Record) -> None:
    """Once a decision, before anything is weighed."""
    learned = tables.learned
    read_opponent(view, learned.reader, tables.beliefs)
    notice_table(view, params, learned.win_chances, tables.beliefs, features_in(tables), tables.pad)


@kernel
def weigh(view: Record, hand: int, discard: int, output: int, tables: Record) -> float:
    notice_hand(view, hand ^ discard, discard, tables.beliefs, features_in(tables), tables.pad)
    think(tables)
    return float(tables.worths[output])


@kernel
def _best_discard(
    view: Record, hand: int, allowed: int, params: Record, stream: Record, tables: Record
) -> tuple[int, float]:
    """The action that seems best, a knock too, and the worth of the one that is."""
    least = least_deadwood(hand, allowed)
    near_gin = count(loose_cards(hand)) <= FEW_LOOSE
    bound = least + (MOST_GIVEN_UP_NEAR_GIN if near_gin else MOST_GIVEN_UP)
    action, felt, most = KNOCK, NEVER, NEVER
    if view.knocking and least <= view.limit:
        most = weigh(view, hand, dearest(best_discards(hand, allowed)), IF_KNOCK, tables)
        if least == 0:
            return KNOCK, most
        felt = most + params.boldness + _slip(params, stream)
    while allowed:
        card = allowed & -allowed
        allowed ^= card
        if deadwood(hand ^ card) <= bound:
            worth = weigh(view, hand, card, IF_DISCARD, tables)
            most, worth = max(most, worth), worth + _slip(params, stream)
            if worth > felt:
                action, felt = lowest(card), worth
    return action, most


@kernel
def decide(view: Record, params: Record, stream: Record, tables: Record) -> tuple[int, float]:
    """The action, and the worth of the position."""
    look(view, params, tables)
    if view.has_drawn:
        return _best_discard(view, view.hand, view.hand & ~view.barred, params, stream, tables)
    stock, pile = weigh(view, view.hand, 0, IF_STOCK, tables), NEVER
    if _is_tempting(view, params):
        found = features_in(tables)
        found.my_taken += 1
        pile = _best_discard(view, view.hand | view.top, view.hand, params, stream, tables)[1]
        found.my_taken -= 1
    takes = pile + params.greed + _slip(params, stream) > stock + _slip(params, stream)
    return draw_action(view, takes), max(stock, pile)


@kernel
def choose(view: Record, params: Record, stream: Record, tables: Record) -> int:
    return decide(view, params, stream, tables)[0]


def _untrained(rules: Values) -> tuple[str, ...]:
    most = {"limit": USUAL_LIMIT, "gin_bonus": MOST_BONUS, "undercut_bonus": MOST_BONUS}
    beyond = [name for name in most if int(str(rules[name])) > most[name]]
    return (*beyond, *["knocking"] * (not rules["knocking"]))


STRATEGY = Strategy(
    name="champion",
    summary="Reads the opponent's hand, counts its outs, and plays for the game.",
    version="1",
    parameters=LEANINGS,
    choose=choose,
    tables=lambda _: new_tables(trained()),
    untrained=_untrained,
)
