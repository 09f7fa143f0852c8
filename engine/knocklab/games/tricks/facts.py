"""The facts of every trick game."""

from collections.abc import Callable

from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import beating, from_up, seat_after, suit_of
from knocklab.kit import SUIT_BITS, Facts, Record, count

FACTS = Facts()


@FACTS.add(stored_as="trick")
def trick_number(view: Record) -> int:
    """Which trick this is, from 1."""
    return int(view.played // SEATS + 1)


@FACTS.add()
def place(view: Record) -> int:
    """1 if you lead, up to 4 if you play last to this trick."""
    return int(view.played % SEATS + 1)


@FACTS.add()
def leading(view: Record) -> int:
    """1 if you play first to this trick."""
    return int(view.played % SEATS == 0)


@FACTS.add()
def partner_winning(view: Record) -> int:
    """1 if your partner holds the trick so far."""
    return int(view.played % SEATS != 0 and view.winner == seat_after(view.seat, 2))


@FACTS.add()
def my_trumps(view: Record) -> int:
    """The trumps in your hand."""
    return count(view.hand & view.trump)


@FACTS.add()
def our_points(view: Record) -> int:
    """The card points that your team has taken in this deal."""
    return int(view.points[view.seat & 1])


@FACTS.add()
def their_points(view: Record) -> int:
    """The card points that the other team has taken in this deal."""
    return int(view.points[1 - (view.seat & 1)])


@FACTS.add()
def my_total(view: Record) -> int:
    """Your team's score in this game, before this deal."""
    return int(view.totals[view.seat & 1])


@FACTS.add()
def leading_total(view: Record) -> int:
    """The higher of the two teams' scores, which may be yours."""
    return int(max(view.totals[0], view.totals[1]))


@FACTS.add()
def suit(view: Record, card: int) -> int:
    """0 to 3: clubs, diamonds, hearts, spades."""
    return card // SUIT_BITS


@FACTS.add()
def is_trump(view: Record, card: int) -> int:
    """1 if the card is a trump."""
    return int(view.trump >> card & 1)


@FACTS.add()
def follows(view: Record, card: int) -> int:
    """1 if the card is of the suit that was led."""
    return int(view.played % SEATS != 0 and view.led >> card & 1)


@FACTS.add()
def suit_length(view: Record, card: int) -> int:
    """How many cards of its suit you hold."""
    return count(view.hand & suit_of(card))


def add_ranking_facts(
    facts: Facts, ranked: Callable[[Record, int], int], unseen: Callable[[Record], int]
) -> None:
    """`ranked` gives an action's card as the game ranks it, and `unseen` the others' cards."""

    @facts.add()
    def trumps_out(view: Record) -> int:
        """The trumps that the other three hold."""
        return count(unseen(view) & view.trump)

    @facts.add()
    def rank(view: Record, card: int) -> int:
        """From 1, in the order in which the cards of its suit win tricks."""
        return ranked(view, card) % SUIT_BITS + 1

    @facts.add()
    def takes(view: Record, card: int) -> int:
        """1 if the card would hold the trick so far, as every lead does."""
        return int(
            view.played % SEATS == 0 or beating(view.best, view.trump) >> ranked(view, card) & 1
        )

    @facts.add()
    def higher_out(view: Record, card: int) -> int:
        """The higher cards of its suit that the other three hold. 0 makes it a master."""
        return count(unseen(view) & from_up(ranked(view, card)))

    @facts.add()
    def suit_out(view: Record, card: int) -> int:
        """The cards of its suit that the other three hold."""
        return count(unseen(view) & suit_of(card))

    @facts.add()
    def may_be_ruffed(view: Record, card: int) -> int:
        """1 if an opponent is known to lack its suit, and may hold a trump."""
        ruffs = False
        for steps in (1, 3):
            cards = unseen(view) & ~view.lacks[seat_after(view.seat, steps)]
            ruffs |= cards & view.trump != 0 and cards & suit_of(card) == 0
        return int(ruffs)
