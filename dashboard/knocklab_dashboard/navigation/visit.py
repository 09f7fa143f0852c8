"""The one home of what a page shows: `Visit.query`, the keys of its link.

A control reads and writes a `Field` of it and keeps nothing of its own. The address bar and the
browser's history follow from it (see history.py). An address that comes from the browser (a link,
a reload, Back, Forward) begins a new visit.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NoReturn, TypeVar
from uuid import uuid4

import streamlit as st
from cachetools import LRUCache
from streamlit.runtime.scriptrunner import get_script_run_ctx

from knocklab.lab.answer import Answer
from knocklab.lab.links import Query
from knocklab.model.errors import InputError, MissingPartError, quoted
from knocklab.model.game import Game
from knocklab.model.parameters import as_text
from knocklab_dashboard.navigation import history
from knocklab_dashboard.navigation.places import address

MOST_OFFERS = 100

Whole = TypeVar("Whole")
Part = TypeVar("Part")


def broken_link(cause: object) -> InputError:
    return InputError(f"This link is broken. {cause}")


def _texts(value: Any) -> list[str]:
    if value is None:
        return []
    return [as_text(each) for each in (value if isinstance(value, list) else [value])]


def with_keys(query: Query, **more: object) -> Query:
    """A list repeats its key, and None takes it out."""
    merged = query | {key: _texts(value) for key, value in more.items()}
    return {key: values for key, values in merged.items() if values}


@dataclass(frozen=True)
class Field(Generic[Whole]):
    """The piece of a link that one control shows: a key, or a part of a key's text."""

    visit: "Visit"
    name: str
    get: Callable[[], Whole]
    put: Callable[[Whole], None]
    default: Whole

    def part(
        self,
        name: str,
        get: Callable[[Whole], Part],
        put: Callable[[Whole, Part], Whole],
        default: Part,
    ) -> "Field[Part]":
        """`get` takes the part out of the whole, and `put` gives the whole with a new part."""
        return Field(
            self.visit,
            f"{self.name}.{name}",
            lambda: get(self.get()),
            lambda part: self.put(put(self.get(), part)),
            default,
        )

    def spelled(
        self, shown: Callable[[Whole], Whole], read: Callable[[Whole], Whole]
    ) -> "Field[Whole]":
        """The same field, for a control that spells it otherwise than the link."""
        return replace(self, get=lambda: shown(self.get()), put=lambda new: self.put(read(new)))

    def then(self, follow: Callable[[], None]) -> "Field[Whole]":
        """`follow` amends what depends on this field, within the same step."""

        def put(value: Whole) -> None:
            self.put(value)
            follow()

        return Field(self.visit, self.name, self.get, put, self.default)

    def change(self, value: Whole) -> None:
        with self.visit.step():
            self.put(value)


@dataclass(frozen=True)
class Topic:
    """What a page has said so far, which goes with a chart or a table into a report."""

    sentence: str = ""
    setting: str = ""
    answer: Answer | None = None
    command: str = ""  # that gives its numbers, where there is no answer


@dataclass
class Visit:
    place: str
    query: Query
    from_outside: bool  # through a link, which must not start work by itself
    id: str = field(default_factory=lambda: uuid4().hex[:8])
    earlier: list[str] = field(default_factory=list)  # the address before each step
    title: str = ""  # of the browser's tab, if the page's name says too little
    complaints: list[str] = field(default_factory=list)  # about the link, in this redraw
    # Of this redraw: whose words the page uses, and by name each strategy's summary and text.
    game: Game | None = None
    strategies: dict[str, tuple[str, str]] = field(default_factory=dict)
    topic: Topic = Topic()
    # See display/offers.py. They outlast their redraw, since a click may cut the next one short.
    offers: LRUCache[str, Any] = field(default_factory=lambda: LRUCache(MOST_OFFERS))
    memory: dict[str, Any] = field(default_factory=dict)  # what a page works out once a visit
    frozen: Answer | None = None  # the link's, if this Knocklab cannot ask it the same way

    def text(self, name: str) -> str | None:
        return self.query[name][-1] if self.query.get(name) else None

    def option(self, name: str, options: Sequence[str]) -> str:
        """The first option is the default."""
        value = self.text(name) or options[0]
        if value not in options:
            raise broken_link(f"{name} cannot be {quoted(value)}: it takes {', '.join(options)}.")
        return value

    def integer(self, name: str, default: int = 0, end: int = 2**53) -> int:
        text = self.text(name) or str(default)
        if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) < end):
            raise broken_link(f"{name} cannot be {quoted(text)}: it takes 0 to {end - 1:,}.")
        return int(text)

    def field(self, name: str, default: Any = "", *, resets: Sequence[str] = ()) -> Field[str]:
        """A key that the link leaves out at its default. A change takes out those in `resets`."""
        usual = as_text(default)

        def get() -> str:
            return usual if (text := self.text(name)) is None else text

        def put(text: str) -> None:
            self.amend(**{name: None if text == usual else text}, **dict.fromkeys(resets))

        return Field(self, name, get, put, usual)

    def fields(self, name: str, default: Sequence[str] = ()) -> Field[list[str]]:
        """A key that the link repeats."""

        def get() -> list[str]:
            return [text for text in self.query.get(name, default) if text]

        def put(texts: list[str]) -> None:
            self.amend(**{name: texts or ([""] if default else None)})

        return Field(self, name, get, put, list(default))

    def amend(self, **keys: object) -> None:
        """Set keys with no new entry in the history. None takes one out."""
        self.query = with_keys(self.query, **keys)

    def keep_only(self, *names: str) -> None:
        self.query = {name: self.query[name] for name in names if name in self.query}

    def change(self, **keys: object) -> None:
        """Set keys as one step, which Back undoes. For callbacks."""
        with self.step():
            self.amend(**keys)

    def open(self, query: Query) -> None:
        """Put another query in place of this one, as one step. For callbacks."""
        with self.step():
            self.query, self.from_outside = dict(query), False
            self.memory.clear()

    @contextmanager
    def step(self) -> Iterator[None]:
        before = self.address
        if not self.from_outside:
            _own().add(before)
        yield
        if self.address != before:
            self.earlier.append(before)

    @property
    def address(self) -> str:
        return address(self.place, self.query)

    def show_address(self) -> None:
        """At the end of every redraw, and before what may take long."""
        st.session_state[f"last-{self.place}"] = self.query, self.from_outside
        if not self.from_outside:
            _own().add(self.address)
        history.write(self.id, [*self.earlier, self.address])

    @property
    def as_linked(self) -> bool:
        """Whether a fault in it is the link's, and not a slip made here."""
        return self.from_outside and not self.earlier

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """Around what reads the link: its faults are the link's until something is changed."""
        try:
            yield
        except InputError as error:
            is_slip = self.as_linked and not isinstance(error, MissingPartError)
            raise broken_link(error) if is_slip else error from None

    def key(self, name: str) -> str:
        return f"{self.place}-{self.id}-{name}"


def _own() -> set[str]:
    """The addresses that this tab has made itself. They may start work."""
    own: set[str] = st.session_state.setdefault("own", set())
    return own


def begin(place: str) -> Visit:
    """Once a redraw. Between arrivals, the address that Streamlit reports is out of date."""
    context = get_script_run_ctx()
    by_history = context is not None and context.is_history_navigation
    visit: Visit | None = st.session_state.get("visit")
    if visit is None or visit.place != place or by_history:
        query = {key: st.query_params.get_all(key) for key in st.query_params}
        from_outside = bool(query) and address(place, query) not in _own()
        if not (query or by_history):  # from the menu
            query, from_outside = st.session_state.get(f"last-{place}", ({}, False))
        visit = st.session_state["visit"] = Visit(place, query, from_outside)
    visit.title, visit.complaints, visit.game, visit.strategies = "", [], None, {}
    visit.topic = Topic()
    return visit


def current() -> Visit:
    visit: Visit = st.session_state["visit"]
    return visit


def invitation(place: str, query: Query | None = None, **more: object) -> str:
    """An address that the user may ask for here."""
    _own().add(target := address(place, with_keys(query or {}, **more)))
    return target


def go(place: str, query: Query | None = None, **more: object) -> NoReturn:
    """Open a page, as one step. Not for callbacks: see `Visit.open`."""
    if place == current().place:
        current().open(with_keys(query or {}, **more))
        st.rerun()
    current().show_address()
    history.leave(invitation(place, query, **more))


def redirect(place: str, visit: Visit) -> NoReturn:
    """Open this visit's link on another page, in place of this entry of the history."""
    target = address(place, visit.query) if visit.from_outside else invitation(place, visit.query)
    history.leave(target, replace=True)
