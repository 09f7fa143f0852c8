"""What the tests of observations and environments share."""

import pytest

import knocklab
from knocklab.games import FOLDERS
from tests.support import ROOT

TEMPLATES = {
    rules.parent.name: rules.parent
    for rules in sorted(ROOT.glob("data/knocklab_data/templates/*/rules.py"))
}
with_templates = pytest.mark.parametrize("game", [*FOLDERS, *TEMPLATES])


def loaded(game):
    return knocklab.load_game(TEMPLATES[game]) if game in TEMPLATES else game


def any_legal(masks, rng):
    """An action for each row of a mask, or for the one mask."""
    return (masks * (1 + rng.random(masks.shape))).argmax(-1)
