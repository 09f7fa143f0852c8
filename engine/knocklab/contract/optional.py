"""The parts that a game can do without: what to add, and which checks have nothing to look at."""

from knocklab.contract.findings import Check
from knocklab.contract.settings import own_strategies
from knocklab.model import lacks
from knocklab.model.facts import has_facts
from knocklab.model.game import Game
from knocklab.model.strategy import KNOCK
from knocklab.plugins.defaults import PLAIN_BOARD
from knocklab.plugins.parts import board_in

_NO_STRATEGY = lacks.Lack(
    "has no strategy but random", "compare strategies", "STRATEGIES", "strategies.py"
)
_NO_BOARD = lacks.Lack("has the plain board", "draw your own", "BOARD", "board.py")


def missing_parts(game: Game) -> list[str]:
    board = board_in(game.package)
    parts = {
        _NO_STRATEGY: own_strategies(game),
        lacks.NO_CURVE: game.curve.measure,
        lacks.NO_FACTS: has_facts(game),
        lacks.NO_KNOCK: game.knock,
        lacks.NO_GUESS: not game.no_advice,
        lacks.NO_POSITIONS: game.read_position,
        lacks.NO_ANALYSIS: game.analyze,
        _NO_BOARD: board is not PLAIN_BOARD,
        lacks.NO_FORM: board.form,
    }
    return [str(game.lacks(*lack)) for lack, present in parts.items() if not present]


def needless_checks(game: Game) -> dict[Check, str]:
    """With the reason why each cannot be made."""
    own = own_strategies(game)
    declared = any(it.only_knock for each in own for it in each.parameters)
    needs = {
        Check.STRATEGIES: (own, "The game has no strategy of its own."),
        Check.MEASURES: (game.own_measures, "The game has no measure of its own."),
        Check.FACTS: (has_facts(game), "The game has no facts."),
        Check.ONLY_KNOCK: (declared and KNOCK in game.decisions.offers, "No knock has one."),
        Check.HIDDEN: (
            game.imagine or game.is_open,
            "Only other seats' hands were looked for. To say what is hidden, declare "
            f"{lacks.NO_GUESS.part} in advice.py, or IS_OPEN = True in rules.py if nothing is.",
        ),
    }
    return {check: reason for check, (present, reason) in needs.items() if not present}
