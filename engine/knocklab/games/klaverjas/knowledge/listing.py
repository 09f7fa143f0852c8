"""The Kripke model world by world, once it is small enough to list."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from knocklab.games.klaverjas.knowledge.kripke import Model
from knocklab.games.tricks import SEATS
from knocklab.kit import Array, InputError, Record, members

MOST_LISTED = 369_600  # all the worlds of the last three tricks


@dataclass(frozen=True)
class Listing:
    hands: Array  # by world and seat

    @classmethod
    def of(cls, model: Model) -> Self:
        if (count := model.count()) > MOST_LISTED:
            raise InputError(
                f"{count:,} worlds are too many to list. The limit is {MOST_LISTED:,}."
            )
        holders = {
            card: [seat for seat in range(SEATS) if model.possible[seat] >> card & 1]
            for card in members(model.unplayed)
        }
        hands = np.zeros((1, SEATS), np.int64)
        # Cards with few places go first, so that few deals run into a dead end.
        for card in sorted(holders, key=lambda card: len(holders[card])):
            hands = np.concatenate(
                [
                    hands[np.bitwise_count(hands[:, seat]) < model.sizes[seat]]
                    | (np.arange(SEATS) == seat) << card
                    for seat in holders[card]
                ]
            )
        return cls(hands)

    def relation(self, seat: int) -> Array:
        """A number for each world. The seat cannot tell apart those with the same number."""
        return np.unique(self.hands[:, seat], return_inverse=True)[1]

    def weights(self, belief: Record) -> Array:
        """For the worlds of the belief's seat, as shares of the heaviest."""
        weights = np.ones(len(self.hands))
        for card in belief["unseen"][: belief["unseen_count"]]:
            weights *= (self.hands >> card & 1) @ belief["weights"][:, card]
        return np.asarray(weights / weights.max())
