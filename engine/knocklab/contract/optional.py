"""The parts that a game can do without: what to add, and which checks have nothing to look at."""

from knocklab.contract.findings import Check
from knocklab.contract.settings import own_strategies
from knocklab.model.facts import has_facts
from knocklab.model.game import Game
from knocklab.model.strategy import KNOCK
from knocklab.plugins.defaults import PLAIN_BOARD
from knocklab.plugins.parts import board_in

IMAGINE = "imagine(state, seat, stream)"


def missing_parts(game: Game) -> list[str]:
    board = board_in(game.package)
    parts = [
        (
            own_strategies(game),
            "has no strategy but random",
            "compare strategies",
            "STRATEGIES",
            "strategies.py",
        ),
        (
            game.curve.measure,
            "has no score for each turn",
            "draw its curve",
            "CURVE",
            "measures.py",
        ),
        (has_facts(game), "has no formulas", "write formulas", "FACTS and QUESTIONS", "facts.py"),
        (game.knock, "has no knock to solve", "solve the knock", "KNOCK", "knock.py"),
        (
            game.imagine or game.is_open,
            "cannot guess what a player does not see",
            "give advice",
            IMAGINE,
            "advice.py",
        ),
        (
            game.read_position,
            "reads no typed positions",
            "get advice on one",
            "read_position(position, state)",
            "advice.py",
        ),
        (game.analyze, "has no analysis", "analyze positions", "analyze(position)", "advice.py"),
        (board is not PLAIN_BOARD, "has the plain board", "draw your own", "BOARD", "board.py"),
        (board.form, "has no form for a position", "enter one", "a `form` in BOARD", "board.py"),
    ]
    return [str(game.lacks(*words)) for present, *words in parts if not present]


def needless_checks(game: Game) -> dict[Check, str]:
    """With the reason why each cannot be made."""
    own = own_strategies(game)
    declared = any(it.only_knock for each in own for it in each.parameters)
    needs = {
        Check.STRATEGIES: (own, "The game has no strategy of its own."),
        Check.MEASURES: (game.measuring.SLOTS.measures, "The game has no measure of its own."),
        Check.FACTS: (has_facts(game), "The game has no facts."),
        Check.ONLY_KNOCK: (declared and KNOCK in game.decisions.offers, "No knock has one."),
        Check.HIDDEN: (
            game.imagine or game.is_open,
            "Only other seats' hands were looked for. To say what is hidden, declare "
            f"{IMAGINE} in advice.py, or IS_OPEN = True in rules.py if nothing is.",
        ),
    }
    return {check: reason for check, (present, reason) in needs.items() if not present}
