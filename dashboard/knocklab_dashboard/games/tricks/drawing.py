"""A table for four who play tricks, drawn from one seat's side."""

from collections.abc import Callable, Collection, Iterable, Sequence
from importlib.resources import files
from typing import Any

from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.kit import Remark, Snapshot, felt
from knocklab.kit.card_words import SUIT_NAME
from knocklab.play.table.scores import team_name
from knocklab_dashboard.table.seats import addressed

STYLE = felt.STYLE + files(__package__).joinpath("tricks.css").read_text("utf-8")
PLACES = ("near", "left", "far", "right")
SIDE_ROW = 5  # cards in a row of the hands at the left and the right
OWN_HAND = "As it is now. You sit in the seat that is next to bid or play."
WORDS = {
    "Trick": "One card from each player in turn. Its winner leads to the next.",
    "Lead": "The first card of a trick. To follow is to play a card of its suit.",
    "Trump": "The suit that beats all others.",
}


def in_order(hand: Collection[str], ranks: str) -> list[str]:
    return sorted(hand, key=lambda card: (felt.SUIT_ORDER.index(card[1]), -ranks.index(card[0])))


def team(now: Snapshot, seat: int) -> str:
    return team_name(now.game, seat % 2, 2)


def trick_is_over(now: Snapshot) -> bool:
    view = now.views[0]
    return bool(view.played) and not view.trick


def pause(now: Snapshot) -> str | None:
    return "Next trick" if trick_is_over(now) else None


def winner_remarks(now: Snapshot) -> list[Remark]:
    if not (trick_is_over(now) and now.previous):
        return []
    view, before = now.views[0], now.previous.views[0]
    points = sum(view.points) - sum(before.points)
    return [Remark(f"{SEAT_NAMES[view.winner]} wins the trick, with {points} points.")]


def card_prompt(now: Snapshot) -> str:
    view = now.views[now.seat or 0]
    if not view.trick:
        return "Click a card to lead it."
    led = view.trick[0][1]
    if any(card[1] == led for card in view.hand):
        return f"Click a card. You must follow {SUIT_NAME[led]}."
    limit = (
        "The rules allow the bright ones." if len(now.legal) < len(view.hand) else "Any will do."
    )
    return f"Click a card. You have no {SUIT_NAME[led]}. {limit}"


def _hand(steps: int, shown: Sequence[str], backs: int, own: bool) -> str:
    """Face up or face down; in short rows at the sides of the table."""
    if not (shown or backs):
        return felt.NO_CARD
    if steps % 2 == 0:
        return felt.fan(shown, backs=backs, own=own)
    return "".join(
        felt.fan(shown[first : first + SIDE_ROW], backs=min(max(backs - first, 0), SIDE_ROW))
        for first in range(0, len(shown) + backs, SIDE_ROW)
    )


def _last_trick(now: Snapshot, played: Sequence[tuple[int, str]], first: int) -> str:
    """The one before the trick that begins with the card at `first`, whose leader won it."""
    if not first:
        return ""
    trick, winner = dict(played[first - SEATS : first]), played[first][0]
    fan, won = (
        felt.fan(trick.values(), [trick[winner]]),
        addressed(now, f"{SEAT_NAMES[winner]} won"),
    )
    return f'<div class="last-trick">{felt.captioned(fan, won)}</div>'


def draw(
    now: Snapshot,
    viewer: int | None,
    *,
    order: Callable[[Collection[str]], list[str]],
    contract: Iterable[str],
    taken: Sequence[str],
    calls: Callable[[int], str] = lambda seat: "",
) -> str:
    """`taken` is by team. A finished trick stays in the middle until the next lead."""
    public: Any = now.views[0]
    first = max(len(public.played) - (len(public.trick) or SEATS), 0)
    trick = dict(public.played[first:])
    around, middle = [], []
    for steps, place in enumerate(PLACES):
        seat = ((viewer or 0) + steps) % SEATS
        held = now.views[seat].hand
        shown = order(held) if viewer in (None, seat) else []
        hand = _hand(steps, shown, len(held) - len(shown), own=seat == viewer)
        drawn = felt.seat(now, seat, [calls(seat)], hand, near=not steps)
        around.append(
            f'<div class="{"side" * (steps % 2)}" style="grid-area:{place}">{drawn}</div>'
        )
        card = felt.NO_CARD
        if seat in trick:
            card = felt.face(trick[seat], marked=seat == public.winner)
        middle.append(
            f'<div style="grid-area:{place}">{card if steps else felt.landing(card)}</div>'
        )
    played = f'<div class="trick">{"".join(middle)}</div>{_last_trick(now, public.played, first)}'
    teams = "".join(
        felt.line(addressed(now, f"{team(now, side)}: {text}")) for side, text in enumerate(taken)
    )
    return felt.table(
        felt.line(*(addressed(now, fact) for fact in contract)),
        f'<div class="compass">{"".join(around)}{played}</div>',
        f'<div class="row teams">{teams}</div>',
    )
