"""Plays a tournament. A bot that is under a time limit forfeits if it fails, and the rest go on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

import pandas as pd

from knocklab.games import find_game
from knocklab.lab.kept_formulas import spelled_out
from knocklab.lab.lab import Lab
from knocklab.lab.planning import planned
from knocklab.lab.question import Fault
from knocklab.model.errors import StoreError
from knocklab.model.league import Forfeit, League
from knocklab.model.notes import Notes
from knocklab.model.request import Request
from knocklab.play.probes.own_shares import own_shares
from knocklab.play.progress import Progress
from knocklab.play.simulation import strategies_of
from knocklab.questions.experiment import Playing
from knocklab.questions.tournament.answer import Tournament
from knocklab.questions.tournament.leagues import entrants, on_one_base, too_few
from knocklab.user_strategies.loading import as_given, up_to_date
from knocklab.user_strategies.naming import spelled_apart
from knocklab.user_strategies.versions import UnseenFileError


class PlayingTournament(Playing):
    answer_type, page = Tournament, "tournament"
    league: League | None = None  # without it, that which is stored

    @classmethod
    def of_bots(
        cls, lab: Lab, request: Request, paths: Sequence[str | Path], base: str | None
    ) -> Self:
        """With no strategies in the request, all those in these files and folders enter."""
        names, league = entrants(request.game, request.strategies, paths)
        if len(names) < 2:
            raise too_few(len(names), league or League())
        up_to_date(request.game, names)
        names = list(spelled_apart(find_game(request.game), names))
        request = spelled_out(lab, request.but(strategies=names))
        names = on_one_base(request.game, request.strategies, base)
        question = cls(spelled_out(lab, request.but(strategies=names)))
        question.league = league
        return question

    def _league(self, lab: Lab) -> League:
        stored = lab.find(self.id)
        league = League.model_validate_json(stored.body if stored else "{}")
        shares = {} if stored and stored.unchecked else league.own_shares
        return (self.league or league).model_copy(update={"own_shares": shares})

    def see_through(self, lab: Lab, notes: Notes | None, progress: Progress) -> bool:
        experiment = self.experiments[0]
        result = lab.run(experiment, notes, progress, body=self._store(lab, self._league(lab)))
        league = self._league(lab)
        is_measurable = self.request and result.status == "done" and not league.own_shares
        if is_measurable and not all(each.is_built_in for each in strategies_of(experiment)):
            shares = lab.cores.guarding(progress, own_shares, experiment, result.deals)
            league = league.model_copy(update={"own_shares": shares})
        self.body = self._store(lab, league)
        return result.reused

    def _store(self, lab: Lab, league: League) -> str:
        if (stored := lab.find(self.id)) and stored.body != league.body:
            with suppress(StoreError):  # it may be read-only
                lab.set_body(self.id, league.body)
        return league.body

    def after(self, lab: Lab, fault: Fault, is_ours: bool) -> Self:
        league, experiment = self._league(lab), self.experiments[0]
        strategy, sides = find_game(experiment.game).strategy(fault.strategy), experiment.sides
        forfeits = not isinstance(fault, UnseenFileError)
        if forfeits:
            if lab.cores.limit_for([strategy]) is None:
                raise fault
            out = Forfeit.by(strategy.name, fault, as_given(strategy.file))
            league = league.model_copy(update={"forfeits": (*league.forfeits, out)})
            sides = tuple(it for it in sides if all(p.strategy != out.strategy for p in it.parts))
        if len(sides) < 2:
            self.abandon(lab, is_ours)
            raise too_few(len(sides), league)
        following = type(self)(planned(self.request.but(strategies=[it.text for it in sides])))
        following.league = league
        self._carry_over(lab, following)
        self.abandon(lab, is_ours or forfeits)  # nothing could ever finish it
        return following

    def _carry_over(self, lab: Lab, following: Self) -> None:
        """What the others have played among themselves is not played again."""
        if lab.find(self.id) is None:
            return
        played, new = lab.result(self.id), following.experiments[0]
        places = {each.identity: index for index, each in enumerate(new.matchups)}
        old = enumerate(played.experiment.matchups)
        numbers = {index: places.get(each.identity, -1) for index, each in old}

        def renumbered(table: pd.DataFrame) -> pd.DataFrame:
            return table.assign(matchup=table["matchup"].map(numbers)).query("matchup >= 0")

        tallies, kept = renumbered(played.tallies), renumbered(lab.kept(played))
        body = following._league(lab).body
        lab.adopt(
            replace(
                played, experiment=new, status="interrupted", tallies=tallies, kept=kept, body=body
            )
        )
