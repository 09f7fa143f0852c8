"""Stores what only the pages of release f147184 could: curves, a formula and named rules."""

import os
from pathlib import Path

from streamlit.testing.v1 import AppTest

import knocklab
import knocklab_dashboard
from knocklab.play import jobs

os.chdir(Path(knocklab_dashboard.__file__).parents[2])


def visit(page, **query):
    app = AppTest.from_file(Path.cwd() / "streamlit_app.py", default_timeout=300)
    app.switch_page(f"dashboard/knocklab_dashboard/pages/{page}.py").query_params.update(query)
    return app.run()


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    for job in jobs.running():
        job.wait()


field = ["conservative", "marathoner", "aggressive", "dynamic"]
click(visit("turns", game="ninecard", s=field, rounds="400", keep="10"), "Run it")
knocklab.annotate(knocklab.list_experiments()["id"][0], notes="Why the curves flatten")

kept = '{name="kept", knock="deadwood < 18"}'
for name in ("Sundays", "Standard rules"):
    app = visit("compare", game="ninecard", s=[kept, "dynamic"], rule=f"penalty={len(name)}")
    next(each for each in app.text_input if each.label == "Name these rules").set_value(name)
    click(app, "Keep the rules")
click(app, "Keep")
knocklab.study("morris")
