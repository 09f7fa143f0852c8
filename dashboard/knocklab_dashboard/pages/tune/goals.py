"""The goals of the Tune page. Solving the knock has controls of its own."""

from knocklab.model.game import Game
from knocklab.questions.solving.question import SOLVE, is_solvable
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.navigation.visit import Visit

GOALS = {"tune": "Tune a strategy", "reply": "Find the best reply", SOLVE: "Solve the knock"}


def pick_goal(visit: Visit, game: Game) -> str:
    field = visit.field("goal", "tune", resets=["ladder"])
    was_solving = field.get() == SOLVE

    def follow() -> None:
        visit.amend(against=visit.query.get("against", [])[:1])
        if was_solving != (field.get() == SOLVE):
            visit.keep_only("game", "goal", "against", "players", "rule", "seed")

    goals = {name: text for name, text in GOALS.items() if name != SOLVE or is_solvable(game)}
    return widgets.choose("Goal", field.then(follow), goals)
