"""A page's state lives in its URL.

The URL gives the widgets their first values, and from then on the widgets write the URL. When it
changes from outside (a link, a click on another page), a new visit begins with new widgets.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NoReturn

import streamlit as st

from dashboard.parts.places import page
from engine.lab.links import Query
from engine.model.errors import InputError, quoted

_numbers = count()


def broken_link(cause: object) -> InputError:
    return InputError(f"This link is broken. {cause}")


@dataclass
class Visit:
    place: str
    query: Query  # as it was on arrival
    from_outside: bool  # through a link, which must not start work by itself
    number: int = field(default_factory=_numbers.__next__)
    # A quick second move can reach the server with the URL from before the first.
    written: deque[Query] = field(default_factory=lambda: deque(maxlen=3))
    first_asked: tuple[str, ...] | None = None

    def key(self, name: str) -> str:
        return f"{self.place}-{self.number}-{name}"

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

    def publish(self, query: Query, **more: object) -> None:
        """Put the view's state in the address bar. What is None is left out."""
        query = with_keys(query, **more)
        self.written.append(query)
        st.session_state[f"last-{self.place}"] = query
        if query != _in_address_bar():
            st.query_params.from_dict(query)

    @property
    def published(self) -> Query:
        return self.written[-1]


def with_keys(query: Query, **more: object) -> Query:
    merged = query | {key: [str(value)] for key, value in more.items() if value is not None}
    return {key: values for key, values in merged.items() if values}


def _in_address_bar() -> Query:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def arrive(place: str) -> Visit:
    query = _in_address_bar()
    invited = st.session_state.pop("invited", False)
    visit: Visit | None = st.session_state.get("visit")
    if invited or visit is None or visit.place != place or query not in visit.written:
        last = st.session_state.get(f"last-{place}", {})
        held_back = st.session_state.get(f"held-back-{place}", False)
        visit = Visit(place, query or last, from_outside=not invited and (bool(query) or held_back))
        visit.written.append(query)
        st.session_state["visit"] = visit
    return visit


def go(place: str, query: Query | None = None, *, invited: bool = True, **more: object) -> NoReturn:
    """Open a page. `invited`: at the user's own request, so it may start work."""
    st.session_state["invited"] = invited
    st.session_state.pop(f"last-{place}", None)
    st.switch_page(page(place), query_params=with_keys(query or {}, **more))
