"""What a column holds, judged by the words of its header."""

import re
from typing import NamedTuple

_SHORT = """fthg=home goals, ftag=away goals, hg=home goals, ag=away goals, gf=goals, ga=opp goals,
    hgoal=home goals, vgoal=away goals, pf=points, pa=opp points, conceded=opp score, n s=ns,
    against=opp score, e w=ew, w l=wl, w l d=wl, w d l=wl, winner model a=wins a, winner tie=draws,
    winner model b=wins b, game type=note, match type=note"""
_KIN = """1=first one 1st, 2=second two 2nd, 3=third three 3rd, 4=fourth four 4th, 5=fifth five 5th,
    h=home host local heim thuis, a=away visitor visiting road guest gast uit, r=red, b=blue,
    white=weiß wit, black=schwarz zwart, opp=opponent opponents against, we=us wij nous,
    they=them zij eux, w=winner winners winning chosen, l=loser losers losing rejected"""
_KINDS = """result=result outcome margin ftr res wl ergebnis uitslag victor preference verdict vote
    choice label, wins=wins win won, draws=draws draw drawn ties tie tied, losses=losses loss lose
    lost, score=score scores scored points pts point punten punkte goals goal runs reward rewards
    payoff sets ft, place=place rank position pos placement finish placing, count=count weight freq
    frequency times occurrences repeats n, games=games played matches rounds, date=date day datum
    timestamp datetime, note=note notes comment comments remark remarks status termination reason,
    forfeit=forfeit forfeited walkover wo, name=name names player players team teams bot agent
    agents model engine strategy generator system fighter club side p competitor contestant pair
    participant entrant program username user ai person partner teammate speler spieler naam,
    game=game match round hand deal table episode race board event week spel spiel ronde runde"""


def _listed(text: str) -> dict[str, list[str]]:
    return {key.strip(): it.split() for key, it in (each.split("=") for each in text.split(","))}


SHORT, KINDS = _listed(_SHORT), _listed(_KINDS)
KIN = {word: side for side, words in _listed(_KIN).items() for word in words}
# The sides that go together, in their order. "" is that of a column with no mark of a side.
_FAMILIES = """a/b/c/d/e/f white/black h/a left/right r/b x/o challenger/defender
    challenger/champion candidate/baseline new/base we/they ns/ew north/east/south/west /opp w/l"""
FAMILIES = [[str(number) for number in range(start, 101)] for start in (0, 1)]
FAMILIES += [each.split("/") for each in _FAMILIES.split()]
SIDES = {side for family in FAMILIES for side in family}
TEAMS = {"team", "teams", "side", "pair"}
_RUN_TOGETHER = "^(player|team|model|bot|score|home|away)([ab]|team|score|goals)$"
_FILLERS = {"game", "match", "final", "full", "time", "id", "is", "the", "of", "my", "for", "total"}
_FILLERS |= {"no", "nr", "num", "number", "count", *KINDS["name"]}


class Role(NamedTuple):
    kind: str = ""  # empty if the header is not known
    side: str = ""
    seat: str = ""  # which tells partners apart


def words_of(header: str) -> list[str]:
    """`HomeTeam`, `home_team` and `Home team` are the same. pandas saves a twin as `Score.1`."""
    header = re.sub(r"(?i)/(tie|neutral)$|(?<=[a-z])\.\d$", "", header)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", header)
    plain = " ".join(re.findall(r"\d(?:st|nd|rd|th)\b|[^\W\d_]+|\d+", spaced.lower()))
    plain = re.sub(_RUN_TOGETHER, r"\1 \2", plain)
    return SHORT.get(plain) or plain.split()


def role_of(header: str) -> Role:
    words = [KIN.get(word, word) for word in words_of(header)]
    # In `player1_team2` and `player 1 home` the side comes last.
    marks = [(at, word) for at, word in enumerate(words) if word in SIDES]
    marks.sort(key=lambda it: words[max(it[0] - 1, 0)] not in TEAMS and it[1] not in ("h", "opp"))
    side, *seat = [word for _, word in marks] or [""]
    seat += [word for word in words if word in ("partner", "teammate")]
    rest = set(words) - SIDES
    for kind, known in KINDS.items():
        if rest & set(known) and rest <= {*known, *_FILLERS}:
            return Role("score" if side and kind == "games" else kind, side, " ".join(seat))
    if side and rest <= {"id", "total", "final"}:
        return Role("score" if rest - {"id"} else "name", side, " ".join(seat))
    return Role()
