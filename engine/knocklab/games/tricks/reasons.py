"""Why one action is better than another: what becomes of the trick, and of the deal."""

from collections.abc import Iterator, Mapping

from knocklab.games.tricks import SEATS
from knocklab.kit import Array, Record
from knocklab.model.advice import Reasons, Tried, more_often


def trick_reasons(maker: str, makes: str, fails: str) -> Reasons:
    """`maker` is the view's field for the seat whose team scores only if it `makes` the deal."""
    made, failed = f"your side {makes}", f"your side {fails}"

    def events(view: Record, ends: Array) -> Mapping[str, Array]:
        seen, team, lead = ends["seen"], view["seat"] & 1, (view["played"] // SEATS + 1) * SEATS
        winner = seen["players"][:, lead] if lead < len(view["players"]) else seen["winner"]
        is_ours, scored = seen[maker] & 1 == team, ends["gains"] > 0
        takes = {"your side takes this trick": winner & 1 == team} if view["trump"] else {}
        return takes | {
            made: is_ours & scored[:, team],
            f"the other side {fails}": ~is_ours & ~scored[:, 1 - team],
            failed: is_ours & ~scored[:, team],
        }

    def facts(view: Record, better: Tried, worse: Tried) -> Iterator[str]:
        is_settled = all((it.events[made] | it.events[failed]).all() for it in (better, worse))
        for name, happens in better.events.items():
            if not (name == failed and is_settled):  # or it would say the same twice
                yield from more_often(name, happens, worse.events[name], less=name == failed)

    return Reasons(events, facts)
