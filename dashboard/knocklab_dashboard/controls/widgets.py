"""Every kind of control. Each shows a `Field` of the page's link, so the link cannot omit one.

A control returns its value and never raises: what it cannot show, it reports as a broken link.
Other keyword arguments go to the Streamlit widget.
"""

import html
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Any, TypeVar
from zlib import crc32

import streamlit as st

from knocklab.kit.card_words import with_suits, without_suits
from knocklab.lab.links import Query
from knocklab.model.errors import InputError, quoted
from knocklab.model.parameters import Choice, Integer, Parameter, Real, Switch, as_text
from knocklab.verdicts.words import capital, distinct
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.navigation.visit import Field, invitation

LONGEST_SLIDER = 1000  # steps
COUNTS = tuple(step * 10**power for power in range(1, 10) for step in (1, 3))

Options = Mapping[str, str] | Iterable[str]  # a mapping gives each value's label
Shown = TypeVar("Shown")
Number = TypeVar("Number", int, float)


def listen(key: str, shown: object, take: Callable[[Any], None]) -> dict[str, Any]:
    """A widget's key, and a callback that passes on what the person has changed.

    After two quick changes Streamlit also calls back the widgets that the first has removed, with
    the values that they were left at.
    """

    def changed() -> None:
        nonlocal shown
        before, shown = shown, st.session_state[key]
        if shown != before:
            take(shown)

    return {"key": key, "on_change": changed}


def _bound(
    field: Field[Any], shown: object, write: Callable[[Any], Any] = as_text, bounds: object = ""
) -> dict[str, Any]:
    """A widget's key and callback. To Streamlit, a widget with other bounds is another one.

    Give the widget `shown` as its default too. One whose script loads late starts from that.
    """
    key = field.visit.key(f"control-{field.name}--{bounds}")
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown

    def take(picked: object) -> None:
        if (value := write(picked)) != field.get():
            field.change(value)

    return listen(key, shown, take)


def _read(field: Field[str], read: Callable[[str], Shown], otherwise: Shown) -> Shown:
    """A value that does not fit is the link's fault, or was outdated by another control."""
    try:
        return read(field.get())
    except InputError as error:
        if field.visit.as_linked and field.get() != field.default:
            field.visit.complaints.append(str(error))
    try:
        value, text = read(field.default), field.default
    except InputError:
        value, text = otherwise, str(otherwise)
    if not field.visit.as_linked:
        field.put(text)
    return value


def _refusal(field: Field[str], text: str, allowed: str) -> InputError:
    name = field.name.rpartition(".")[2]
    return InputError(f"{name} cannot be {quoted(text)}: it takes {allowed}.")


def _labels(options: Options) -> dict[str, str]:
    """The browser sends the label back, so two options must never share one."""
    labels = dict(options) if isinstance(options, Mapping) else {each: each for each in options}
    return dict(zip(labels, distinct(list(labels.values())), strict=True))


def _option(field: Field[str], labels: Mapping[str, str]) -> str:
    def read(text: str) -> str:
        if text not in labels:
            raise _refusal(field, text, ", ".join(filter(None, labels)))
        return text

    return _read(field, read, next(iter(labels)))


def _number(field: Field[str], low: Number, high: Number) -> Number:
    name = field.name.rpartition(".")[2]
    kind: Any = Integer if isinstance(low, int) else Real
    value: Number = _read(
        field, kind(name=name, help="", default=None, low=low, high=high).read, low
    )
    return value


def choose(label: str, field: Field[str], options: Options, **more: Any) -> str:
    """A list that opens."""
    labels = _labels(options)
    value = _option(field, labels)
    index = list(labels).index(value)
    # The browser sends the label back, so one that has been reworded would pass for a choice.
    bound = _bound(field, value, bounds=crc32(repr(labels).encode()))
    st.selectbox(label, labels, index, lambda it: labels.get(it, it), **bound, **more)
    return value


def toggle_between(label: str, field: Field[str], options: Options, **more: Any) -> str:
    """A row of buttons, one of them on."""
    labels = _labels(options)
    value = _option(field, labels)
    bound = _bound(field, value)
    st.segmented_control(
        label, labels, default=value, required=True, format_func=labels.__getitem__, **bound, **more
    )
    return value


def choose_several(
    label: str, field: Field[list[str]], options: Options, *, row: bool = False, **more: Any
) -> list[str]:
    """With `row`, buttons in place of a list."""
    labels, values = _labels(options), list(dict.fromkeys(field.get()))
    if more.get("accept_new_options"):
        labels |= {value: value for value in values if value not in labels}
    values = [value for value in values if value in labels]
    more |= {"format_func": lambda value: labels.get(value, value), "default": values}
    more |= _bound(field, values, list)
    if row:
        st.pills(label, labels, selection_mode="multi", **more)
    else:
        st.multiselect(label, labels, **more)
    return values


def slider(label: str, field: Field[str], low: Number, high: Number, **more: Any) -> Number:
    value = _number(field, low, high)
    st.slider(label, low, high, value, **_bound(field, value, bounds=(low, high)), **more)
    return value


def slide_between(label: str, field: Field[str], options: Options, **more: Any) -> str:
    labels = _labels(options)
    value = _option(field, labels)
    st.select_slider(label, labels, value, labels.__getitem__, **_bound(field, value), **more)
    return value


def count(label: str, field: Field[str], most: int = 10**9, least: int = 1, **more: Any) -> int:
    """A slider over 10, 30, 100 and so on, and whatever other count it has shown."""
    seen = field.visit.memory.setdefault(f"counts-{field.name}", set())
    seen.add(value := _number(field, least, max(most, 10**15)))
    counts = sorted(seen | {each for each in COUNTS if least <= each <= most})
    bound = _bound(field, value, bounds=len(counts))
    st.select_slider(label, counts, value, "{:,}".format, **bound, **more)
    return value


def number(label: str, field: Field[str], low: Number, high: Number, **more: Any) -> Number:
    value = _number(field, low, high)
    st.number_input(label, low, high, value, **_bound(field, value), **more)
    return value


def _bound_box(field: Field[str]) -> dict[str, Any]:
    """A box whose text was changed from elsewhere is a new widget.

    Until the browser has the new text it sends the old, which would pass for typing.
    """
    memory, name = field.visit.memory, f"box-{field.name}"
    edition, known = memory.get(name, (0, field.get()))
    edition += known != field.get()

    def remember() -> None:
        memory[name] = edition, field.get()

    remember()
    return _bound(field.then(remember), field.get(), bounds=edition)


def text(label: str, field: Field[str], **more: Any) -> str:
    """What was typed stays in the link as it is, right or wrong, so that it can be mended."""
    st.text_input(label, field.get(), **_bound_box(field), **more)
    return field.get()


def text_with_cards(label: str, field: Field[str], **more: Any) -> str:
    """It shows 7♣ for the link's 7C."""
    text(label, field.spelled(with_suits, without_suits), **more)
    return field.get()


def text_area(label: str, field: Field[str], **more: Any) -> str:
    st.text_area(label, field.get(), **_bound(field, field.get()), **more)
    return field.get()


def _is_on(field: Field[str]) -> bool:
    read = Switch(name=field.name.rpartition(".")[2], help="", default=None).read
    return bool(_read(field, lambda text: bool(text) and read(text), None))


def switch(label: str, field: Field[str], **more: Any) -> bool:
    value = _is_on(field)
    st.toggle(label, value, **_bound(field, value), **more)
    return value


def tick(label: str, field: Field[str], **more: Any) -> bool:
    value = _is_on(field)
    st.checkbox(label, value, **_bound(field, value), **more)
    return value


def member(field: Field[list[str]], value: str) -> Field[str]:
    """Whether a list holds this value, for `switch`, `tick` or `fold`."""

    def put(values: list[str], state: str) -> list[str]:
        return [each for each in values if each != value] + [value] * (state == "on")

    return field.part(value, lambda values: as_text(value in values), put, "off")


def day(label: str, field: Field[str], **more: Any) -> date | None:
    def read(text: str) -> date | None:
        try:
            return date.fromisoformat(text) if text else None
        except ValueError:
            raise _refusal(field, text, "a date like 2026-12-31") from None

    bound = _bound(field, value := _read(field, read, None), lambda picked: str(picked or ""))
    st.session_state[bound["key"]] = value  # each time: with a default it could not be cleared
    st.date_input(label, None, date.min, date.max, format="YYYY-MM-DD", **bound, **more)
    return value


def page_number(field: Field[str], pages: int) -> int:
    value = _number(field, 1, pages)
    st.pagination(pages, default=value, **_bound(field, value, bounds=pages))
    return value


def fold(label: str, field: Field[str], **more: Any) -> Any:
    """A fold with an answer in it. Draw that only `if fold.open`."""
    return st.expander(label, **_bound(field, _is_on(field)), **more)


def _drawer_key(field: Field[Any]) -> str:
    return f"{field.visit.place}-drawer-{field.name}"


def open_drawer(field: Field[Any]) -> None:
    """From a callback."""
    st.session_state[_drawer_key(field)] = True


def drawer(label: str, field: Field[Any], in_use: bool, **more: Any) -> Any:
    """A fold with more controls for `field`. Draw them only `if drawer.open`: hidden ones are slow.

    It is no part of the link. It opens once it is `in_use`, so that a link hides no setting.
    """
    key = _drawer_key(field)
    if in_use and key not in field.visit.memory:
        st.session_state[key] = field.visit.memory[key] = True
    return st.expander(label, key=key, on_change="rerun", **more)


def parameter(declared: Parameter, field: Field[str]) -> None:
    """The control that suits a strategy's parameter or a house rule."""
    label, more = plain(declared.title), {"help": plain(declared.help) or None}

    def tidy(given: str) -> str:
        try:
            return as_text(declared.read(given))
        except InputError:
            return given

    tidied = field.spelled(tidy, str)
    match declared:
        case Integer(low=low, high=high, words=words) if words:
            slide_between(label, tidied, [*words, *map(str, range(low, high + 1))], **more)
        case Integer(low=low, high=high):
            (slider if high - low <= LONGEST_SLIDER else number)(label, field, low, high, **more)
        case Real(low=low, high=high, step=step):
            slider(label, field, float(low), float(high), step=step, **more)
        case Switch():
            switch(label, field, **more)
        case Choice(options=options):
            choose(
                label, tidied, {it: capital(declared.cases.get(it, it)) for it in options}, **more
            )
        case _:
            text(label, field, **more)


def main_control(is_main: bool = True) -> Any:
    """A frame for some controls. On a phone, the page's main ones stay in sight: see phone.css."""
    return st.container(border=True, key="main-control" if is_main else None)


def link(label: str, place: str, query: Query | None = None, **keys: object) -> None:
    """To any page. It is one step, and can be opened in a new tab."""
    links({label: invitation(place, query, **keys)})


def links(addresses: Mapping[str, str]) -> None:
    """A row of them, by label. Each address comes from `invitation`."""
    st.html(" ".join(map(anchor, addresses, addresses.values())), width="content")


def anchor(label: str, address: str) -> str:
    return f'<a class="go" href="{html.escape(address)}">{html.escape(label)}</a>'
