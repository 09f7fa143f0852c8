"""Pins the newest store format: run it as a module, once before a release."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import knocklab
from knocklab.store.format import migrations
from tests.engine.store.test_database import FORMATS, contents

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        db = Path(folder) / "old.duckdb"
        for rounds in (100, 300):  # the second shares the first's kept rounds
            knocklab.match("ninecard", "dynamic", "random", rounds=rounds, title="Zoë's", db=db)
        knocklab.sweep("ninecard", "conservative", "thumb", "knock=25,30", rounds=60, db=db)
        knocklab.tune("ninecard", "conservative", against="dynamic", trials=4, rounds=40, db=db)
        knocklab.curves("ninecard", "thumb", "dynamic", rounds=40, db=db)
        knocklab.tournament("ninecard", "thumb", "dynamic", "wary", rounds=40, db=db)
        with ZipFile(FORMATS / f"{len(migrations())}.zip", "w", ZIP_DEFLATED) as packed:
            packed.write(db, db.name)
            packed.writestr("contents.json", json.dumps(contents(db)))
