"""The strategies that come with the game. Knocklab adds `random`, and `solved` for knock.py."""

from knocklab.kit import Integer, Record, Showcase, Strategy, count, kernel

from .rules import BEST, KNOCK, PILE, STOCK, best_discard, value_with

USUAL_KNOCK = 22
KNOCK_WITH = Integer(
    name="knock",
    label="Knock with at least",
    says="knock with {} or more",
    cases={str(BEST): "never knock"},
    default=USUAL_KNOCK,
    low=0,
    high=BEST,
    span="14:31:1",
    only_knock=True,  # it changes nothing else, so a whole heatmap is played in one pass
    help="Knock with a hand that is worth this or more.",
)


@kernel
def greedy(view: Record, params: Record, stream: Record, tables: None) -> int:
    if count(view.hand) == 4:
        return best_discard(view, view.hand, view.barred)
    if view.may_knock and view.hand_value >= params.knock:
        return KNOCK
    return PILE if value_with(view, view.hand, view.top) > view.hand_value else STOCK


STRATEGIES = [
    Strategy(
        name="greedy",
        summary="Takes the pile's card if that raises its hand, and keeps the highest hand.",
        parameters=(KNOCK_WITH,),
        choose=greedy,
    )
]
SHOWCASE = Showcase(
    pair=("greedy", "greedy:knock=27"),
    field=("greedy", "greedy:knock=17", "greedy:knock=27", "random"),
    rounds=100_000,
    samples=4000,
    grades=(0.05, 0.15, 0.4),
)
