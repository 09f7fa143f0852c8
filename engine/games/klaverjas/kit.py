"""The scratch space of the strategies that search, and the steps that they share."""

import numpy as np

from engine.games.klaverjas.instinct import INSTINCT
from engine.games.klaverjas.layouts import SEARCH
from engine.games.klaverjas.options import TRICKS
from engine.games.klaverjas.rules import STATE, apply, legal
from engine.games.tricks import SEATS
from engine.games.tricks.worlds import BELIEF
from engine.kernel.copying import copy_record
from engine.kernel.jit import inline, kernel
from engine.kernel.records import STREAM, Record, record

ENDGAME_TRICKS, ENDGAME_WORLDS = 3, 1680

KIT = record(
    # The addresses of their kernels.
    champion=np.int64,
    oracle=np.int64,
    endgame=np.int64,
    # Their scratch space.
    search=SEARCH,
    belief=BELIEF,
    instinct=INSTINCT,
    world=STATE,
    candidate=STATE,  # for the next world
    trial=STATE,
    luck=STREAM,  # of erratic opponents, the same after every option
    listed=(np.int64, (ENDGAME_WORLDS, SEATS)),
    weights=(np.float64, ENDGAME_WORLDS),
    options=np.int64,
    actions=(np.int64, TRICKS),
    merits=(np.float64, TRICKS),  # summed over the worlds so far
    outcomes=(np.float64, TRICKS),  # in the latest world
)


@kernel
def list_options(view: Record, usual: int, kit: Record) -> int:
    """The usual action comes first, so that it wins ties. `kit.world` gets all that is seen."""
    kit.options = legal(view, kit.actions)
    for option in range(kit.options):
        kit.merits[option] = 0.0
        if kit.actions[option] == usual:
            kit.actions[0], kit.actions[option] = usual, kit.actions[0]
    copy_record(kit.world.seen, view)
    kit.world.seat, kit.world.hands[view.seat] = view.seat, view.hand
    kit.world.gains[0] = kit.world.gains[1] = 0
    return int(kit.options)


@inline
def try_out(kit: Record, option: int) -> Record:
    copy_record(kit.trial, kit.world)
    apply(kit.trial, kit.actions[option])
    return kit.trial


@kernel
def best_action(kit: Record) -> int:
    best = 0
    for option in range(kit.options):
        if kit.merits[option] > kit.merits[best]:
            best = option
    return int(kit.actions[best])
