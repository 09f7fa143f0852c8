"""A report's text as prose and blocks in turn, and prose as HTML that fetches nothing."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from markdown_it import MarkdownIt
from markdown_it.token import Token

from knocklab.model import limits
from knocklab.model.errors import InputError

COMMAND, CLIPPING = "knocklab", "knocklab-clipping"  # what follows the fence of a block
UNTITLED = "Report"


def _image_as_link(renderer: Any, tokens: Sequence[Token], at: int, *_: object) -> str:
    address = html.escape(str(tokens[at].attrGet("src")))
    return f'<a href="{address}">{html.escape(tokens[at].content) or address}</a>'


def _renderer(*, breaks: bool) -> MarkdownIt:
    renderer = MarkdownIt("js-default", {"breaks": breaks})  # tables, and no raw HTML
    renderer.add_render_rule("image", _image_as_link)
    return renderer


MARKDOWN, _NOTES = _renderer(breaks=False), _renderer(breaks=True)
_OUTLINE = MarkdownIt("js-default").disable("inline")


@dataclass(frozen=True)
class Block:
    kind: str
    source: str  # between its fences
    typed: str  # with them
    line: int = 0  # on which its source begins
    fault: str = ""  # in how it is fenced

    @classmethod
    def of(cls, kind: str, source: str) -> Self:
        fence = "`" * max([3, *(len(it) + 1 for it in re.findall("`+", source))])
        return cls(kind, source, f"{fence}{kind}\n{source}\n{fence}")


@dataclass(frozen=True)
class Document:
    prose: tuple[str, ...]  # before each block, and after the last
    blocks: tuple[Block, ...]
    heading: str = ""  # its first one of the top level
    links: dict[str, Any] = field(default_factory=dict)  # any prose may use any definition

    @property
    def text(self) -> str:
        pieces = [self.prose[0]]
        for block, after in zip(self.blocks, self.prose[1:], strict=True):
            pieces += [block.typed, after]
        return "\n\n".join(_closed(it) for it in pieces if it.strip()) + "\n"

    def html_of(self, prose: str) -> str:
        return str(MARKDOWN.render(prose, {"references": dict(self.links)}))


def notes_html(text: str) -> str:
    """Notes are typed as plain lines, so each keeps its break."""
    return str(_NOTES.render(text))


def escaped(words: str) -> str:
    """Markdown that shows just these words, on one line."""
    return re.sub(r"[\\`*_\[\]<&#~]", r"\\\g<0>", " ".join(words.split()))


def _is_open(fence: Token) -> bool:
    assert fence.map is not None
    lines = fence.content.count("\n") + (not fence.content.endswith("\n") and bool(fence.content))
    return fence.map[1] - fence.map[0] < lines + 2


def _closed(piece: str) -> str:
    """A fence that is left open would swallow the pieces after it."""
    last = _OUTLINE.parse(piece := piece.strip("\n"))[-1:]
    is_open = last and last[0].type == "fence" and _is_open(last[0])
    return f"{piece}\n{last[0].markup}" if is_open else piece


def tidied(text: str) -> str:
    """As it is stored. Raises if it is past a limit."""
    if len(text.encode(errors="replace")) > limits.MAX_REPORT_BYTES:
        raise InputError(f"A report takes at most {limits.MAX_REPORT_BYTES:,} bytes.")
    text = re.sub("[\0\ud800-\udfff]", "\ufffd", re.sub(r"\r\n?", "\n", text))
    if len(re.sub(r'(?m)^\{".*', "", text)) > limits.MAX_REPORT_PROSE:
        raise InputError(
            f"A report takes at most {limits.MAX_REPORT_PROSE:,} characters beside its clippings."
        )
    return text


def _fault(fence: Token, more: list[str]) -> str:
    if fence.level:
        return "This block is inside a list or a quotation. Begin it at the left margin."
    if more:
        return "Put the command on a line of its own, below the fence."
    swallows = any(line.lstrip().startswith(fence.markup) for line in fence.content.split("\n"))
    return f"This block lacks its closing {fence.markup}." * (_is_open(fence) or swallows)


@lru_cache(maxsize=16)
def read(text: str) -> Document:
    found: dict[str, Any] = {}
    tokens, lines = _OUTLINE.parse(text, found), text.split("\n")
    prose, blocks, end, heading = [], [], 0, ""
    for at, token in enumerate(tokens):
        kind, *more = token.info.lower().split() or [""]
        if token.type == "heading_open" and token.tag == "h1" and not heading:
            words = MARKDOWN.parseInline(tokens[at + 1].content)[0].children or []
            heading = "".join(each.content for each in words)[: limits.MAX_TITLE_LENGTH]
        elif token.type == "fence" and kind in (COMMAND, CLIPPING) and token.map:
            prose.append("\n".join(lines[end : token.map[0]]).strip("\n"))
            start, end = token.map
            line = start + 2 + len(token.content) - len(token.content.lstrip("\n"))
            typed, fault = "\n".join(lines[start:end]), _fault(token, more)
            blocks.append(
                Block(kind, token.content.strip(), typed, start + 1 if fault else line, fault)
            )
    prose.append("\n".join(lines[end:]).strip("\n"))
    return Document(tuple(prose), tuple(blocks), heading, found.get("references", {}))
