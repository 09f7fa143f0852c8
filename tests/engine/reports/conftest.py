import pytest

from knocklab.play.simulation import Simulation


@pytest.fixture
def build(cli, tmp_path):
    """Builds a report of these pieces. One that begins with $ is a block."""

    def run(*pieces, flags="--json"):
        fenced = (f"```knocklab\n{it[1:]}\n```" if it[:1] == "$" else it for it in pieces)
        (tmp_path / "report.md").write_text("\n\n".join(fenced) + "\n", "utf-8")
        return cli(f"report {flags}", tmp_path / "report.md", "--out", tmp_path / "report.html")

    return run


@pytest.fixture
def forbid_play():
    """The call returns one that allows it again."""
    with pytest.MonkeyPatch.context() as patch:

        def forbid():
            patch.setattr(Simulation, "__init__", lambda *_, **__: pytest.fail("It played."))
            return patch.undo

        yield forbid
