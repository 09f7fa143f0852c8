import re

import pytest

from knocklab.games.klaverjas.knowledge.answers import answer, ruled_out
from knocklab.games.klaverjas.knowledge.questions import read_question
from knocklab.games.klaverjas.positions import read_deal
from knocklab.games.tricks import SEAT_NAMES
from knocklab.model.errors import InputError
from tests.engine.games.klaverjas import plain
from tests.engine.games.klaverjas.deals import hands_now, random_deal, terms


def said(deal, text, asker=0):
    state = read_deal(deal)
    return answer(state, read_question(text, int(state["seen"]["trump"]), asker)).replace(
        "\ufe0e", ""
    )


def holder(world, card):
    return next(seat for seat, hand in enumerate(world) if card in hand)


@pytest.mark.parametrize("seed", range(8))
def test_whether_and_who_equal_brute_force(seed):
    deal = random_deal(seed, 24 + seed % 3)
    worlds, real = plain.worlds(*terms(deal)), hands_now(deal)

    def places(world, seat, card):
        return {holder(other, card) for other in worlds if other[seat] == world[seat]}

    for card in sorted(set().union(*real)):
        own = places(real, 0, card)
        mine = [world for world in worlds if world[0] == real[0]]
        for text, expected in {
            f"Does South know who has the {card}?": len(own) == 1,
            f"Who has the {card}?": len(own) == 1,
            f"Does South know whether North has the {card}?": own == {2} or 2 not in own,
            f"does south know if north has {card} or not": own == {2} or 2 not in own,
            f"Does North have the {card}?": own == {2} or 2 not in own,
            f"Does South know that West does not know who holds the {card}?": all(
                len(places(world, 1, card)) > 1 for world in mine
            ),
        }.items():
            assert said(deal, text).startswith("Yes." if expected else "No."), text
        for start in ("South does not know", "Does South not know", "Doesn't South know"):
            verdict = "That is right." if own != {2} else "That is wrong."
            assert said(deal, f"{start} that North has the {card}").startswith(verdict)


def test_the_sentences():
    deal = random_deal(0, 0)
    own, unseen = deal["hands"][0][0], next(c for c in plain.DECK if c not in deal["hands"][0])
    every, third = "9,465,511,770 deals that fit what South has seen", "3,155,170,590"
    assert re.fullmatch(
        rf"No\. South does not know that North has the \w+.\. .* so in {third} of the {every}\.",
        said(deal, f"Does South know that North has the {unseen}?"),
    )
    assert said(deal, f"who has {unseen}").endswith(f"{every}, North in {third}, East in {third}.")
    assert f"none of the {every}" in said(deal, f"Does South know whether East has the {own}?")
    later = random_deal(0, 1)
    assert "nobody has it now" in said(later, f"Who has the {later['cards'][0]}?")
    with pytest.raises(InputError, match="Several players may hold hearts"):
        said(deal, "Who has hearts?")


@pytest.mark.parametrize("seed", range(8))
def test_what_a_card_ruled_out_equals_brute_force(seed):
    before, after = random_deal(seed, 24 + seed % 4), random_deal(seed, 25 + seed % 4)
    card = after["cards"][-1]
    player = holder(hands_now(before), card)
    seat = (player + 1) % 4
    old, new = (
        [world for world in plain.worlds(*terms(deal)) if world[seat] == hands_now(deal)[seat]]
        for deal in (before, after)
    )
    text = ruled_out(read_deal(after), seat)
    elsewhere = sum(holder(world, card) != player for world in old)
    assert text.startswith(SEAT_NAMES[player])
    assert (f"{len(old) - len(new)} of {len(old)}:" if len(new) < len(old) else "nothing") in text
    assert (f"{elsewhere} in which someone else" in text) == (elsewhere > 0)
    assert ("play otherwise" in text) == (len(old) - elsewhere > len(new))
