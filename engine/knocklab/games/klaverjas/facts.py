"""What a formula for klaverjassen answers, and what it can name."""

from knocklab.games.klaverjas import deck
from knocklab.games.tricks import SEATS, facts
from knocklab.kit import Facts, Question, Record, inline, lowest
from knocklab.model.facts import COMPILED

QUESTIONS = (
    Question("play", "Scores each legal card. The highest is played, and ties go by lot."),
)
FACTS = Facts(facts.FACTS)


@inline
def _ranked(view: Record, card: int) -> int:
    return lowest(deck.promoted(1 << card, view.trump))


@inline
def _on_the_table(view: Record) -> int:
    return int(view.trick) if view.played % SEATS else 0


facts.add_ranking_facts(FACTS, _ranked, deck.unseen)


@FACTS.add()
def points(view: Record, card: int) -> int:
    """The card's points, up to 20 for the jack of trumps."""
    return deck.points_of(_ranked(view, card))


@FACTS.add()
def roem(view: Record, card: int) -> int:
    """The roem that lies in the trick once the card is played."""
    return deck.roem_of(_on_the_table(view) | 1 << _ranked(view, card), view.trump)


@FACTS.add()
def trick_points(view: Record) -> int:
    """The card points that lie in this trick so far."""
    return deck.worth(_on_the_table(view))


@FACTS.add()
def making(view: Record) -> int:
    """1 if your team made trump, and so must take the most points."""
    return int(view.maker & 1 == view.seat & 1)


@FACTS.add(COMPILED)
def hand(view: Record) -> int:
    """Your cards, as bits."""
    return deck.demoted(view.hand)


@FACTS.add(COMPILED)
def gone(view: Record) -> int:
    """The cards played so far, as bits."""
    return deck.demoted(view.gone)


@FACTS.add()
def hand_points(view: Record) -> int:
    """The card points in your hand, as if nothing were trump."""
    return deck.worth(view.hand)


read = FACTS.reader()
