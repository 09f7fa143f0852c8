"""The rummies' reasons, where a knock comes with a choice of discard."""

from collections.abc import Iterator

from knocklab.games.gin.rules import KNOCK_WITH
from knocklab.games.rummy import reasons
from knocklab.games.rummy.actions import KNOCK
from knocklab.games.rummy.melds import deadwood
from knocklab.kit import Record
from knocklab.model.advice import Reasons, Tried


def _plain(tried: Tried) -> Tried:
    return tried._replace(action=KNOCK) if tried.action >= KNOCK_WITH else tried


def _left(view: Record, knock: int) -> int:
    card = view["knock_discard"] if knock == KNOCK else 1 << knock - KNOCK_WITH
    return deadwood(int(view["hand"] ^ card), 0)


def _facts(view: Record, better: Tried, worse: Tried) -> Iterator[str]:
    if not _plain(better).action == _plain(worse).action == KNOCK:
        yield from reasons.facts(view, _plain(better), _plain(worse))
    elif (left := _left(view, better.action)) < (other := _left(view, worse.action)):
        yield f"it knocks with {left} deadwood, not {other}"


REASONS = Reasons(reasons.events, _facts)
