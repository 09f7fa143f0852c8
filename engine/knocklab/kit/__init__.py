"""The public names that a game is written with. docs/kit.md describes each of them."""

from knocklab.kernel.bits import count, highest, lowest
from knocklab.kernel.copying import copy_record
from knocklab.kernel.jit import inline, kernel
from knocklab.kernel.records import MAX_SEATS, NOBODY, STREAM, Array, Record, record, set_of
from knocklab.kernel.sheet import note, note_for_table
from knocklab.kernel.streams import any_of, below
from knocklab.kit import felt
from knocklab.kit.board import Board, Field, Form, Guide, Remark, Snapshot, Turn, label
from knocklab.kit.card_words import spoken
from knocklab.kit.cards import SUIT_BITS, Deck, members
from knocklab.kit.knock import Knock
from knocklab.model.errors import InputError
from knocklab.model.facts import Facts, Question
from knocklab.model.game import Curve, Decisions, Showcase
from knocklab.model.measures import Slots
from knocklab.model.parameters import Choice, Integer, IntegerList, Real, Switch
from knocklab.model.strategy import Strategy
from knocklab.model.views import HouseRules, Move

# fmt: off
__all__ = [
    "MAX_SEATS", "NOBODY", "STREAM", "SUIT_BITS",
    "Array", "Board", "Choice", "Curve", "Decisions", "Deck", "Facts", "Field", "Form", "Guide",
    "HouseRules", "InputError", "Integer", "IntegerList", "Knock", "Move", "Question", "Real",
    "Record", "Remark", "Showcase", "Slots", "Snapshot", "Strategy", "Switch", "Turn",
    "any_of", "below", "copy_record", "count", "felt", "highest", "inline", "kernel", "label",
    "lowest", "members", "note", "note_for_table", "record", "set_of", "spoken",
]
# fmt: on
