"""Playing cards in HTML, for every card game. A card is its name, like `TH`."""

import html
from collections.abc import Collection, Iterable
from importlib.resources import files

from knocklab.kit.board import Field, Form, Snapshot, label
from knocklab.kit.card_words import SUIT_SIGN, in_words, rank_sign
from knocklab.kit.cards import plainly

STYLE = files(__package__).joinpath("felt.css").read_text("utf-8")
SUIT_ORDER = "SHCD"  # colours alternate
COURT_SIGNS = {"J": "♞", "Q": "♛", "K": "♚"}


def _colour(card: str) -> str:
    return "red" if card[1] in "DH" else "black"


def _card(classes: str, name: str, spot: str | None, more: str = "", inside: str = "") -> str:
    tag, role = ("button", f'data-spot="{spot}"') if spot else ("div", 'role="img"')
    return f'<{tag} class="card {classes}" {role} aria-label="{name}" {more}>{inside}</{tag}>'


def _signs(card: str) -> str:
    sign = SUIT_SIGN[card[1]]
    return f"<b>{rank_sign(card)}<br>{sign}</b><i>{COURT_SIGNS.get(card[0], sign)}</i>"


def face(card: str, *, marked: bool = False, spot: str | None = None, name: str = "") -> str:
    """With a spot it can be clicked. `name` is for screen readers."""
    classes = _colour(card) + " marked" * marked
    return _card(classes, name or in_words(card), spot, f'data-piece="{card}"', _signs(card))


def back(spot: str | None = None, name: str = "a hidden card") -> str:
    return _card("back", name, spot)


NO_CARD = '<div class="card none"></div>'


def landing(card: str) -> str:
    """Around the place to which a clicked card flies."""
    return f"<div data-landing>{card}</div>"


def fan(
    cards: Iterable[str], marked: Collection[str] = (), backs: int = 0, *, own: bool = False
) -> str:
    """Overlapping cards, followed by some face down. A person's `own` are spots."""
    faces = "".join(face(c, marked=c in marked, spot=c if own else None) for c in cards)
    return f'<div class="fan">{faces}{back() * backs}</div>' if faces or backs else ""


def row(*parts: str) -> str:
    return f'<div class="row">{"".join(parts)}</div>'


def hand(*fans: str) -> str:
    """Fans on one row. The cards shrink if they must."""
    count, groups = "".join(fans).count('class="card '), sum(map(bool, fans))
    return f'<div class="row hand" style="--cards:{count};--fans:{groups}">{"".join(fans)}</div>'


def spread(cards: Iterable[str]) -> str:
    """Copies of cards, to be read. They are no pieces, so they do not glide."""
    copies = (_card(_colour(card), in_words(card), None, inside=_signs(card)) for card in cards)
    return f'<div class="fan spread">{"".join(copies)}</div>'


def captioned(card: str, caption: str) -> str:
    return f"<figure>{card}<figcaption>{html.escape(caption)}</figcaption></figure>"


def line(*facts: str) -> str:
    return f"<div>{html.escape(' · '.join(filter(None, facts)))}</div>"


def seat(now: Snapshot, seat: int, facts: Iterable[str], cards: str, *, near: bool = False) -> str:
    """A player's name, who plays there, these facts, and below them its cards."""
    who = label(now, seat, *facts)
    return f'<div class="{"near" * near}"><div class="who">{who}</div>{cards}</div>'


def table(*parts: str) -> str:
    return f'<div class="felt"><div>{"".join(parts)}</div></div>'


def form(ranks: str, *fields: Field) -> Form:
    """The Advisor's, with the whole deck to click on."""
    spots = "".join(
        f'<button class="{_colour(card)}" data-spot="{card}" aria-label="{in_words(card)}">'
        f"{rank_sign(card)}<br>{SUIT_SIGN[card[1]]}</button>"
        for card in (rank + suit for suit in SUIT_ORDER for rank in ranks)
    )
    deck = f'<div class="deck" style="grid-template-columns:repeat({len(ranks)},1fr)">{spots}</div>'
    return Form(fields, deck, lambda word: plainly(word).replace("10", "T"))
