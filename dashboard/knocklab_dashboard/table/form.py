"""The Advisor's position: clicked together or typed, and refused in the form's own words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from knocklab.kit.board import Board, Field, Form
from knocklab.kit.card_words import with_suits
from knocklab.model.errors import InputError
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.navigation.visit import Field as Linked, Visit
from knocklab_dashboard.table import component


def _leave_example(visit: Visit, form: Form) -> None:
    """Before the cards change: what the example wrote in boxes, like its turn, goes with them."""
    kept = [field for field in form.fields if visit.field(field.key).get() == field.example]
    boxes = (field for field in form.fields if not (field.drawn or field.buttons or field.options))
    if all(field in kept for field in form.fields if field.drawn):
        visit.amend(**{field.key: None for field in boxes if field in kept})


def _linked(visit: Visit, form: Form, field: Field) -> Linked[str]:
    def put(text: str) -> None:
        if field.drawn:
            _leave_example(visit, form)
        # The first field stays in the link when it is empty, or the example would come back.
        visit.amend(**{field.key: text if text or field == form.fields[0] else None})

    return replace(visit.field(field.key), put=put)


def _control(field: Field, linked: Linked[str]) -> None:
    help = field.help or None
    if field.switch:
        widgets.switch(field.label, linked, help=help)
    elif field.options:
        typed = {linked.get(): linked.get()} if linked.get() not in field.options else {}
        widgets.choose(field.label, linked, {**field.options, **typed}, help=help)
    else:
        widgets.text_with_cards(field.label, linked, help=help)


def enter_position(
    visit: Visit, board: Board, form: Form, clicking: Any, typing: Any
) -> dict[str, str]:
    """It draws in two containers."""
    if not any(field.key in visit.query for field in form.fields):
        visit.amend(**{field.key: field.example or None for field in form.fields})
    linked = {field.key: _linked(visit, form, field) for field in form.fields}
    words = {
        field.key: [
            form.spelling(word) if field.drawn else word
            for word in linked[field.key].get().replace(",", " ").split()
        ]
        for field in form.fields
        if field.drawn or field.buttons
    }

    def change(clicked: Mapping[str, Sequence[str]]) -> None:
        with visit.step():
            for key, new in clicked.items():
                linked[key].put(" ".join(new))

    with clicking:
        component.building(board, form, words, change)
    grid = typing.grid(2, min_column_width=190)
    for field in form.fields:
        with grid.container():
            _control(field, linked[field.key])
    texts = ((field, linked[field.key].get()) for field in form.fields)
    return {field.key: text for field, text in texts if text.strip() or field.drawn}


def in_its_words(error: InputError, form: Form) -> InputError:
    """A refusal names a key in backticks, or else as its first word."""
    labels = {field.key: f"“{field.label}”" for field in form.fields}
    keys = "|".join(labels)
    named = re.compile(rf"`({keys})`|^({keys})\b")
    return InputError(with_suits(named.sub(lambda key: labels[key[1] or key[2]], str(error))))
