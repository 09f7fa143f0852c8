"""One matchup packed into the records that the play loop works on."""

from collections.abc import Sequence

import numpy as np

from engine.games import find_game
from engine.kernel.loop import bind
from engine.kernel.records import KEPT_ROUND, SHEET, UNANSWERED, table_record
from engine.model.errors import InputError
from engine.model.experiment import Experiment, Side
from engine.model.parameters import pack


def check_playable(experiment: Experiment) -> None:
    """Stored numbers always open, but only the code that made them can add to them."""
    if experiment.imported:
        raise InputError("These results were played elsewhere, so Knocklab cannot play them.")
    game = find_game(experiment.game)
    versions = [(game.title, experiment.game_version, game.version)]
    for side in experiment.sides:
        versions.append((side.strategy, side.version, game.strategy(side.strategy).version))
    for name, then, now in versions:
        if then != now:
            raise InputError(
                f"This experiment was played with version {then} of {name}, and this Knocklab "
                f"has version {now}. Run it again as a new experiment."
            )


class Seating:
    def __init__(
        self, experiment: Experiment, sides: Sequence[Side], deals: range, kept_deals: int = 0
    ) -> None:
        self.game = game = find_game(experiment.game)
        self._loop = bind(game.compiled)
        self._tables = np.zeros(1, table_record(game.compiled))
        self._sheets = np.zeros(1, SHEET)
        self.kit = game.compiled.make_kit(sides)
        self.kept = np.zeros(kept_deals * len(sides), KEPT_ROUND)
        self.sheet = self._sheets[0]
        self.table = table = self._tables[0]

        pack(game.rules, experiment.rules, table["rules"])
        for index, side in enumerate(sides):
            strategy = game.strategy(side.strategy)
            table["params"][index]["code"] = strategy.code
            pack(strategy.parameters, side.parameters, table["params"][index])
            table["oracles"] |= strategy.oracle << index
        table["seed"] = experiment.seed
        table["sides"] = len(sides)
        table["seats"] = len(sides) * game.seats_per_side
        table["whole_games"] = experiment.whole_games
        table["deal"] = table["first_deal"] = deals.start
        table["end_deal"] = deals.stop
        table["answer"] = UNANSWERED

    def __copy__(self) -> "Seating":
        """A table of its own. It shares the kit, and the sheet, which a table never reads."""
        twin = object.__new__(Seating)
        twin.__dict__.update(self.__dict__, _tables=self._tables.copy())
        twin.table = twin._tables[0]
        return twin

    def play(self, answer: int = UNANSWERED) -> int:
        """Run the loop, with the answer of the outside seat that it stopped for."""
        self.table["answer"] = answer
        return self._loop(self._tables, self._sheets, self.kept, self.kit)
