"""Every parser reads damaged input or refuses it with a message. Strategy text is in test_text."""

import io
import json
import zipfile
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings, strategies as st

from knocklab.exchange import bundles, files
from knocklab.game_theory.matrices import examples, read_matrix
from knocklab.games import GAMES
from knocklab.games.rummy.melds import DECK
from knocklab.lab.links import query_of, request_in
from knocklab.lab.planning import planned, replayable
from knocklab.model.errors import InputError
from knocklab.model.request import Request
from knocklab.onze.player import Player
from knocklab.play.table.advice import advise, state_at
from knocklab.play.table.stepping import Table
from tests.contract.harness import CONTRACTS
from tests.support import experiment, packed as bundle_of, played, ranked, unstored

pieces = st.sampled_from([*'=:,;/ -.e"\n\x000159Txd♥²', "10", "nan", "1e999", "9" * 30, "AS", "a1"])
noise = st.lists(pieces | st.text(max_size=2), max_size=3).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.integers() | st.floats() | noise,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(noise, inner, max_size=2),
    max_leaves=4,
)


@st.composite
def damaged(draw, value):
    """A valid input with one small part replaced, dropped or doubled."""
    if isinstance(value, str) and draw(st.integers(0, 4)):
        start = draw(st.integers(0, len(value)))
        return value[:start] + draw(noise) + value[start + draw(st.integers(0, 3)) :]
    if not (isinstance(value, list | dict) and value and draw(st.integers(0, 9))):
        return draw(values)
    copy = value.copy()
    key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    match draw(st.integers(0, 5)):
        case 0:
            del copy[key]
        case 1 if isinstance(copy, list):
            copy.append(copy[key])
        case _:
            copy[key] = draw(damaged(copy[key]))
    return copy


def damaged_text(text):
    return damaged(text).filter(lambda each: isinstance(each, str))


@given(damaged("10h, AS 2♦ kc"))
def test_cards(texts):
    with suppress(InputError):
        cards = DECK.cards(texts if isinstance(texts, list | str) else [texts])
        assert DECK.cards(DECK.names(cards)) == cards


@pytest.mark.parametrize("game", GAMES)
@given(st.data())
def test_actions(game, data):
    table = Table(experiment("random", "random", game=game))
    for _ in range(data.draw(st.integers(0, 2))):
        table.play()
    legal = table.legal()
    with suppress(InputError):
        assert table.play(data.draw(st.sampled_from(legal).flatmap(damaged_text))).action in legal


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=300)
@given(st.data())
def test_positions(game, data):
    position = data.draw(st.sampled_from(CONTRACTS[game].POSITIONS))
    assert files.analysis(GAMES[game], position)
    with suppress(InputError):
        json.dumps(files.analysis(GAMES[game], data.draw(damaged(position))), allow_nan=False)


@pytest.mark.parametrize("game", [game for game in GAMES if CONTRACTS[game].OWN_POSITIONS])
@settings(max_examples=200)
@given(st.data())
def test_the_advisors_positions(game, data):
    spec = experiment("random", "random", game=game)
    position = data.draw(st.sampled_from(CONTRACTS[game].OWN_POSITIONS))
    state_at(spec, position)
    changed = data.draw(damaged(position).filter(lambda each: isinstance(each, dict)))
    with suppress(InputError):
        assert advise(spec, state_at(spec, changed), 2, threads=1)["mean"].notna().all()


LINKED = Request.of(
    game="ninecard",
    strategies=["dynamic:schedule=40/30", "conservative"],
    y="knock=0:60:20",
    x="clock=own,table",
    until=0.5,
    rules={"penalty": 5},
)


@settings(max_examples=300)
@given(st.data())
def test_links(data):
    query = query_of(LINKED)
    assert planned(request_in(Request, query))
    key = data.draw(st.sampled_from([*query, "rounds", "seed", "players", "margin", "together"]))
    query[key] = [data.draw(damaged_text(text)) for text in query.get(key, ["3"])]
    with suppress(InputError):
        spec = planned(request_in(Request, query))
        assert planned(request_in(Request, query_of(replayable(spec)))).id == spec.id


@cache
def bundle_files():
    result = played("dynamic", "conservative", y="knock=10,20", x="clock=own", rounds=6)
    with zipfile.ZipFile(io.BytesIO(bundle_of(result))) as bundle:
        return {name: bundle.read(name).decode() for name in bundle.namelist()}


@settings(max_examples=200)
@given(st.data())
def test_bundles(data):
    texts = dict(bundle_files())
    name = data.draw(st.sampled_from(list(texts)))
    if name == bundles.MANIFEST:
        texts[name] = json.dumps(data.draw(damaged(json.loads(texts[name]))))
    else:
        texts[name] = data.draw(damaged_text(texts[name]))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, text in texts.items():
            bundle.writestr(name, text)
    content = bytearray(packed.getvalue())
    if data.draw(st.integers(0, 2)) == 0:
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    with suppress(InputError):
        assert unstored(*bundles.unpack(bytes(content))[1]).sentence


RESULTS = [
    "first;second;score\na;b;1,5\nb;a;-2\na;b;0\n",
    "Date,Al,Bo,Cy,Winner\n2026-01-02,3,,5,Cy\n2026-01-09,7,2,1,Al\nTotal,10,2,6,\n",
    "game,team,player,score\n1,x,a,3\n1,x,b,3\n1,y,c,1\n2,x,a,0\n2,y,c,4\n",
    "team,opponent,wins,draws,losses\na,b,3,1,0\nb,a,0,1,3\n",
    "p1,p2,p3,winner,count\na,b,c,a,2\nb,c,a,c,1\n",
    '{"players": ["a", "b"], "scores": [1, 2]}\n{"players": ["b", "a"], "scores": [0, 2]}\n',
    '[White "a"]\n[Black "b"]\n\n1. e4 {x} 1-0\n',
]


@settings(max_examples=200, deadline=None)
@given(st.sampled_from(RESULTS).flatmap(damaged_text))
def test_results(text):
    with suppress(InputError):
        assert all(row["score"] is not None for row in ranked(text)["ranking"])


@given(
    st.sampled_from([it.matrix for it in examples().values() if it.matrix]).flatmap(damaged_text)
)
def test_matrices(text):
    with suppress(InputError):
        matrix = read_matrix(text)
        assert matrix.payoffs[0].shape == tuple(map(len, matrix.choices))


HAND = "C5 C7 C9 CJ CK D5 D7 H9 SJ SA"
TALK = [
    *("player 1", f"hand {HAND}", "bid 0 0", "bid ?", "bid 1 55", "bid 2 0", "bid 3 0", "card ?"),
    *("card 1 SA", "card 2 S5", "card 3 S6", "card 0 S7", "card ?", "card 1 C5"),
]


@settings(max_examples=300)
@given(damaged(TALK).filter(lambda lines: isinstance(lines, list)))
def test_the_onze_protocol(lines):
    """A bot answers each question with one line, and is itself again from the next game on."""
    player = Player("rules")

    def reply(line):
        with suppress(ValueError):  # the bot reports it and reads on
            return player.hear(line)

    for line in map(str, lines):
        assert (reply(line) is not None) == (line.split() in (["bid", "?"], ["card", "?"]))
    assert list(map(player.hear, TALK)) == list(map(Player("rules").hear, TALK))
