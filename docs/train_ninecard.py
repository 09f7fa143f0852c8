"""Trains a small Nine Card policy against `conservative` by REINFORCE, in plain NumPy.

    python train_ninecard.py [UPDATES [ROUNDS]]

It writes policy.npz to the working folder, and then plays ROUNDS fresh rounds. After that,
`--strategies train_ninecard.py` gives every command and page the strategy `trained`.
"""

import os
import sys

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # these matrices are too small for threads

import numpy as np

import knocklab

LAYOUT = knocklab.layout("ninecard")
STOCK, PILE, KNOCK = (LAYOUT.numbers[name] for name in ("stock", "pile", "knock"))
TABLES, HIDDEN = 1024, 32
TEST_SEED = 1_000_003  # training plays the seeds from 1 to 2 * TABLES

# The first 52 actions discard the cards of `hand`, in the same order.
SUIT, RANK = np.divmod(np.arange(52), 13)
APART, SAME_SUIT = abs(RANK[:, None] - RANK), SUIT[:, None] == SUIT
MATES = np.stack([(APART == 0) & ~SAME_SUIT, (APART == 1) & SAME_SUIT, (APART == 2) & SAME_SUIT], 1)
POINTS = np.minimum(RANK + 1, 10) / 10


def features(observations, masks):
    """A row for each legal action: its table, its number, and what the network knows of it."""
    seen, (table, action) = LAYOUT.split(observations), masks.nonzero()
    knocked, takes = seen["knocker"].sum(1), seen["taken"][:, 1].sum(1)
    situation = np.column_stack(
        [seen["deadwood"] / 20 - 2, np.log(seen["table_turn"]) - 1, knocked, takes]
    )
    # An action's card is the one that it discards, or else the top of the pile.
    card = np.where(action < STOCK, action, seen["top"].argmax(1)[table])
    mates = np.einsum("rc,rkc->rk", seen["hand"][table], MATES[card])
    of_card = np.column_stack([POINTS[card], seen["melded"][table, card], mates == 1, mates > 1])
    of_card[(action == STOCK) | (action == KNOCK)] = 0
    kind = np.eye(4)[np.maximum(action - STOCK + 1, 0)]
    return table, action, np.column_stack([kind, situation[table], of_card]).astype(np.float32)


def scores(weights, inputs):
    hidden = np.tanh(inputs @ weights["first"])
    return hidden, hidden @ weights["second"]


def play(env, weights, rng):
    """One round at each table. Gives the payoffs, and notes on all the legal actions."""
    seen, _ = env.reset()
    payoffs, playing, notes = np.zeros(TABLES), np.ones(TABLES, bool), []
    while playing.any():
        live, actions = np.flatnonzero(playing), seen["action_mask"].argmax(1)
        table, action, inputs = features(seen["observation"][live], seen["action_mask"][live])
        hidden, score = scores(weights, inputs)
        grid = np.full((len(live), len(LAYOUT.actions)), -np.inf)
        grid[table, action] = score + rng.gumbel(size=len(score))  # whose best is a softmax draw
        actions[live] = grid.argmax(1)
        chance = np.exp(score) / np.bincount(table, np.exp(score))[table]
        # How a score moves the log of the chosen action's chance, and the entropy.
        surprise = (actions[live][table] == action) - chance
        variety = chance * (np.bincount(table, chance * score)[table] - score)
        notes.append((live[table], inputs, hidden, surprise, variety))
        seen, rewards, over, _, _ = env.step(actions)
        payoffs += rewards * playing
        playing &= ~over
    return payoffs, *map(np.concatenate, zip(*notes, strict=True))


def train(updates):
    rng = np.random.default_rng(0)
    # It first learns to build a hand, under a knock limit. Otherwise it learns to knock at once.
    early, usual = (
        knocklab.vector_env("ninecard", opponent="conservative", size=TABLES, rules=rules)
        for rules in ({"limit": 25}, {})
    )
    early.reset(seed=1)
    usual.reset(seed=1 + TABLES)
    weights = {"first": rng.normal(0, 0.4, (16, HIDDEN)), "second": np.zeros(HIDDEN)}
    weights = {name: each.astype(np.float32) for name, each in weights.items()}
    mean, square = dict.fromkeys(weights, 0), dict.fromkeys(weights, 0)
    for update in range(updates):
        env = early if update < updates / 5 else usual
        payoffs, table, inputs, hidden, surprise, variety = play(env, weights, rng)
        # Take off the payoff that was to be expected in the situation.
        basis = np.column_stack([np.ones(len(table)), inputs[:, 4:8]])
        fit = np.linalg.lstsq(basis[::7], payoffs[table[::7]])[0]
        left = 1 - update / updates
        pull = (surprise * (payoffs[table] - basis @ fit) + left * variety).astype(np.float32)
        slopes = {
            "first": (inputs.T * pull) @ (1 - hidden**2) * weights["second"],
            "second": pull @ hidden,
        }
        for name, slope in slopes.items():  # Adam, with a step that shrinks to nothing
            mean[name] = 0.9 * mean[name] + 0.1 * slope
            square[name] = 0.99 * square[name] + 0.01 * slope**2
            weights[name] += 0.02 * left * mean[name] / (square[name] ** 0.5 + 1)
        if update % 100 == 0:
            print(f"Update {update}: {payoffs.mean():+.1f} points a round", flush=True)
    return weights


def main(updates=3000, rounds=20_000):
    np.savez("policy.npz", **train(updates))
    knocklab.load_strategies(__file__)
    row = knocklab.match("ninecard", "trained", "conservative", rounds=rounds, seed=TEST_SEED)
    mean, low, high = row.loc[0, ["mean", "low", "high"]]
    print(f"On fresh deals: {mean:+.2f} points a round ({low:+.2f} to {high:+.2f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
else:
    WEIGHTS = dict(np.load("policy.npz"))

    @knocklab.strategy("ninecard")
    def trained(view, legal):
        """The action that the network scores highest."""
        _, action, inputs = features(view.observation[None], LAYOUT.mask(legal)[None])
        return LAYOUT.actions[action[scores(WEIGHTS, inputs)[1].argmax()]]
