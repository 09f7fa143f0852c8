"""The points that a picture lacks, and the experiments that would fill them in."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import pandas as pd

from knocklab.exploring.series import Series
from knocklab.lab import asking
from knocklab.lab.lab import Lab
from knocklab.lab.planning import replayable
from knocklab.lab.question import Question
from knocklab.model.errors import InputError
from knocklab.model.request import Request
from knocklab.play.progress import Progress
from knocklab.questions.kinds import kind_named

MOST_EXPERIMENTS = 30  # for one click
# A colour of the same subject decides what can go across, so an empty place there is no gap.
SUBJECTS = {"strategy": ("first", "name", "version"), "opponent": ("second", "opponent_name")}


def gaps_in(series: Series) -> pd.DataFrame:
    """A row for each value `across` that one `series` lacks and another has. Fullest first."""
    results, points = series.results, series.points
    across, colour = (key.partition(".")[0] for key in (results.across, results.colour))
    is_playable = across in ("first", "second", "rule", "players", *SUBJECTS)
    whole = {"first": "strategy", "second": "opponent", "rule": "rules"}.get(across)
    is_bound = colour in (*SUBJECTS.get(across, ()), whole, "itself")
    if results.average or results.fields.names.game is None or is_bound or not is_playable:
        return pd.DataFrame(columns=["series", "across"])
    places = pd.MultiIndex.from_product(
        [points["series"].value_counts().index, points["across"].unique()],
        names=["series", "across"],
    )
    gaps = places[~places.isin(points.set_index(["series", "across"]).index)].to_frame(index=False)
    if (
        across in SUBJECTS and not series.is_mirror
    ):  # nobody misses a strategy's match against itself
        other = "opponent" if across == "strategy" else "strategy"
        labels = points.groupby("series")[other if other in points else "colour"].first()
        gaps = gaps[gaps["across"] != gaps["series"].map(labels)]
    return gaps


def _match(lab: Lab, point: pd.Series) -> Request:
    """That of a point's longest run, with the point's own strategy first."""
    cell = lab.entry(point["experiment"]).experiment.cell(int(point["matchup"]))
    side = int(point["side"])
    if request := replayable(cell.but(sides=(*cell.sides[side:], *cell.sides[:side]))):
        return request
    raise InputError("Its game or one of its strategies is not here in the version that played.")


def _requests(
    series: Series, like: Request, values: Sequence[str], match_at: Callable[[str], Request]
) -> Iterator[Request]:
    key, (own, *others) = series.results.across, like.strategies
    if key in SUBJECTS:
        for value in values:
            with suppress(InputError):
                first, *rest = match_at(value).strategies
                if key == "strategy":
                    yield like.but(
                        strategies=[first, *([first] * len(others) if series.is_mirror else others)]
                    )
                elif len(rest) == len(others) or len(set(rest)) == 1:
                    yield like.but(strategies=[own, *(rest * len(others))[: len(others)]])
    elif key != "players":
        in_step = series.is_mirror and key.startswith("first.")
        yield like.but(x=f"{key}={','.join(values)}", together=in_step)
    elif len(set(others)) == 1:
        yield like.but(strategies=[own, others[0]], x=f"players={','.join(values)}")


def filling(series: Series) -> list[Question[Any]]:
    """Each plays like the longest run of its series, on the same deals. Some gaps may have none."""
    lab = series.results.fields.lab
    points = series.points.sort_values("rounds", ascending=False, kind="stable")
    longest = points.drop_duplicates("series").set_index("series")
    match_at = cache(lambda value: _match(lab, points[points["across"] == value].iloc[0]))
    found: dict[str, Question[Any]] = {}
    for number, gaps in gaps_in(series).groupby("series", sort=False):
        with suppress(InputError):
            like = _match(lab, longest.loc[[number]].iloc[0])
            for request in _requests(series, like, gaps["across"].tolist(), match_at):
                with suppress(InputError):
                    question = kind_named(request.kind)(request)
                    stored = lab.find(question.id)
                    if series.results.is_detail or not (stored and stored.done):
                        found[question.id] = question
                if len(found) == MOST_EXPERIMENTS:
                    return list(found.values())
    return list(found.values())


def fill(lab: Lab, questions: Sequence[Question[Any]], details: bool, progress: Progress) -> None:
    """One after another. With `details`, also the measures that one pass leaves out."""
    step = progress.steps(len(questions) * (1 + details))
    for question in questions:
        answer = asking.ask(lab, question, progress=step())
        if details:
            lab.store_details(answer.id, progress=step())


def add_details(lab: Lab, ids: Sequence[str], progress: Progress) -> None:
    step = progress.steps(len(ids))
    for id in ids:
        lab.store_details(id, progress=step())
