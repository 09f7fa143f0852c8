"""Changes to a report's text. Each says what it saw, so that it undoes no change made meanwhile."""

import re
from dataclasses import replace

from knocklab.model.errors import InputError
from knocklab.model.notes import with_paragraphs
from knocklab.questions.report.markdown import Block, Document, read

_TITLE = re.compile(r"(#[ \t].*|.+\n=+[ \t]*)(\n|\Z)")


def with_block(text: str, block: Block) -> str:
    old = read(text)
    return Document((*old.prose, ""), (*old.blocks, block)).text


def place_of(text: str, place: int, seen: str) -> int | None:
    """Where some prose is now: it may have moved with its block. None if it was rewritten."""
    prose = read(text).prose
    if prose[place : place + 1] == (seen,):
        return place
    holding = (at for at, it in enumerate(prose) if f"\n\n{seen}\n\n" in f"\n\n{it}\n\n")
    return next(holding, None) if seen else None


def with_prose(text: str, place: int, seen: str, typed: str) -> str:
    """If what was seen there has been rewritten, the paragraphs of both versions are kept."""
    prose, typed = list((old := read(text)).prose), typed.strip("\n")
    if (now := place_of(text, place, seen)) is not None:
        whole = f"\n\n{prose[now]}\n\n"
        prose[now] = whole.replace(f"\n\n{seen}\n\n", f"\n\n{typed}\n\n", 1)
    elif typed in text:
        return text
    else:
        place = min(place, len(prose) - 1)
        prose[place] = with_paragraphs(prose[place], typed)
    return replace(old, prose=tuple(prose)).text


def _checked(text: str, place: int, seen: Block) -> Document:
    old = read(text)
    if [it.typed for it in old.blocks[place : place + 1]] != [seen.typed]:
        raise InputError("This report was changed elsewhere meanwhile. Look again, and repeat it.")
    return old


def without_block(text: str, place: int, seen: Block) -> str:
    blocks = list((old := _checked(text, place, seen)).blocks)
    blocks[place] = replace(seen, typed="")
    return replace(old, blocks=tuple(blocks)).text


def moved(text: str, place: int, seen: Block, step: int) -> str:
    """A block takes the prose above it along, but for the report's title."""
    old = _checked(text, place, seen)
    if not 0 <= place + step < len(old.blocks):
        return text
    title = found[0] if (found := _TITLE.match(old.prose[0])) else ""
    above = [old.prose[0].removeprefix(title).strip("\n"), *old.prose[1:-1]]
    pairs = list(zip(above, old.blocks, strict=True))
    pairs.insert(place + step, pairs.pop(place))
    (first, *rest), blocks = zip(*pairs, strict=True)
    return Document((f"{title.strip()}\n\n{first}", *rest, old.prose[-1]), blocks).text
