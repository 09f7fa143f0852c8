"""The switch between every whole number of a sweep's axes and, say, every fifth."""

from math import prod

from knocklab.model import limits
from knocklab.model.experiment import Axis, Experiment
from knocklab.model.parameters import Integer, as_text
from knocklab.model.text import axis_text, read_axis_among
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.axes import Axes, usual_values
from knocklab_dashboard.navigation.visit import Field, Visit


def _both_ways(axes: Axes, axis: Axis, usual: str) -> tuple[Axis, Axis]:
    """In steps and with every value. The steps are its own, or else its parameter's usual ones."""
    _, declared = axes.choices.get(axes.key(axis.key, usual), ("", None))
    numbers = [it for it in axis.values if isinstance(it, int)]
    if not isinstance(declared, Integer) or len(numbers) < len(axis.values):
        return axis, axis
    every = range(min(numbers), max(numbers) + 1)
    if len(every) > len(numbers):
        return axis, axis.model_copy(update={"values": tuple(every[: limits.MAX_AXIS_VALUES + 1])})
    opening = f"{declared.name}={usual_values(axes.game, declared)}"
    steps = [it for it in read_axis_among([declared], "parameter", opening).values if it in every]
    return axis.model_copy(update={"values": tuple(steps)}) if len(steps) > 2 else axis, axis


def pick_steps(visit: Visit, axes: Axes, experiment: Experiment) -> None:
    """Nothing, if it would change nothing or pass a limit."""
    placed = {"x": (experiment.x, "first"), "y": (experiment.y, "second")}
    now = {place: axis for place, (axis, _) in placed.items() if axis}
    pairs = (_both_ways(axes, axis, placed[place][1]) for place, axis in now.items())
    coarse, fine = (dict(zip(now, each, strict=True)) for each in zip(*pairs, strict=True))
    lengths = [len(axis.values) for axis in fine.values()]
    if coarse == fine or max(lengths) > limits.MAX_AXIS_VALUES:
        return
    if experiment.x != experiment.y if experiment.together else prod(lengths) > limits.MAX_MATCHUPS:
        return
    is_on = now == fine
    before = visit.memory.setdefault("in steps", {})  # by the axes with every value

    def put(state: str) -> None:
        key = tuple(fine.values())
        if state == "on":
            before[key] = now
        wanted = fine if state == "on" else before.get(key, coarse)
        visit.amend(**{place: axis_text(axis) for place, axis in wanted.items()})

    widgets.switch("Every value", Field(visit, "every", lambda: as_text(is_on), put, "off"))
