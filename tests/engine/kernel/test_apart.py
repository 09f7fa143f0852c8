import numba
import numpy as np
import pytest

from engine.kernel.apart import address_of, call_at
from engine.kernel.records import record

PURSE = record(coins=np.int64)


def test_a_call_by_address_changes_the_record_returns_and_raises():
    @numba.njit
    def spend(purse, coins):
        if coins > purse.coins:
            raise ValueError("too few")
        purse.coins -= coins
        return purse.coins

    @numba.njit
    def caller(address, purses, coins):
        return call_at(address, (purses[0], coins))

    purses, address = np.array([(5,)], PURSE), address_of(spend, PURSE, np.int64)
    assert (caller(address, purses, 2), purses[0]["coins"]) == (3, 3)
    with pytest.raises(ValueError, match="too few"):
        caller(address, purses, 4)
