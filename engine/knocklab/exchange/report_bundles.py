"""A report's bundle: its Markdown, and an ordinary bundle of each answer that it shows."""

import io
import zipfile
from typing import NamedTuple

from knocklab.exchange import bundles
from knocklab.exchange.bundle_checks import damaged
from knocklab.exchange.files import decoded
from knocklab.model import limits
from knocklab.model.notes import Notes
from knocklab.questions.report.answer import Report
from knocklab.questions.report.keeping import Written
from knocklab.questions.report.markdown import tidied

TEXT, ANSWERS = "report.md", "answers/"


class Unpacked(NamedTuple):
    manifest: bundles.OfReport
    written: Written
    answers: list[bundles.Unpacked]


def pack(report: Report) -> bytes:
    """Of what people wrote on its answers, it shows the titles alone."""
    pins = {each.block.source: each.ids for each in report.planned if each.ids}
    keys = {"id": report.id, "done": report.entry.done, "notes": report.notes, "pins": pins}
    manifest = bundles.OfReport.of(format=bundles.REPORT, **keys)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr(bundles.MANIFEST, manifest.model_dump_json(indent=2, exclude_none=True))
        bundle.writestr(TEXT, report.written.text)
        for id, answer in report.shown.items():
            inner = bundles.pack(answer, Notes.of(title=answer.notes.title))
            bundle.writestr(f"{ANSWERS}{id}.zip", inner, zipfile.ZIP_STORED)
    return packed.getvalue()


def unpack(data: bytes) -> Unpacked | None:
    """None for any other bundle."""
    with bundles.opened(data) as (bundle, root, manifest):
        if not isinstance(manifest, bundles.OfReport):
            return None
        text = bundles.member(bundle, root + TEXT).read(limits.MAX_REPORT_BYTES + 4)
        names = [it for it in bundle.namelist() if it.startswith(root + ANSWERS) and it[-1] != "/"]
        if len(names) > limits.MAX_REPORT_ANSWERS:
            raise damaged(f"it holds more than {limits.MAX_REPORT_ANSWERS} answers")
        inner = list(map(bundle.read, names))
        bundles.check_size(*(zipfile.ZipFile(io.BytesIO(each)) for each in inner))
        written = Written.of(text=tidied(decoded(text)), pins=manifest.pins)
        return Unpacked(manifest, written, list(map(bundles.unpack, inner)))
