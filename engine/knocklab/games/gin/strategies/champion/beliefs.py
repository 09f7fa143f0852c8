"""What the opponent holds and wants, card by card, from what they took, passed and discarded.

The clues are counted exactly. A small network weighs them into chances.
"""

import numpy as np

from knocklab.games.gin.strategies.champion.layers import hidden_layer, last_layer
from knocklab.games.rummy.melds import ALL_CARDS, outs, points
from knocklab.games.rummy.stock import unseen_by
from knocklab.kit import SUIT_BITS, Record, count, inline, kernel, lowest, record
from knocklab.kit.cards import EVERY_SUIT

_OF_THE_ROUND = (
    *("turns", "first_turns", "hidden_share", "taken", "last", "second_last", "cheapest"),
    *("waits", "knocks"),
)
_OF_A_CARD = (
    *("mine", "points", "edge", "cheaper_discards", "above_last", "above_cheapest"),
    # Refused cards were passed or discarded. Lately is in the opponent's last two turns.
    *("discarded_rank", "discarded_next", "discarded_gap", "passed_rank", "passed_next"),
    *("passed_gap", "lately_rank", "lately_next", "lately_gap", "refused"),
    *("taken_rank", "taken_next", "taken_gap", "melds_taken", "partner", "extender"),
    *("live_mates", "set_pairs", "run_pairs", "open_set_pairs", "open_run_pairs"),
)
CLUE_NAMES = (*_OF_THE_ROUND, *_OF_A_CARD)
CLUES = np.dtype([(name, np.float32) for name in CLUE_NAMES])

# The opponent holds the card in a meld, holds it loose, or could meld it.
MELDED, LOOSE, WANTED = range(3)
READER_SIZES = (len(CLUE_NAMES), 32, 4)  # the last output only pads the vector
READER = record(
    first=(np.float32, (READER_SIZES[0] + 1, READER_SIZES[1])),
    last=(np.float32, (READER_SIZES[1] + 1, READER_SIZES[2])),
)
# All by card.
BELIEFS = record(
    clues=(np.float32, (64, len(CLUE_NAMES))),
    chances=(np.float32, (64, READER_SIZES[2])),
    in_stock=(np.float32, 64),  # the chance that it is the next card drawn
    partner=(np.float32, 64),  # that it made a meld of a card that the opponent took
    extender=(np.float32, 64),  # that it would lengthen such a meld
    inputs=(np.float32, len(CLUE_NAMES)),
    hidden=(np.float32, READER_SIZES[1]),
    outputs=(np.float32, READER_SIZES[2]),
)
UNSEEN_HELD = 0.3  # about the chance that the opponent holds a card of which nothing is known


@inline
def of_rank(card: int) -> int:
    return EVERY_SUIT << lowest(card) % SUIT_BITS


@inline
def _run_pairs(card: int, cards: int, refused: int) -> int:
    """Runs of three with this card. Whoever held a pair would not have refused its other end."""
    cards |= card
    starts = cards & cards >> 1 & cards >> 2 & (card | card >> 1 | card >> 2)
    return count(starts & ~(card >> 2 & refused << 1) & ~(card & refused >> 3))


@inline
def _add(chances: Record, cards: int, weight: float) -> None:
    while cards:
        chances[lowest(cards)] += weight
        cards &= cards - 1


@inline
def _possible_meld(card: int, way: int) -> int:
    """The three runs and the three sets of three in which a card may lie, or none."""
    if way < 3:
        meld = (card | card << 1 | card << 2) >> way
        return meld if count(meld & ALL_CARDS) == 3 else 0
    mates = of_rank(card) ^ card
    for _ in range(way - 3):
        mates &= mates - 1
    return of_rank(card) ^ mates & -mates


@kernel
def _explain_takes(taken: int, unseen: int, refused: int, beliefs: Record) -> None:
    """A card is taken to make a meld. Each meld that is still possible gets its share."""
    beliefs.partner[:] = beliefs.extender[:] = 0
    rest = taken
    while rest:
        card = rest & -rest
        rest ^= card
        total = 0.01
        for sharing in range(2):
            for way in range(6):
                meld = _possible_meld(card, way)
                if not meld or meld & ~(unseen | taken):
                    continue
                weight = UNSEEN_HELD ** count(meld & unseen) / (1 + 3 * (outs(meld) & refused != 0))
                if sharing:
                    _add(beliefs.partner, meld & unseen, weight / total)
                    _add(beliefs.extender, outs(meld), weight / total)
                else:
                    total += weight


@kernel
def _last_turns(view: Record) -> tuple[int, int, int]:
    """The opponent's last two discards, and the cards that they refused in those turns."""
    last = second = lately = 0
    for index in range(max(view.table_turn - 5, 0), view.table_turn - 1):
        turn = view.turns[index]
        lately |= 1 << int(turn.discard)
        if turn.seat != view.seat:
            last, second = 1 << int(turn.discard), last
    return last, second, lately & ~view.taken[1 - view.seat]


@inline
def squashed(value: float) -> float:
    """Into a chance. Unlike an exponential, a square root is the same on every machine."""
    return float(0.5 + 0.5 * value / np.sqrt(4 + value * value))


@kernel
def read_opponent(view: Record, reader: Record, beliefs: Record) -> None:
    """Fills in the chances of the unseen cards and of those that the player holds or may take."""
    other, unseen = 1 - view.seat, unseen_by(view)
    taken, discarded, passed = view.taken[other], view.discarded[other], view.passed[other]
    refused, possible = discarded | passed, unseen | taken
    last, second, lately = _last_turns(view)
    _explain_takes(taken, unseen, refused, beliefs)
    clues = np.frombuffer(beliefs.inputs, CLUES)[0]
    turns = view.table_turn - view.own_turn
    clues.turns, clues.first_turns = min(turns, 16), min(turns, 3)
    clues.hidden_share = 10 * (count(unseen) - view.stock_left) / count(unseen)
    clues.taken = count(taken)
    clues.last, clues.second_last = points(last) or 11, points(second) or 11
    cheapest = 1
    while cheapest < 10 and not discarded & EVERY_SUIT << cheapest - 1:
        cheapest += 1
    clues.cheapest = cheapest
    clues.waits, clues.knocks = min(view.habits[other].waits, 1), min(view.habits[other].knocks, 2)

    rest, in_stock = unseen | view.hand | view.top, 0.0
    while rest:
        card, index = rest & -rest, lowest(rest)
        rest ^= card
        rank, value = index % SUIT_BITS, min(index % SUIT_BITS + 1, 10)
        same, near, gap = of_rank(card) ^ card, card << 1 | card >> 1, card << 2 | card >> 2
        clues.mine, clues.points = card & unseen == 0, value
        clues.edge = min(rank, 12 - rank, 2)
        clues.cheaper_discards = count(discarded & ((1 << value - 1) - 1) * EVERY_SUIT)
        clues.above_last = max(value - clues.last, 0)
        clues.above_cheapest = min(max(value - cheapest, 0), 3)
        clues.discarded_rank, clues.passed_rank = count(discarded & same), count(passed & same)
        clues.discarded_next, clues.passed_next = count(discarded & near), count(passed & near)
        clues.discarded_gap, clues.passed_gap = count(discarded & gap), count(passed & gap)
        clues.lately_rank, clues.taken_rank = count(lately & same), count(taken & same)
        clues.lately_next, clues.taken_next = count(lately & near), count(taken & near)
        clues.lately_gap, clues.taken_gap = count(lately & gap), count(taken & gap)
        clues.refused, clues.melds_taken = card & refused != 0, card & outs(taken) != 0
        clues.partner = 4 * min(beliefs.partner[index], 1)
        clues.extender = 4 * min(beliefs.extender[index], 1)
        mates = count(possible & same)
        clues.live_mates, clues.set_pairs = mates, mates * (mates - 1) // 2
        clues.open_set_pairs = clues.set_pairs * (refused & same == 0)
        clues.run_pairs = _run_pairs(card, possible, 0)
        clues.open_run_pairs = _run_pairs(card, possible, refused)

        hidden_layer(beliefs.inputs, reader.first, beliefs.hidden)
        last_layer(beliefs.hidden, reader.last, beliefs.outputs)
        for clue in range(READER_SIZES[0]):
            beliefs.clues[index, clue] = beliefs.inputs[clue]
        for output in range(READER_SIZES[2]):
            beliefs.chances[index, output] = squashed(beliefs.outputs[output])
        if card & unseen:
            held = beliefs.chances[index, MELDED] + beliefs.chances[index, LOOSE]
            beliefs.in_stock[index] = max(1 - held, 0.02)
            in_stock += beliefs.in_stock[index]
    while unseen:
        beliefs.in_stock[lowest(unseen)] /= in_stock
        unseen &= unseen - 1
