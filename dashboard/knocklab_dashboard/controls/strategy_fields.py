"""The pieces of a strategy's text, as fields that controls can show. The text may hold slips."""

from contextlib import suppress

from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.parameters import Parameter, as_text, by_name, stand_in
from knocklab.model.strategy import Strategy
from knocklab.model.text import Typed, strategy_named
from knocklab_dashboard.navigation.visit import Field


def declared(game: Game, text: str) -> Strategy | None:
    """The strategy whose parameters this text sets, even wrongly. None for any other text."""
    try:
        return strategy_named(game, Typed.of(text).head)
    except InputError:
        return None


def head_field(game: Game, side: Field[str]) -> Field[str]:
    """A strategy's formula. An edit drops the values of the parameters that it changes."""

    def put(text: str, head: str) -> str:
        edited = Typed.of(text)._replace(head=head)
        before, now, given = declared(game, text), declared(game, head), edited.given
        if now is None:
            return edited.text
        for each in now.parameters:
            with suppress(InputError):
                if not before or each in before.parameters:
                    each.read(given.get(each.name))
                    continue
            given.pop(each.name, None)
        return edited.giving(now, given).text

    def get(text: str) -> str:
        head = Typed.of(text).head
        strategy = None if head.startswith("{") else declared(game, head)
        return (strategy and strategy.formula) or head

    return side.part("formula", get, put, "")


def value_field(side: Field[str], strategy: Strategy, parameter: Parameter) -> Field[str]:
    name, usual = parameter.name, "" if parameter.default is None else as_text(parameter.default)

    def put(text: str, value: str) -> str:
        typed = Typed.of(text)
        given = typed.given | {name: value}
        if value == usual and parameter != strategy.parameters[0]:
            del given[name]
        return typed.giving(strategy, given).text

    return side.part(
        f"{strategy.name}.{name}", lambda text: Typed.of(text).given.get(name, usual), put, usual
    )


def rival_field(side: Field[str], strategy: Strategy, in_force: Parameter) -> Field[str]:
    """The name of the one of two rival parameters that is set. The other takes over its value."""
    known = by_name(strategy.parameters)

    def put(text: str, name: str) -> str:
        typed = Typed.of(text)
        given = typed.given
        try:
            old = in_force.read(given.pop(in_force.name, in_force.default))
        except InputError:
            old = 0
        return typed.giving(strategy, given | {name: as_text(stand_in(known[name], old))}).text

    first = next(name for name in known if name in (in_force.name, in_force.rival))
    return side.part(f"by-{first}", lambda _: in_force.name, put, in_force.name)


def seat_field(sides: Field[list[str]], index: int) -> Field[str]:
    """One of a list of strategies. The last fills the seats that the list leaves open."""

    def seated(texts: list[str]) -> list[str]:
        return texts + (texts[-1:] or [""]) * (index + 1 - len(texts))

    def put(texts: list[str], text: str) -> list[str]:
        return [text if seat == index else each for seat, each in enumerate(seated(texts))]

    return sides.part(str(index), lambda texts: seated(texts)[index], put, "")


def count_field(sides: Field[list[str]]) -> Field[str]:
    """How many strategies a list holds. It grows by repeating its last."""

    def put(texts: list[str], count: str) -> list[str]:
        return (texts + texts[-1:] * int(count))[: int(count)]

    return sides.part("players", lambda texts: str(len(texts)), put, "2")
