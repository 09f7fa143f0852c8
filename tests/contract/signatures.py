"""Pins each strategy's play under each house rule and number of players.

`python -m tests.contract.signatures` pins what is new: a game, a strategy, a rule or a version. It
never changes a signature that is there.
"""

import hashlib
import json
from pathlib import Path

from knocklab.games import GAMES
from knocklab.play.table.stepping import Table
from tests.support import experiment

FILE = Path(__file__).with_suffix(".json")


def other_values(rule):
    ends = [getattr(rule, end) for end in ("low", "high") if hasattr(rule, end)]
    return [v for v in getattr(rule, "options", ends or [False, True]) if v != rule.default]


def settings(game):
    found = {f"players={count}": {"players": count} for count in game.sides}
    for rule in game.house_rules:
        found |= {f"{rule.name}={v}": {"rules": {rule.name: v}} for v in other_values(rule)}
    return found


def signature(game, strategy, keys):
    """Of two deals, each into a second round where the game has one."""
    length = {"games": 1} if game.whole_game else {}
    spec, story = experiment(strategy, strategy, game=game.name, **keys, **length), []
    for deal in range(2):
        table = Table(spec, deal=deal)
        while True:
            while table.seat is not None:
                table.play()
            moves = table.moves[table.dealt_moves :]
            story.append([tuple(map(tuple, moves)), table.payoffs, bool(table.game_over)])
            if table.game_over or table.round:
                break
            table.next_round()
    return hashlib.sha256(repr(story).encode()).hexdigest()[:8]


def key_of(game, strategy):
    return f"{game.name} {game.version}, {strategy.name} {strategy.version}"


def signatures(game, strategy):
    return {name: signature(game, strategy.name, keys) for name, keys in settings(game).items()}


if __name__ == "__main__":
    before = json.loads(FILE.read_text()) if FILE.exists() else {}
    every = {
        key_of(game, each): (game, each) for game in GAMES.values() for each in game.strategies
    }
    lines = (
        f"{json.dumps(key)}: {json.dumps(signatures(*pair) | before.get(key, {}))}"
        for key, pair in every.items()
    )
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
