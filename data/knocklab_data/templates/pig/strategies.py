"""The strategies that come with the game. Knocklab adds `random`."""

from knocklab.kit import Integer, Record, Showcase, Strategy, kernel

from .rules import HOLD, ROLL

AT = Integer(
    name="at",
    label="Pot to hold at",
    says="at {}",
    default=10,
    low=1,
    high=100,
    span="2:30:2",
    help="Hold once the pot is worth this.",
)


@kernel
def hold(view: Record, params: Record, stream: Record, tables: None) -> int:
    return HOLD if view.pot >= params.at else ROLL


STRATEGIES = [Strategy(name="hold", summary="Holds at a sum.", parameters=(AT,), choose=hold)]
SHOWCASE = Showcase(
    field=("hold:at=5", "hold:at=20", "random"), samples=4000, grades=(0.03, 0.1, 0.3)
)
