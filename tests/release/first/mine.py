import knocklab

FLOOR = 22


@knocklab.strategy("ninecard", decides="knock")
def patient(view, start=knocklab.integer(45, 0, 100), fall=knocklab.real(2.5, 0, 10)):  # noqa: B008
    """Knocks below a threshold that falls with every turn."""
    return view.deadwood < max(start - fall * (view.table_turn - 1), FLOOR)


@knocklab.strategy("ninecard", decides="knock", base="champion:noise=2")
def late(view):
    return None if view.own_turn > 3 else False


@knocklab.strategy("ninecard", base="random")
class Hoarder:
    takes = knocklab.integer(2, 0, 9)

    def __init__(self):
        self.taken = []

    def draw(self, view):
        self.taken.append(view.top)
        return "pile" if len(self.taken) <= self.takes else None

    def discard(self, view, random):
        return random.choice(view.loose) if view.loose else None


@knocklab.strategy("dix")
def meek(view, legal):
    return "pass" if view.bidding else legal[0] if view.trick else None


@knocklab.strategy("morris", base="greedy")
def dice(view, legal, random):
    return random.choice(legal) if view.white_in_hand else None
