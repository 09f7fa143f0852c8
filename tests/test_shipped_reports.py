"""The reports that we ship build from an empty store, and their prose says what their blocks find.

Each check quotes the words that it holds. If a check fails, the prose has gone stale.
"""

import html
import json
import re
import shlex
import shutil
import subprocess

import pytest

import knocklab
from knocklab.questions.kinds import opened
from knocklab.verdicts import contrasts
from tests.support import KNOCKLAB, ROOT

REPORTS = ROOT / "data/knocklab_data/reports"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(copy := shutil.copytree(REPORTS, tmp_path / "reports"))
    return copy


def prose_of(file):
    text = " ".join(file.read_text("utf-8").replace("*", "").split())

    def says(words, is_true):
        assert words in text, "The prose has changed, and its check has not."
        assert is_true, f"No longer true: {words}"

    return says


@pytest.mark.exhaustive
def test_the_nine_card_report(cli, lab, folder):
    built = cli("report ninecard.md --out ninecard.html --json").json
    assert (folder / "ninecard.html").stat().st_size < 8 * 10**6
    says = prose_of(folder / "ninecard.md")
    answers = [opened(lab, block["answer"]) for block in built["blocks"]]
    marathon, *grids, pile, _, dynamic, study, solved, explained, field = answers
    claims = study.rows().set_index("key")
    holds = claims["verdict"] == "holds"

    hill = marathon.rows().set_index("x")
    says("A modest number wins", (hill.loc[5:25, "low"] > 0).all())
    says("a reckless one loses", (hill.loc[45:, "high"] < 0).all())
    says("at 40 you are already behind", hill.loc[40, "high"] < 0)

    by_penalty = {it.result.experiment.rules["penalty"]: it.rows() for it in grids}

    def beats_all(knock, penalty):
        return (by_penalty[penalty].query("x == @knock and y != @knock")["low"] > 0).all()

    says("it holds: knock under 25. No other number here beats it", beats_all(25, 0))
    says("20 loses less than a tenth of a point", 0 < claims.loc["25-is-best", "high"] < 0.1)
    closest = by_penalty[0].query("x == 25 and y != 25").nsmallest(1, "mean")
    says("since 20 loses", closest["y"].item() == 20)
    says("A penalty of only 5 points brings the best number down to 15", beats_all(15, 5))
    says("with a penalty of 15 the Marathoner was right", beats_all(0, 15))

    gap = pile.rows().set_index("x")
    says("under 25, that hope costs more than 10 points", gap.loc[25, "low"] > 10)
    says("The gap does shrink", gap.loc[50, "high"] < gap.loc[25, "low"])
    says("Conservative is still ahead at 50", gap.loc[50, "low"] > 0)

    says("We get the same curve", holds["curve"])
    says("more than two points a turn from the sixth", claims.loc["plateau", "low"] > 2)

    falling, theirs = dynamic.rows().iloc[0], claims.loc["dynamic"]
    says("beat a steady 25, though by less than half", 0 < falling["low"] < falling["high"] < 0.5)
    published = theirs["published"], theirs["published_high"] - theirs["published"]
    says("had shown {:.1f} ± {:.1f}".format(*published), True)
    says("played that way the same idea loses", claims.loc["dynamic-own-clock", "high"] < 0)

    failed = set(claims.query("verdict == 'does not hold'").index)
    says("Most of them hold", holds.mean() > 0.5)
    says(
        "The four that do not",
        failed == {"only-above-40", "edge-gone", "plateau", "dynamic-own-clock"},
    )

    reply = solved.keys()
    none_taken, one_taken = reply["limits"][0], reply["limits"][1]
    says("Be bold on the first turn", none_taken[0] >= 35)
    says("more careful with every few turns", none_taken[0] > none_taken[5] > none_taken[11])
    says("knock only with a very good hand", max(one_taken) <= 15)
    says("worth about a point a round", 0.9 < reply["low"] < reply["high"] < 1.1)
    says("more than twice what Dynamic wins", reply["low"] > 2 * falling["high"])

    parts = explained.rows().set_index("decision")
    says("discard is worth more than the knock", parts["low"]["discard"] > parts["high"]["knock"])
    says("the draw hardly matters", parts.loc["draw", ["low", "high"]].abs().max() < 0.25)

    ranks = field.ranking.standings.set_index("strategy")["rank_high"]
    says("Our strongest player, Champion", ranks["champion"] == 1)
    pairs = {tuple(row["strategies"]): row for row in field.rows().to_dict("records")}
    thumb, champion = (pairs[name, "conservative"] for name in ("thumb", "champion"))
    says("more than half as much from Conservative", thumb["low"] > champion["high"] / 2)

    rows = knocklab.decisions(knocklab.match("ninecard", "thumb", "marathoner", rounds=1000))
    offered = rows.query("side == 0 and (decision == 'knock' or declined == 'knock')")
    limit = (34 - 2 * offered["own_turn"]).clip(18).mask(offered["own_turn"] == 1, 35)
    limit = (limit - 12 * offered["opponent_takes"]).clip(1)
    follows = ((offered["action"] == "knock") == (offered["deadwood"] < limit)).all()
    says("under 35 on your first turn and under 30 on your second", follows)
    says("take off 2 each turn, down to 18. 2. Take off 12 more", follows)
    draws = rows.query("side == 0 and decision == 'draw' and choices > 1 and top_points > 0")
    cheap = draws["top_points"] < draws["dearest_loose"].clip(upper=4)
    melds = draws["deadwood_with_top"] < draws["deadwood"] + draws["top_points"]
    says("a card that melds, or an ace, 2 or 3", (draws["action"] == "pile").equals(cheap | melds))
    # The formulas' tests hold that this one plays Thumb's very cards.
    written_out = (REPORTS.parent / "formulas/ninecard/rule_of_thumb.toml").read_text("utf-8")
    says("2 points cheaper for each card still out", "points - 2 * outs" in written_out)


@pytest.mark.exhaustive
def test_the_league_report(lab, folder, tmp_path):
    [commands] = re.findall(r"```sh\n(.*?)```", (folder / "league.md").read_text("utf-8"), re.S)
    # Each in a process of its own, as a teacher runs them.
    lines = ([*KNOCKLAB, *shlex.split(it)[1:], "--json"] for it in commands.splitlines())
    *weeks, _ = (json.loads(subprocess.check_output(line)) for line in lines)
    says, page = prose_of(folder / "league.md"), (folder / "league.html").read_text("utf-8")
    one, two, three = (
        {int(it["strategy"][-1]): (it["rank_low"], it["rank_high"]) for it in week["ranking"]}
        for week in weeks
    )
    says("for 20,000 rounds", {it["rounds"] for w in weeks for it in w["matchups"]} == {20_000})
    limits = re.findall(r"deadwood < (\d+)", weeks[0]["command"])
    told = "less than {} deadwood, table 2 with less than {}, table 3 with less than {}, and "
    says(f"{told}table 4 with less than {{}}.".format(*limits), len(limits) == 4)
    says("finds that knocking under 40", '"table_5", knock="deadwood < 40"' in weeks[1]["command"])
    says("Tables 3 and 1 are well ahead of the others", max(*one[3], *one[1]) == 2)
    says("the hasty table 2 comes last", one[2][0] == len(one))
    says("takes table 2 from last to first", two[2] == (1, 1))
    says("knocking under 40 is too hasty as well", 5 not in one and two[5][0] == len(two))
    says("Table 4 wins the week", three[4] == (1, 1))
    says("table 6 comes last", three[6][0] == len(three))
    bots = {file.read_bytes() for file in folder.glob("league/week?/table_1.*")}
    says("Table 1 has handed in the same bot three times", len(bots) == 1)
    says("was in the top two in week 1", one[1][1] <= 2)
    says("is third at best in week 3", three[1][0] == 3)

    for week, (words, bot, cause) in zip(
        weeks,
        [
            ("Table 5 forfeits, because its bot imports", "table_5", "No module named"),
            ("On its sixth turn the bot read past the end", "table_4", "IndexError.*own_turn=6"),
            ("Table 3 forfeits: its new discard throws the king", "table_3", "'KS' is not legal"),
        ],
        strict=True,
    ):
        [forfeit] = week["forfeits"]
        says(words, forfeit["strategy"] == bot and re.search(cause, forfeit["cause"]))
        assert cause.partition(".*")[0] in html.unescape(page)
    experiments = [lab.entry(week["id"]).experiment for week in weeks]
    [changed] = contrasts.warnings(experiments)
    assert re.findall(r"table_(\d)", changed) == ["2", "3", "4", "5"]
    assert "From Week 2 to Week 3" in page
    assert not [place for place in (tmp_path, ROOT) if str(place) in page]
