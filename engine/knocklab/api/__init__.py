"""The names of `import knocklab`. docs/python.md shows them at work."""

from knocklab.api.games import (
    advise as advise,
    analyze as analyze,
    facts as facts,
    formula as formula,
    formulas as formulas,
    load_strategies as load_strategies,
    strategies as strategies,
    table as table,
)
from knocklab.api.playing import (
    match as match,
    resume as resume,
    run as run,
    sweep as sweep,
    tournament as tournament,
)
from knocklab.api.research import (
    explain as explain,
    solve as solve,
    study as study,
    theory as theory,
    tune as tune,
)
from knocklab.api.stored import (
    annotate as annotate,
    curve as curve,
    decision_times as decision_times,
    decisions as decisions,
    delete as delete,
    export as export,
    figure as figure,
    import_file as import_file,
    learn as learn,
    list_experiments as list_experiments,
    measure as measure,
    ranking as ranking,
    rounds as rounds,
    show as show,
    sql as sql,
)
from knocklab.model.errors import (
    ClusterError as ClusterError,
    InputError as InputError,
    KnocklabError as KnocklabError,
    StoreError as StoreError,
    StrategyError as StrategyError,
)
from knocklab.model.views import Move as Move
from knocklab.play.table.stepping import Table as Table
from knocklab.user_strategies.declaring import (
    choice as choice,
    integer as integer,
    integers as integers,
    real as real,
    strategy as strategy,
    switch as switch,
)
