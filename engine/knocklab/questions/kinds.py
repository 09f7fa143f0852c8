"""The kinds of answer. Each has its request in model/request.py, and a module of its name here."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from knocklab.lab.answer import Answer
from knocklab.lab.kept_formulas import spelled_out
from knocklab.lab.lab import Lab
from knocklab.lab.question import Question
from knocklab.model.experiment import Experiment
from knocklab.model.request import Asked
from knocklab.user_strategies.loading import up_to_date


def kind_named(kind: str) -> type[Question[Any]]:
    found: type[Question[Any]] = import_module(f"{__package__}.{kind}").QUESTION
    return found


def question_for(lab: Lab, request: Asked) -> Question[Any]:
    """The request may name the store's formulas."""
    if request.game:
        up_to_date(request.game, request)
    return kind_named(request.kind)(spelled_out(lab, request))


def playing(experiment: Experiment) -> Question[Any]:
    return kind_named(experiment.kind)(experiment)


def opened(lab: Lab, id: str) -> Answer:
    """A stored answer, by its id or the start of it."""
    kind = kind_named((entry := lab.entry(id)).kind)
    return kind.answer_type(lab, entry, kind)


def opened_together(lab: Lab, ids: Sequence[str]) -> list[Answer]:
    """Those that are stored, with two reads of the store in all."""
    found = lab.several(ids)
    results = lab.results([id for each in found for id in each.parts or [each.id]])
    kinds = (kind_named(each.kind) for each in found)
    return [
        it.answer_type(lab, entry, it, None, results)
        for entry, it in zip(found, kinds, strict=True)
    ]


def shown_as(lab: Lab, id: str) -> str:
    """A curve that is stored only as a part of a set stands for the set."""
    entry = lab.find(id)
    wholes = lab.resting_on(entry.id) if entry and not entry.own else []
    return next((each.id for each in wholes if each.kind == "curves"), id)
