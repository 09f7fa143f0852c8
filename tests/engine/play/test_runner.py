import pytest

from knocklab.lab import playing
from knocklab.play import runner
from knocklab.play.executors import executor as executor
from knocklab.play.executors.cores import Cores
from knocklab.play.forecast import forecast
from knocklab.play.progress import Progress, duration_text
from tests.support import experiment, played, started, sums, wait_until

GRID = {"x": "until=1:13:1", "y": "until=1:13:1"}


def test_a_grid_plays_each_unordered_pair_once(monkeypatch):
    deals = []
    real = executor.play_chunk
    monkeypatch.setattr(executor, "play_chunk", lambda *a: deals.append(len(a[2])) or real(*a))
    result = played("aggressive", "aggressive", rounds=200, **GRID)
    assert sum(deals) == 13 * 14 // 2 * 100
    assert result.matchups["rounds"].tolist() == [200] * 169


@pytest.mark.parametrize("cell", [17, 29, 84])
def test_a_cell_equals_the_match_of_its_own(cell):
    grid = played("aggressive", "aggressive", rounds=200, **GRID)
    alone = played(*grid.matchups["strategies"][cell], rounds=200)
    assert [row[1:] for row in sums(grid) if row[0] == cell] == [row[1:] for row in sums(alone)]


def test_a_job_gives_every_cell_a_few_deals_before_it_gives_any_more(lab, monkeypatch):
    sent, real = [], executor.play_chunk
    monkeypatch.setattr(executor, "play_chunk", lambda *a: sent.append(a[1:3]) or real(*a))
    spec = experiment("aggressive", "aggressive", rounds=4000, **GRID)
    lab.try_out(spec, Progress(background=True), Cores(1))
    first_long = next(place for place, (_, deals) in enumerate(sent) if deals.stop > 40)
    assert len({matchup for matchup, _ in sent[:first_long]}) == 13 * 14 // 2


def test_axes_in_step_pair_their_values():
    table = played("conservative", "aggressive", x="knock=10,20", together=True, rounds=2).matchups
    assert table["strategies"].tolist() == [
        ["conservative:knock=10", "aggressive:knock=10"],
        ["conservative:knock=20", "aggressive:knock=20"],
    ]


def test_rounds_are_rounded_up_to_whole_deals():
    assert played("dynamic", "random", players=3, rounds=100).matchups["rounds"][0] == 102


def test_a_run_cancelled_before_it_began_is_empty(lab):
    (progress := Progress()).cancel()
    result = lab.try_out(experiment("dynamic", "random"), progress)
    assert (result.status, result.matchups["rounds"][0]) == ("interrupted", 0)


def test_the_forecast_grows_with_the_work():
    small, large = (experiment("dynamic", "random", rounds=rounds) for rounds in (10**4, 10**10))
    assert forecast(large, Cores()).seconds > 1000 * forecast(small, Cores()).seconds > 0


def test_durations_read_well():
    assert list(map(duration_text, [0.2, 61, 600, 10**6])) == [
        "under a second",
        "about 61 s",
        "about 10 minutes",
        "about 12 days",
    ]


def test_a_jobs_first_write_comes_as_soon_as_every_cell_has_a_share(lab, monkeypatch):
    monkeypatch.setattr(playing, "WRITE_SECONDS", 1000)
    monkeypatch.setattr(playing, "FIRST_PICTURE_SECONDS", 0)
    spec = experiment("aggressive", "dynamic", x="until=1:6", rounds=10**9)
    job = started(lab, spec)
    wait_until(lambda: lab.find(spec.id) and any(lab.result(spec.id, brief=True).deals))
    assert min(lab.result(spec.id, brief=True).deals) >= runner.PREVIEW_DEALS
    job.cancel()
    job.wait()


def test_a_second_series_of_steps_starts_from_nothing():
    progress = Progress()
    progress.steps(1)().begin(5, 5)
    assert progress.share == 1
    progress.steps(2)().begin(1, 2)
    assert progress.share == 0.25
