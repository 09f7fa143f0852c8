"""What people ask for. Flags, keywords, links, files and printed commands all follow from these.

The command line reads this file to print its help, so it imports nothing that is slow.
"""

from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, FiniteFloat

from knocklab.model import limits
from knocklab.model.frozen import Frozen

DEFAULT_SEED = 1
DEFAULT_KEEP = 1000
DEFAULT_MARGIN = 0.1
DEFAULT_TRIALS = 200
DEFAULT_COSTLIEST = 5
UNTIL_PATIENCE = 1000  # a run with a goal ends after this many times the game's usual rounds
AXIS = "KEY=START:END:STEP"


def _help(text: str, placeholder: str | None = None, **bounds: Any) -> Any:
    return Field(description=text, title=placeholder, **bounds)


Texts = Annotated[tuple[str, ...], BeforeValidator(lambda it: [it] if isinstance(it, str) else it)]
Strategies = Annotated[Texts, _help("Each is a name, or name:key=value,key=value.")]
Rounds = Annotated[int | None, _help("Rounds of each matchup, rounded up to whole deals.")]
Games = Annotated[int | None, _help("Play this many whole games in place of single rounds.")]
Players = Annotated[int | None, _help("The last strategy fills the table up to this.")]
Seed = Annotated[int, _help("Picks the deals.")]
Keep = Annotated[int, _help("Single rounds to store of each matchup.")]
Until = Annotated[
    FiniteFloat | Literal["decided"] | None,
    _help("Stop at ± POINTS, or once decided. --rounds is then the most.", "POINTS|decided"),
]
Margin = Annotated[
    FiniteFloat | None,
    _help(f"With --until decided: this near counts as equal ({DEFAULT_MARGIN}).", "POINTS"),
]


class Asked(Frozen):
    """The fields are the keys of an experiment file. Their order is that of a printed command."""

    KIND: ClassVar[str]

    game: Annotated[str, _help("A game that `strategies` lists.")]
    rules: Annotated[dict[str, Any], _help("A house rule. May be repeated.", "KEY=VALUE")] = {}

    @property
    def kind(self) -> str:
        return self.KIND

    def but(self, **changes: object) -> Self:
        return self.of(**{**self.model_dump(), **changes})


class Request(Asked):
    """For one experiment: a match, a sweep or a tournament."""

    strategies: Strategies
    rounds: Rounds = None
    games: Games = None
    players: Players = None
    seed: Seed = DEFAULT_SEED
    keep: Keep = DEFAULT_KEEP
    x: Annotated[
        str | None,
        _help(
            "KEY is first.NAME, second.NAME, rule.NAME or players, and a bare NAME is the first "
            "strategy's. The end is included. Or KEY=A,B,C.",
            AXIS,
        ),
    ] = None
    y: Annotated[str | None, _help("The same. A bare NAME is the second strategy's.", AXIS)] = None
    together: Annotated[bool, _help("Move both axes in step. --y then defaults to --x.")] = False
    tournament: bool = False
    until: Until = None
    margin: Margin = None

    @property
    def kind(self) -> str:
        return "tournament" if self.tournament else "match" if self.x is None else "sweep"


class CurvesRequest(Asked):
    KIND = "curves"

    strategies: Strategies
    against: Annotated[str | None, _help("Whom each plays: a strategy, or itself.", "STRATEGY")] = (
        None
    )
    rounds: Rounds = None
    games: Games = None
    players: Players = None
    seed: Seed = DEFAULT_SEED
    keep: Keep = DEFAULT_KEEP
    until: Until = None
    margin: Margin = None


class TuneRequest(Asked):
    KIND = "tuning"

    against: Annotated[
        Texts,
        _help(
            "The opponent. Repeat it for a field.",
            "STRATEGY",
            min_length=1,
            max_length=limits.MAX_TUNING_FIELD,
        ),
    ]
    strategy: Annotated[str | None, _help("Where to start. Without it: a best reply.")] = None
    reply: Annotated[
        bool,
        _help(
            "Let the strong built-in strategies and a solved knock compete, as without STRATEGY."
        ),
    ] = False
    free: Annotated[Texts, _help("A parameter to search. May be repeated.", "KEY[=VALUES]")] = ()
    trials: Annotated[int, _help("Strategies to try.", ge=1, le=limits.MAX_TRIALS)] = DEFAULT_TRIALS
    rounds: Annotated[int | None, _help("Of a trial. Fresh deals get ten times that.")] = None
    ladder: Annotated[
        int, _help("Reply to each reply, for this many rungs.", ge=1, le=limits.MAX_RUNGS)
    ] = 1
    players: Players = None
    seed: Seed = DEFAULT_SEED


class SolveRequest(Asked):
    KIND = "solving"

    strategy: Annotated[str, _help("Whose draw and discard to keep.")]
    equilibrium: Annotated[bool, _help("Reply to each reply, until none gains.")] = False
    against: Annotated[str | None, _help("Find the best reply to this one.", "STRATEGY")] = None
    players: Annotated[int, _help("At the table.")] = 2
    rounds: Annotated[int | None, _help("Behind each reply, and behind each score.")] = None
    seed: Seed = DEFAULT_SEED


class ExplainRequest(Asked):
    KIND = "explanation"

    first: Annotated[str, _help("The strategy whose edge is to be explained.")]
    second: Annotated[str, _help("Its opponent.")]
    players: Annotated[int, _help("The second strategy fills the table up to this.")] = 2
    rounds: Annotated[int | None, _help("Of the match, and of each hybrid.")] = None
    seed: Seed = DEFAULT_SEED
    costliest: Annotated[int, _help("How many costly decisions to list.")] = DEFAULT_COSTLIEST


class StudyRequest(Asked):
    KIND = "study"

    game: Annotated[str, _help("The first game without it.")] = ""
    players: Players = None
    seed: Seed = DEFAULT_SEED


def _one_line(name: str) -> str:
    return " ".join("".join(it if it.isprintable() else " " for it in name).split())


class ReviewRequest(Asked):
    KIND = "review"

    strategies: Annotated[
        Texts, _help("Who sat with you: your partner if you had one, and then the opponents.")
    ]
    deal: Annotated[int, _help("As in the link of Play.", ge=0, le=limits.MAX_SEED)] = 0
    seat: Annotated[int, _help("Yours, counted from 0.", ge=0)] = 0
    moves: Annotated[str, _help("Your own actions, with a dot between them.", "A.B.C")] = ""
    undone: Annotated[
        Texts, _help("Moves that you took back, after the first N. May be repeated.", "N:A.B")
    ] = ()
    player: Annotated[
        str,
        _help("Your name.", "NAME", max_length=limits.MAX_PLAYER_LENGTH),
        AfterValidator(_one_line),
    ] = ""
    players: Players = None
    seed: Seed = DEFAULT_SEED


class Form(NamedTuple):
    """How the command and the function for one kind of answer spell its request."""

    command: str
    model: type[Asked]
    arguments: tuple[str, ...]  # the fields that go by position
    left_out: tuple[str, ...] = ()

    @property
    def keywords(self) -> list[str]:
        taken = (*self.arguments, *self.left_out)
        return [name for name in self.model.model_fields if name not in taken]


_FIELD, _NO_AXES = ("game", "strategies"), ("tournament", "x", "y", "together")
FORMS = {
    "match": Form("match", Request, _FIELD, _NO_AXES),
    "sweep": Form("sweep", Request, _FIELD, ("tournament",)),
    "tournament": Form("tournament", Request, _FIELD, _NO_AXES),
    "curves": Form("curves", CurvesRequest, _FIELD),
    "tuning": Form("tune", TuneRequest, ("game", "strategy")),
    "solving": Form("solve", SolveRequest, ("game", "strategy")),
    "explanation": Form("explain", ExplainRequest, ("game", "first", "second")),
    "study": Form("study", StudyRequest, ("game",)),
    "review": Form("review", ReviewRequest, _FIELD),
}
FORM_OF = {form.command: form for form in FORMS.values()}
