"""The facts of every rummy."""

from knocklab.games.rummy import melds
from knocklab.games.rummy.actions import DRAW_PILE, KNOCK
from knocklab.games.rummy.knock_chart import knock_chart
from knocklab.games.rummy.stock import unseen_by
from knocklab.kit import NOBODY, SUIT_BITS, Facts, Question, Record, count, inline
from knocklab.model.facts import COMPILED

QUESTIONS = (
    Question(
        "knock",
        "True knocks, where the rules allow it.",
        yes=KNOCK,
        starter="deadwood < 30 - 2 * own_turn",
        shown=("hand",),
        answers=("plays on", "knocks"),
        chart=knock_chart,
    ),
    Question(
        "draw",
        "True takes the pile's top card.",
        yes=DRAW_PILE,
        shown=("hand", "top"),
        answers=("leaves it", "takes it"),
    ),
    Question("discard", "Scores each card. The highest goes, and ties go by lot.", shown=("hand",)),
)
FACTS = Facts()


@inline
def _loose(view: Record) -> int:
    return melds.loose_cards(view.hand, view.high_aces)


@inline
def _held_by_others(view: Record) -> int:
    taken = 0
    for seat in range(view.players):
        taken |= view.taken[seat]
    return int(taken & ~view.hand)


@FACTS.add()
def deadwood(view: Record) -> int:
    """The points of your cards that lie in no set or run: what a knock would be made with."""
    return int(view.deadwood)


@FACTS.add()
def own_turn(view: Record) -> int:
    """Which of your own turns this is, from 1."""
    return int(view.own_turn)


@FACTS.add()
def table_turn(view: Record) -> int:
    """Which turn this is, counting everybody's, from 1."""
    return int(view.table_turn)


@FACTS.add()
def stock_left(view: Record) -> int:
    """The cards left in the stock."""
    return int(view.stock_left)


@FACTS.add()
def players(view: Record) -> int:
    """How many sit at the table."""
    return int(view.players)


@FACTS.add()
def opponent_takes(view: Record) -> int:
    """The cards that the other players took from the pile and still hold."""
    return count(_held_by_others(view))


@FACTS.add()
def my_takes(view: Record) -> int:
    """The cards that you took from the pile and still hold."""
    return count(view.taken[view.seat])


@FACTS.add()
def my_total(view: Record) -> int:
    """Your score in this game, before this round."""
    return int(view.totals[view.seat])


@FACTS.add()
def leading_total(view: Record) -> int:
    """The highest score at the table, which may be yours."""
    most = view.totals[0]
    for seat in range(view.players):
        most = max(most, view.totals[seat])
    return int(most)


@FACTS.add()
def knocked(view: Record) -> int:
    """1 if somebody has knocked, so that this is your last turn."""
    return int(view.knocker != NOBODY)


@FACTS.add()
def loose_cards(view: Record) -> int:
    """How many of your cards count as deadwood."""
    return count(_loose(view))


@FACTS.add()
def dearest_loose(view: Record) -> int:
    """The points of the dearest card that counts as deadwood, or 0."""
    return melds.points(melds.dearest(_loose(view)))


@FACTS.add()
def hand_outs(view: Record) -> int:
    """The cards, not in the pile, that would make a set or run with your loose cards."""
    return count(melds.outs(_loose(view), view.high_aces) & ~view.hand & ~view.pile)


@FACTS.add("knock", "draw")
def top_points(view: Record) -> int:
    """The points of the pile's top card, or 0 if there is none to take."""
    return melds.points(view.top)


@FACTS.add("knock", "draw")
def top_melds(view: Record) -> int:
    """1 if the pile's top card would lie in a set or run with your cards."""
    return int(melds.in_melds(view.hand | view.top, view.high_aces) & view.top != 0)


@FACTS.add("knock", "draw")
def top_pairs(view: Record) -> int:
    """1 if you hold the top card's rank, or a neighbour in its suit."""
    return int(melds.with_company(view.hand | view.top, view.high_aces) & view.top != 0)


@FACTS.add("knock", "draw")
def deadwood_with_top(view: Record) -> int:
    """Your deadwood with the pile's top card added, before any discard."""
    return melds.deadwood(view.hand | view.top, view.high_aces)


@FACTS.add(given=_loose)
def deadwood_after(view: Record, card: int, cards: int) -> int:
    """Your deadwood once this card is gone. Before the draw: once you have taken the pile's top
    card and discarded the best of your others."""
    if not view.has_drawn:
        hand = view.hand | view.top
        return melds.least_deadwood(hand, view.hand, view.high_aces) if view.top else deadwood(view)
    if card == KNOCK:
        return deadwood(view)
    if cards >> card & 1:
        return melds.points(cards ^ 1 << card)
    return melds.deadwood(view.hand ^ 1 << card, view.high_aces)


@FACTS.add("discard")
def points(view: Record, card: int) -> int:
    """The card's points: 1 for an ace, up to 10."""
    return melds.points(1 << card)


@FACTS.add("discard")
def rank(view: Record, card: int) -> int:
    """1 for an ace, up to 13 for a king."""
    return card % SUIT_BITS + 1


@FACTS.add("discard")
def suit(view: Record, card: int) -> int:
    """0 to 3: clubs, diamonds, hearts, spades."""
    return card // SUIT_BITS


@FACTS.add("discard")
def melded(view: Record, card: int) -> int:
    """1 if the card lies in some set or run."""
    return melds.in_melds(view.hand, view.high_aces) >> card & 1


@FACTS.add("discard", given=_loose)
def loose(view: Record, card: int, cards: int) -> int:
    """1 if the card counts as deadwood when your melds are laid at their best."""
    return cards >> card & 1


@FACTS.add("discard")
def paired(view: Record, card: int) -> int:
    """1 if you hold another of its rank, or a neighbour in its suit."""
    return melds.with_company(view.hand, view.high_aces) >> card & 1


@FACTS.add("discard", given=_loose)
def outs(view: Record, card: int, cards: int) -> int:
    """The cards, not in the pile, that would meld with your loose cards only while you keep it."""
    awaited = melds.outs(cards, view.high_aces) & ~view.hand & ~view.pile
    return count(awaited & ~melds.outs(cards & ~(1 << card), view.high_aces))


@FACTS.add("discard")
def feeds(view: Record, card: int) -> int:
    """1 if it has the rank of a card that another player took, or is its neighbour."""
    return melds.with_company(_held_by_others(view) | 1 << card, view.high_aces) >> card & 1


@FACTS.add()
def target(view: Record) -> int:
    """The house rule: the score that wins a game."""
    return int(view.target)


@FACTS.add(COMPILED)
def hand(view: Record) -> int:
    """Your cards, as bits."""
    return int(view.hand)


@FACTS.add(COMPILED)
def top(view: Record) -> int:
    """The pile's top card as bits, if it may be taken."""
    return int(view.top)


@FACTS.add(COMPILED)
def pile(view: Record) -> int:
    """The pile's cards, as bits."""
    return int(view.pile)


@FACTS.add(COMPILED)
def held(view: Record) -> int:
    """The cards that the others took and still hold, as bits."""
    return _held_by_others(view)


@FACTS.add(COMPILED)
def unseen(view: Record) -> int:
    """The cards that may be in the stock or hidden in a hand, as bits."""
    return unseen_by(view)
