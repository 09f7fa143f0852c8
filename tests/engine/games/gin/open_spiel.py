"""Plays a gin strategy in OpenSpiel's engine, which deals, judges every move and scores.

A Knocklab state follows the round, only so that the strategy can be given its view.
"""

import random

import numpy as np
import pyspiel
from pyspiel import gin_rummy as theirs

from knocklab.games.gin import GAME, rules
from knocklab.games.gin.showdown import best_layoffs
from knocklab.games.rummy.actions import DRAW_PILE, DRAW_STOCK, KNOCK, PASS
from knocklab.games.rummy.melds import DECK, deadwood, in_runs, in_sets
from knocklab.games.rummy.notation import arrange
from knocklab.kernel.records import NOBODY, STREAM
from knocklab.kit.cards import members
from knocklab.model.parameters import packed

ENGINE = pyspiel.load_game("gin_rummy")
UTILS = theirs.GinRummyUtils(13, 4, 10)
OURS = {card: DECK.card(UTILS.card_string(card)) for card in range(52)} | {
    theirs.DRAW_UPCARD_ACTION: DRAW_PILE,
    theirs.DRAW_STOCK_ACTION: DRAW_STOCK,
    theirs.PASS_ACTION: PASS,
}
THEIRS = {ours: action for action, ours in OURS.items()}


def new_bots():
    return [pyspiel.make_simple_gin_rummy_bot(ENGINE.get_parameters(), seat) for seat in range(2)]


def _set_of(cards):
    return sum(1 << OURS[card] for card in cards)


def _meld_actions(hand):
    """OpenSpiel's runs have three to five cards."""
    for meld in arrange(hand)[0]:
        while meld:
            size = len(meld) if len(meld) <= 5 else 3
            cards, meld = [THEIRS[DECK.card(name)] for name in meld[:size]], meld[size:]
            yield theirs.MELD_ACTION_BASE + UTILS.meld_to_int(cards)


class Game:
    """One game to 100 between the strategy, at `seat`, and OpenSpiel's simple bot."""

    def __init__(self, name, seat, seed):
        self.strategy, self.seat, self.rng = GAME.strategy(name), seat, random.Random(seed)
        self.params = packed(self.strategy.parameters, {})[0]
        self.tables = None if (tables := self.strategy.tables({})) is None else tables[0]
        self.state, self.stream = np.zeros(1, rules.STATE)[0], np.zeros(1, STREAM)[0]
        rules.start(self.state, packed(GAME.house_rules, {})[0], 2)
        self.payoffs, self.moves = [], 0

    def play(self):
        """Whether the strategy won. An illegal move raises."""
        while not self.payoffs or not rules.game_over(self.state):
            self._play_round()
        return rules.won_game(self.state, self.seat)

    def _deal_one(self):
        self.round.apply_action(card := self.rng.choice(self.round.legal_actions()))
        return OURS[card]

    def _deal(self):
        state, seen = self.state, self.state["seen"]
        self.round = ENGINE.new_initial_state()
        while self.round.is_chance_node():
            upcard = self._deal_one()
        rules.deal(state, self.stream)
        seen["upcard"] = seen["pile"] = seen["top"] = 1 << upcard
        for player, cards in enumerate(self.round.hands()):
            seat = player ^ state["first_seat"]
            state["hands"][seat], state["deadwood"][seat] = _set_of(cards), deadwood(_set_of(cards))

    def _play_round(self):
        self._deal()
        me, bots, knocking = self.seat ^ int(self.state["first_seat"]), new_bots(), False
        while not self.round.is_terminal():
            if self.round.current_player() == me:
                self._move(me)
                continue
            action = bots[1 - me].step(self.round)
            self.round.apply_action(action)
            if action == theirs.KNOCK_ACTION:
                knocking = True
            elif self.state["seat"] != NOBODY:
                self._follow(OURS[action] + rules.KNOCK_WITH * knocking)
        payoff = int(self.round.returns()[me])
        self.state["payoffs"][[self.seat, 1 - self.seat]] = payoff, -payoff
        self.state["seen"]["knocker"] = self.seat if any(self.round.knocked()) else NOBODY
        self.payoffs.append(payoff)

    def _follow(self, action):
        if action == DRAW_STOCK:
            self.state["stock"][:] = self._deal_one()
        rules.apply(self.state, action)

    def _submit(self, *actions):
        for action in actions:
            self.round.apply_action_with_legality_check(action)
            self.moves += 1

    def _move(self, me):
        phase = self.round.current_phase()
        if phase == theirs.Phase.WALL:  # under our rules the round is dead already
            self._submit(theirs.PASS_ACTION)
        elif phase == theirs.Phase.LAYOFF:
            self._defend(me)
        else:
            view = rules.observe(self.state, self.seat)
            action = self.strategy.choose(view, self.params, self.stream, self.tables)
            if action in THEIRS:
                self._submit(THEIRS[action])
            else:
                [card] = members(int(view["knock_discard"]))
                card = card if action == KNOCK else action - rules.KNOCK_WITH
                melds = _meld_actions(int(view["hand"]) ^ 1 << card)
                self._submit(theirs.KNOCK_ACTION, THEIRS[card], *melds, theirs.PASS_ACTION)
            self._follow(action)

    def _defend(self, me):
        hand = _set_of(self.round.hands()[me])
        if not self.round.finished_layoffs():
            melds = [_set_of(UTILS.int_to_meld[each]) for each in self.round.layed_melds()[1 - me]]
            cards = best_layoffs(sum(map(in_runs, melds)), sum(map(in_sets, melds)), hand)
            while able := _set_of(self.round.legal_actions()[:-1]) & cards:
                self._submit(THEIRS[members(able)[0]])
            self._submit(theirs.PASS_ACTION)
        self._submit(*_meld_actions(_set_of(self.round.hands()[me])), theirs.PASS_ACTION)
