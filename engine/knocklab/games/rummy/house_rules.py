"""House rules that the knock rummies share."""

from knocklab.kit import Integer, Switch

TARGET = Integer(
    name="target",
    label="Points to win a game",
    says="game to {}",
    span="50:300:50",
    default=100,
    low=1,
    high=1000,
    help="The score that wins a game.",
)


def hand_size(default: int) -> Integer:
    return Integer(
        name="hand_size",
        label="Cards in a hand",
        says="{} cards in a hand",
        default=default,
        low=7,
        high=10,
        help="Cards dealt to each player.",
    )


def knocking(otherwise: str) -> Switch:
    """`otherwise`: what becomes of a round without it."""
    return Switch(
        name="knocking",
        label="Knocking is allowed",
        cases={"on": "knocking allowed", "off": "no knocking"},
        default=True,
        help=f"Off: nobody may knock, so {otherwise}.",
    )
