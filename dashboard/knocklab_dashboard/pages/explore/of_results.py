"""The controls and the picture for results across experiments."""

from streamlit.delta_generator import DeltaGenerator

from knocklab.exploring.fields import Fields, in_order, is_key, sql_of
from knocklab.exploring.results import AVERAGES, Results, kept_conditions
from knocklab.exploring.series import Series
from knocklab.exploring.starters import freed, usual_across
from knocklab.model.measures import PAYOFF
from knocklab.verdicts.words import capital, listed
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.text import lead, small
from knocklab_dashboard.navigation.visit import Field, Visit, go
from knocklab_dashboard.pages.explore.missing import offer_details, offer_to_fill
from knocklab_dashboard.pages.explore.showing import pick_kind, show, spelled_out

MOST_OFFERED = 120  # values of one field, the commonest
NOT_KEPT = ("strategy", "name")  # the strategy has a control of its own
METHOD = (
    "Experiments with one seed share their deals, so only the longest of them counts. Other seeds "
    "are pooled, each by its length. Results that differ in anything else stay apart, unless you "
    "ask for an average. Every interval is a 95% one. Points are too close to call if their "
    "intervals overlap."
)


def _freeing(visit: Visit, field: Field[str], key: str) -> Field[str]:
    """What a question kept to one value must vary again once it is picked."""

    def free() -> None:
        picked = "strategy" if key == "name" else visit.text(key) or ""
        visit.amend(keep=freed(visit.fields("keep").get(), picked) or None)

    return field.then(free)


def _pick_strategy(visit: Visit, everyone: Fields) -> Fields:
    stored = [name for name, _ in everyone.values.get("name", {}).items()]
    field = _freeing(visit, visit.field("name"), "name")
    names = in_order({*stored, field.get()} - {""})
    options = {"": "All", **dict(zip(names, everyone.labels(names), strict=True))}
    return Fields(lab(), everyone.game, widgets.choose("Strategy", field, options))


def _axes(visit: Visit, fields: Fields) -> dict[str, str]:
    """A link may be from a store with other fields, which is no fault of the link."""
    linked = [visit.text(key) or "" for key in ("across", "by")] * visit.as_linked
    keys = dict.fromkeys([*fields.offered(), *filter(is_key, linked), "strategy", "opponent"])
    return {key: fields.title(key) for key in keys}


def _keepable(fields: Fields, kept: list[str]) -> dict[str, str]:
    offered = {
        key: [value for value, _ in fields.values[key].most_common(MOST_OFFERED)]
        for key in fields.offered()
        if len(fields.values[key]) > 1 and key not in NOT_KEPT
    }
    for key, _, value in (text.partition("=") for text in kept):
        offered.setdefault(key, []).append(value)
    options: dict[str, str] = {}
    for key, values in offered.items():
        values = in_order(set(values))
        more = ", whatever its parameters" * (key == "opponent_name")
        whose = "Opponent: " * key.startswith("second.")
        said = (capital(whose + phrase) + more for phrase in fields.phrases(key, values))
        options |= dict(zip((f"{key}={value}" for value in values), said, strict=True))
    return options


def _pick(visit: Visit, game: str) -> Results:
    fields = _pick_strategy(visit, Fields(lab(), game))
    measures = {name: each.label for name, each in fields.measures.items()}
    measure = widgets.choose("Measure", visit.field("measure", PAYOFF.name), measures)
    axes = _axes(visit, fields)
    with widgets.main_control():
        field = _freeing(visit, spelled_out(visit, "across", usual_across(fields)), "across")
        across = widgets.choose("Across", field, axes)
    others = {key: title for key, title in axes.items() if key != across}
    field = _freeing(visit, visit.field("by"), "by")
    colour = widgets.choose("Colour by", field, {"": "Nothing", **others})
    with visit.blaming():
        kept_conditions(visit.fields("keep").get(), sql_of)
    keep = widgets.choose_several(
        "Keep only",
        visit.fields("keep"),
        _keepable(fields, visit.fields("keep").get()),
        placeholder="Everything",
    )
    average = widgets.choose_several(
        "Average over",
        visit.fields("average"),
        {name: capital(name) for name in AVERAGES},
        placeholder="Nothing",
        help="What goes across or gives the colour is never averaged.",
    )
    if visit.as_linked and {*visit.fields("average").get()} - {*AVERAGES}:
        visit.complaints.append(f"average takes {listed(list(AVERAGES))}.")
    return Results(fields, across, colour, measure, keep, average)


def _remarks(visit: Visit, series: Series) -> None:
    if series.differences:
        small("“Keep only” picks some of the series, and “Average over” joins them.")
    small(f"Click a point to open its {'longest run' if series.results.average else 'matchup'}.")
    offer_details(visit, series.results)
    offer_to_fill(visit, series)


def of_results(visit: Visit, game: str, controls: DeltaGenerator) -> None:
    with controls:
        results = _pick(visit, game)
    if results.table.empty:
        lead("No stored result fits these choices.")
        for warning in results.left_out.warnings:
            small(warning)
        offer_details(visit, results)
        widgets.link("Start again", "explore", game=game)
        return
    series = Series(results)
    with controls:
        series.chosen = pick_kind(visit, series.usual_kind)

    def open_matchup(row: int) -> None:
        point = series.points.iloc[row]
        go("compare", id=point["experiment"], matchup=int(point["matchup"]))

    show(
        visit,
        series.picture,
        METHOD,
        remarks=lambda: _remarks(visit, series),
        opens=open_matchup,
        is_imported=results.fields.names.game is None,
    )
