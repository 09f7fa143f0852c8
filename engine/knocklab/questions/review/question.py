"""A person's game as a question. Its id leaves the moves out, so one row holds it as it grows."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Self

from knocklab.games import find_game
from knocklab.lab.house_rules import changed_rules
from knocklab.lab.lab import Lab
from knocklab.lab.links import Query, query_of
from knocklab.lab.planning import planned
from knocklab.lab.playing import finished
from knocklab.lab.question import Inquiry
from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.notes import Notes
from knocklab.model.request import DEFAULT_SEED, Request, ReviewRequest
from knocklab.model.study import Figure
from knocklab.play.executors.cores import Cores
from knocklab.play.forecast import Forecast
from knocklab.play.progress import Progress
from knocklab.play.table.human_game import Decision, HumanGame, actions_in, actions_text
from knocklab.questions.review.answer import Reviewed, request_of, review_in
from knocklab.questions.review.findings import Review, Round
from knocklab.questions.review.judging import Judge, assumed_at
from knocklab.questions.review.lines import ending_of, has_played, lines_of, moved_on, rounds_among
from knocklab.store import entries, writing
from knocklab.store.entries import Entry
from knocklab.verdicts.words import listed

SECONDS_A_MOVE = 0.3  # about, to judge it
# What Play reads at every click. Reading it again after every move would slow the table.
SPARED = ("documents", "knocks")


def _own_side(game: Game) -> list[str]:
    """Where there is no partner, the person's side needs a strategy that never plays."""
    return [game.showcase.assumed_strategy] * (game.seats_per_side == 1)


def table_request(played: ReviewRequest) -> Request:
    """The match that the person sat in on, as its first side."""
    game = find_game(played.game)
    keys = played.model_dump(include={"game", "rules", "players", "seed"})
    length = {"games": 1} if game.whole_game else {}
    return Request.of(**keys, **length, strategies=[*_own_side(game), *played.strategies])


def table_link(played: ReviewRequest, moves: str) -> Query:
    """The keys that bring up this game after these moves, on Play and on Replay."""
    own = {"deal": played.deal, "seat": played.seat, "player": played.player, "moves": moves}
    query = query_of(table_request(played)) | {
        key: [str(it)] for key, it in own.items() if it != ""
    }
    return query | {"players": [str(played.players)]} if played.players else query


class Reviewing(Inquiry[ReviewRequest]):
    answer_type, page, id_key = Reviewed, "coach", "review"

    def __init__(self, request: ReviewRequest) -> None:
        self.game = game = find_game(request.game)
        if len(request.strategies) < game.seats_per_side:
            whom = "your partner and the opponents" if game.seats_per_side > 1 else "an opponent"
            raise InputError(f"Name {whom}.")
        self.table = table = planned(table_request(request))
        if not request.seat < (seats := table.rotations * game.seats_per_side):
            raise InputError(f"There is no seat {request.seat}: they run from 0 to {seats - 1}.")
        read, name = game.notation.read_action, game.notation.action_name
        self.request = request.but(
            game=game.name,
            strategies=[side.text for side in table.sides[len(_own_side(game)) :]],
            players=table.rotations if table.rotations > 2 else None,
            rules=changed_rules(game, request.rules),
            moves=actions_text(name(read(each)) for each in lines_of(request)[-1]),
        )
        self.experiments, self.method = [table], (request.deal, request.seat, request.player)
        opponents = dict.fromkeys(side.label for side in table.sides[1:])
        self.subject = f"A game against {listed(list(opponents))}"

    @classmethod
    def at_table(cls, match: Request, **keys: object) -> Self:
        """The reverse of `table_request`."""
        others = match.strategies[len(_own_side(find_game(match.game))) :]
        same = match.model_dump(include={"game", "rules", "players", "seed"})
        return cls(ReviewRequest.of(**same, **keys, strategies=others))

    @property
    def entry(self) -> Entry:
        entry, player = super().entry, self.request.player
        seated = self.table.sides[len(_own_side(self.game)) :]
        return replace(
            entry,
            description=entry.description + f", played by “{player}”" * bool(player),
            strategies=sorted({side.strategy for side in seated}),
            body=Review(outline=self.table.outline).model_dump_json(exclude_defaults=True),
        )

    @classmethod
    def continues(cls, later: Entry, earlier: Entry) -> bool:
        if later.kind != earlier.kind or later.specification == earlier.specification:
            return False
        ours, theirs = request_of(later), request_of(earlier)
        return ours.undone[: len(theirs.undone)] == theirs.undone and has_played(ours, theirs.moves)

    def forecast(self, lab: Lab, cores: Cores, progress: Progress | None = None) -> Forecast:
        return Forecast(SECONDS_A_MOVE * len(actions_in(self.request.moves)))

    def replayed(self, moves: str, deal: int | None = None) -> HumanGame:
        """Up to the person's next decision, or the end of the game."""
        deal = self.request.deal if deal is None else deal
        human_game = HumanGame(self.table, deal, self.request.seat)
        human_game.go_on(actions_in(moves))
        human_game.deal_on()
        return human_game

    def keep(self, lab: Lab, finished_rounds: int | None = None) -> tuple[bool, bool]:
        """Store the moves. Returns whether the review was up to date before, and is so now.

        A table knows its `finished_rounds`, and spares a review of each move by saying so.
        """
        with lab.database.transaction(write=True, spared=SPARED) as connection:
            if (stored := entries.find(connection, self.id)) is None:
                stored = writing.add_answer(
                    connection, replace(self.entry, done=finished_rounds == 0)
                )
            before = request_of(stored)
            if (after := moved_on(before, self.request.moves)) == before:
                return stored.done, stored.done
            is_judged = len(review_in(stored.body).standing) == finished_rounds
            done = stored.done and is_judged and after.undone == before.undone
            entries.update(connection, stored, specification=after.model_dump_json(), done=done)
        return stored.done, done

    def see_through(self, lab: Lab, notes: Notes | None, progress: Progress) -> bool:
        if not (
            (stored := lab.find(self.id)) and has_played(request_of(stored), self.request.moves)
        ):
            for line in lines_of(self.request):  # an illegal move must not be stored
                self.replayed(actions_text(line))
            if stored:
                self.keep(lab)

        def work(entry: Entry, _: object) -> bool:
            try:
                while not self._catch_up(lab, progress):
                    pass
            except CancelledError:
                return False
            return True

        again = stored is not None and stored.unchecked
        return lab.see_through(self.entry, self.table, work, notes, progress, again=again)

    def _judge(self, lab: Lab, progress: Progress) -> Judge:
        """It leaves a core to the table, where the person plays on meanwhile."""
        progress.detail, threads = "Reviewing", max(lab.cores.here - 1, 1)
        return Judge(assumed_at(self.table), threads, stopped=lambda: progress.cancelled)

    def judged(
        self, lab: Lab, round: Round, decisions: Sequence[Decision], progress: Progress
    ) -> Round:
        judge, step = self._judge(lab, progress), progress.steps(len(decisions))
        return round.but(decisions=tuple(judge(each) for each in decisions if step()))

    def _catch_up(self, lab: Lab, progress: Progress) -> bool:
        """Judge the finished rounds that the stored review lacks. False if play went on since."""
        stored, judge = lab.entry(self.id), self._judge(lab, progress)
        earlier = Review() if stored.unchecked else review_in(stored.body)
        lines = [self.replayed(actions_text(line)) for line in lines_of(request_of(stored))]
        found, known = rounds_among(lines), {it.key: it.decisions for it in earlier.rounds}
        missing = [(round, decisions) for round, decisions in found if round.key not in known]
        step = progress.steps(len(missing) + 1)
        par, assumed = earlier.par or _par(lab, judge, step()), judge.assumed.sides

        def store(*, is_last: bool) -> bool:
            review = Review(
                rounds=tuple(it.but(decisions=known[it.key]) for it, _ in found if it.key in known),
                par=par,
                assumed=tuple(side.label for side in assumed),
                ending=ending_of(lines[-1]),
                outline=self.table.outline,
            )
            body = review.model_dump_json()
            with lab.database.transaction(write=True, spared=SPARED) as connection:
                now = entries.get(connection, self.id)
                done = is_last and now.specification == stored.specification
                entries.update(connection, now, body=body, done=done, unchecked=False)
            return done

        for count, (round, decisions) in enumerate(missing):
            if count:
                store(is_last=False)
            known[round.key] = self.judged(lab, round, decisions, step()).decisions
        return store(is_last=True)


def _par(lab: Lab, judge: Judge, progress: Progress) -> Figure:
    """A search expects the best reply, so an opponent's slip counts as luck."""
    if (game := find_game(judge.assumed.game)).adviser:
        return Figure.exact(0)
    deals = max(game.showcase.samples // judge.assumed.rotations, 2)
    match = judge.assumed.but(deals=deals, whole_games=False, keep=0, seed=DEFAULT_SEED)
    result = finished(lab.try_out(match, progress, Cores(judge.threads)))
    return Figure.of(result.matchups.iloc[0])
