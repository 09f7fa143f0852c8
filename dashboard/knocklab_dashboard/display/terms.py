"""A game's words and its strategies' names explain themselves where they stand. See page.js."""

import html
import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from knocklab.model.game import Game
from knocklab.verdicts.names import Names
from knocklab_dashboard.navigation.visit import current

GLOSSARY = tomllib.loads((files("knocklab_data") / "glossary.toml").read_text("utf-8"))
_WHOLE = r"(?<![\w&#])(?:{})(?!\w)"  # and no part of an entity
PLAIN_WORDS = {"rules", "random", "signals", "simple", "solved", "highest", "lowest"}
# A tag, or an element within which nothing can take the focus.
_MARKUP = re.compile(
    r"(<(?:button|svg|a|style|summary)\b.*?</(?:button|svg|a|style|summary)>|<[^>]*>)", re.DOTALL
)


def speak_of(game: Game) -> None:
    """For the rest of this redraw."""
    current().game = game


def know(names: Names, texts: Mapping[str, str]) -> None:
    """`texts`: the exact text of each strategy, by its label."""
    if names.game is None:
        return
    speak_of(names.game)
    together = zip(names.of_all(list(texts)), texts.values(), strict=True)
    alone = (
        (name(label), text)
        for label, text in texts.items()
        for name in (names.of, names.as_knockers)
    )
    for name, text in (*alone, *together):
        if (summary := names.summary(text)) or name != text:
            current().strategies[html.escape(name, quote=False)] = summary, text


def know_as_typed(game: Game) -> None:
    """For a text that calls the built-in strategies what a command does."""
    speak_of(game)
    own = (it for it in game.strategies if it.is_built_in and it.name not in PLAIN_WORDS)
    current().strategies |= {it.name: (it.summary, it.name) for it in own}


@cache
def _words(game: Game | None) -> tuple[re.Pattern[str], list[str]]:
    """A group for each word, named by its place among the meanings."""
    name = game.name if game else ""
    meanings = {
        entry.get("found", word): entry["means"]
        for word, entry in GLOSSARY.items()
        if name in entry.get("games", [name])
    }
    if game and game.knock and not (terms := game.knock.terms).is_rummy:
        enough = f"your {terms.name} is {terms.either('low', 'high')} enough"
        meanings[GLOSSARY["knock"]["found"]] = (
            f"To call the end of the round, betting that {enough}."
        )
        meanings |= {re.escape(terms.name): terms.meaning} if terms.meaning else {}
    words = (f"(?P<w{place}>{found})" for place, found in enumerate(meanings))
    return re.compile(_WHOLE.format("|".join(words)), re.IGNORECASE), list(meanings.values())


def _term(text: str, means: str, exact: str = "") -> str:
    more = f' data-exact="{html.escape(exact)}"' * bool(exact)
    note = f'aria-description="{html.escape(means)}"{more}'
    return f'<span class="term" tabindex="0" {note}>{text}</span>'


def marked(markup: str) -> str:
    """With every strategy's name marked, and each word of the glossary where it first stands."""
    visit, seen = current(), set[str]()
    known, (words, meanings) = visit.strategies, _words(visit.game)
    names = "|".join(map(re.escape, sorted(known, key=len, reverse=True))) or "(?!)"

    def word(found: re.Match[str]) -> str:
        if (group := found.lastgroup or "") in seen:
            return found[0]
        seen.add(group)
        return _term(found[0], meanings[int(group[1:])])

    def mark(text: str) -> str:
        pieces = re.split(
            _WHOLE.format(f"({names})"), html.escape(html.unescape(text), quote=False)
        )
        return "".join(
            _term(piece, *known[piece]) if index % 2 else words.sub(word, piece)
            for index, piece in enumerate(pieces)
        )

    pieces = _MARKUP.split(markup)
    pieces[::2] = [text and mark(text) for text in pieces[::2]]
    return "".join(pieces)
