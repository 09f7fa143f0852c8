"""Playing cards in HTML and CSS, for every card game. A card is its name, like `TH`."""

import html
from collections.abc import Collection, Iterable, Sequence

import streamlit as st

SUIT_SIGNS = {"C": "♣\ufe0e", "D": "♦\ufe0e", "H": "♥\ufe0e", "S": "♠\ufe0e"}
COURT_SIGNS = {"J": "♞", "Q": "♛", "K": "♚"}

# Pips as (left, top) in percent of the card.
_CORNERS = [(x, y) for x in (37, 69) for y in (22, 78)]
_SIX = [*_CORNERS, (37, 50), (69, 50)]
_EIGHT = [*_CORNERS, *((x, y) for x in (37, 69) for y in (41, 59))]
PIPS = {
    "2": [(53, 22), (53, 78)],
    "3": [(53, 22), (53, 50), (53, 78)],
    "4": _CORNERS,
    "5": [*_CORNERS, (53, 50)],
    "6": _SIX,
    "7": [*_SIX, (53, 36)],
    "8": [*_SIX, (53, 36), (53, 64)],
    "9": [*_EIGHT, (53, 50)],
    "T": [*_EIGHT, (53, 31), (53, 69)],
}

STYLE = """<style>
.felt { background: radial-gradient(ellipse at center, #237a52, #14503a); color: #f2f7f3;
  border-radius: 1rem; padding: .8rem 1rem; display: flex; flex-direction: column; gap: .7rem; }
.felt .who { font-size: .9rem; margin-bottom: .45rem; overflow-wrap: anywhere; }
.felt .acting .who b { background: #ffd966; color: #222; border-radius: .3rem; padding: 0 .35rem; }
.felt .row { display: flex; flex-wrap: wrap; gap: .4rem .8rem; align-items: center; }
.fan { display: flex; padding-left: 24px; }
.fan .card { margin-left: -24px; }
.card { position: relative; flex: none; width: 54px; height: 76px; box-sizing: border-box;
  background: #fffefb; color: #16161a; border: 1px solid #0005; border-radius: 5px;
  box-shadow: 0 1px 3px #0006; font-family: Georgia, "DejaVu Serif", serif; line-height: 1; }
.card.red { color: #c4161c; }
.card.marked { outline: 3px solid #ffd966; transform: translateY(-5px); }
.card.back { border: 3px solid #fffefb;
  background: repeating-linear-gradient(45deg, #27479a 0 4px, #3a5cb5 4px 8px); }
.card.none { background: none; border: 1px dashed #fff7; box-shadow: none; }
.card b { position: absolute; left: 1px; top: 3px; width: 15px; text-align: center;
  font: 700 12px/12px sans-serif; letter-spacing: -1px; }
.card i { position: absolute; font: normal 14px/1 serif; transform: translate(-50%, -50%); }
.card i.low { transform: translate(-50%, -50%) rotate(180deg); }
.card i.large { left: 56%; top: 54%; font-size: 34px; }
[class*=st-key-card-] button { width: 3.4rem; height: 4.6rem; padding: 0; background: #fffefb;
  color: #16161a; border: 1px solid #0006; }
[class*=st-key-card-] button p { font-size: 1.15rem; font-weight: 700; }
[class*=st-key-card-red] button { color: #c4161c; }
[class*=st-key-card-] button:hover:enabled { transform: translateY(-4px); background: #fff6d6; }
[class*=st-key-card-] button:disabled { opacity: .35; }
</style>"""


def spoken(card: str) -> str:
    """`TH` as 10♥."""
    return card[0].replace("T", "10") + SUIT_SIGNS[card[1]]


def _colour(card: str) -> str:
    return "red" if card[1] in "DH" else "black"


def face(card: str, *, marked: bool = False) -> str:
    rank, sign = card[0], SUIT_SIGNS[card[1]]
    if rank in PIPS:
        middle = "".join(
            f'<i class="{"low" * (top > 50)}" style="left:{left + 4}%;top:{top}%">{sign}</i>'
            for left, top in PIPS[rank]
        )
    else:
        middle = f'<i class="large">{COURT_SIGNS.get(rank, sign)}</i>'
    classes = f"card {_colour(card)}{' marked' * marked}"
    index = f"<b>{rank.replace('T', '10')}<br>{sign}</b>"
    return f'<div class="{classes}" role="img" aria-label="{card}">{index}{middle}</div>'


BACK = '<div class="card back"></div>'
NO_CARD = '<div class="card none"></div>'


def fan(cards: Iterable[str], marked: Collection[str] = (), backs: int = 0) -> str:
    """Overlapping cards, followed by some face down."""
    faces = "".join(face(card, marked=card in marked) for card in cards)
    return f'<div class="fan">{faces}{BACK * backs}</div>' if faces or backs else ""


def row(*parts: str) -> str:
    return f'<div class="row">{"".join(parts)}</div>'


def label(text: str) -> str:
    return f"<span>{html.escape(text)}</span>"


def seat(name: str, remark: str, cards: str, *, acting: bool) -> str:
    who = f'<div class="who"><b>{html.escape(name)}</b> {html.escape(remark)}</div>'
    return f'<div class="{"acting" * acting}">{who}{cards}</div>'


def felt(*parts: str) -> str:
    return f'{STYLE}<div class="felt">{"".join(parts)}</div>'


def pick_card(cards: Sequence[str], legal: Collection[str], key: str) -> str | None:
    """A hand of buttons. It takes its look from the `felt` on the same page."""
    with st.container(horizontal=True, gap="xsmall"):
        clicked = [
            card
            for card in cards
            if st.button(
                spoken(card), f"card-{_colour(card)}-{key}-{card}", disabled=card not in legal
            )
        ]
    return clicked[0] if clicked else None
