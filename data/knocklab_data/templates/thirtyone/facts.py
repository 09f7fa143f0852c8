"""What a formula answers, and what it can name."""

from knocklab.kit import NOBODY, SUIT_BITS, Facts, Question, Record, count, lowest

from .rules import KNOCK, PILE, POINTS, is_triple, value, value_with

QUESTIONS = [
    Question(
        "knock",
        "True knocks, if nobody has.",
        yes=KNOCK,
        starter="hand_value >= min(17 + 2 * own_turn, 28)",
        shown=("hand",),
        answers=("plays on", "knocks"),
    ),
    Question(
        "draw",
        "True takes the pile's top card.",
        yes=PILE,
        starter="value_with_top > hand_value + 2",
        shown=("hand", "top"),
        answers=("leaves it", "takes it"),
    ),
    Question(
        "discard",
        "Scores each card. The highest goes, and ties go by lot.",
        starter="100 * value_after - points",
        shown=("hand",),
    ),
]
FACTS = Facts()


@FACTS.add()
def hand_value(view: Record) -> int:
    """What your hand is worth, after your best discard if one is due. 30½ is rounded down."""
    return int(view.hand_value)


@FACTS.add("knock", "draw")
def has_triple(view: Record) -> int:
    """1 if you hold three of a kind and that is worth 30½."""
    return int(is_triple(view, view.hand))


@FACTS.add()
def turn(view: Record) -> int:
    """Everybody's turns, counted from 1."""
    return int(view.turn)


@FACTS.add()
def own_turn(view: Record) -> int:
    """Your own turns, counted from 1."""
    return int((view.turn - 1) // view.players + 1)


@FACTS.add()
def players(view: Record) -> int:
    """How many sit at the table."""
    return int(view.players)


@FACTS.add()
def opponent_takes(view: Record) -> int:
    """How many cards your opponents took from the pile and still hold."""
    return int(view.opponent_takes)


@FACTS.add("draw", "discard")
def knocked(view: Record) -> int:
    """1 if somebody has knocked, so that this is your last turn."""
    return int(view.knocker != NOBODY)


@FACTS.add("knock", "draw")
def top_points(view: Record) -> int:
    """The points of the pile's top card."""
    return int(POINTS[lowest(view.top) % SUIT_BITS]) if view.top else 0


@FACTS.add("knock", "draw")
def value_with_top(view: Record) -> int:
    """What your hand would be worth if you took the pile's top card."""
    return value_with(view, view.hand, view.top) if count(view.hand) == 3 else 0


@FACTS.add("discard")
def points(view: Record, card: int) -> int:
    """This card's points."""
    return int(POINTS[card % SUIT_BITS])


@FACTS.add("discard")
def value_after(view: Record, card: int) -> int:
    """What your hand is worth without this card. 30½ is rounded down."""
    return value(view, view.hand & ~(1 << card))
