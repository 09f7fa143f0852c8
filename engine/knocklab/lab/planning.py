"""Between a request and its experiment, with the strategies that are loaded now."""

from knocklab.games import find_game
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.planning import plan, request_for
from knocklab.model.request import Request
from knocklab.user_strategies.naming import spelled_apart


def planned(request: Request) -> Experiment:
    game = find_game(request.game)
    if (texts := spelled_apart(game, request.strategies)) != request.strategies:
        request = request.but(strategies=texts)
    return plan(game, request)


def replayable(experiment: Experiment) -> Request | None:
    """The request behind a stored experiment, unless its game or a strategy has changed since."""
    try:
        request = request_for(find_game(experiment.game), experiment)
        unrevised = experiment.revised(lambda side: side.code_version)
        return request if planned(request).id == unrevised.id else None
    except InputError:
        return None
