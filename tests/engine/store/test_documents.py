import pytest

from knocklab.lab.lab import Lab
from knocklab.model import limits
from knocklab.model.errors import InputError, StoreError
from tests.support import wait_until


def test_documents_are_kept_by_kind_and_key():
    documents = Lab().documents
    documents.put("rules", "Oma's", {"knock": 10})
    documents.put("rules", "club", {"names": ["Zoë", None]})
    documents.put("formula", "club", {"knock": "deadwood < 9"})
    documents.put("rules", "Oma's", {"knock": 7})
    assert list(Lab().documents.list("rules").items()) == [
        ("Oma's", {"knock": 7}),
        ("club", {"names": ["Zoë", None]}),
    ]
    assert [documents.delete("rules", "club") for _ in range(2)] == [True, False]
    assert list(documents.list("rules")) == ["Oma's"]
    assert documents.list("formula") == {"club": {"knock": "deadwood < 9"}}


def test_asking_and_refused_writes_make_no_store(db, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 10)
    assert (Lab().documents.list("rules"), Lab().documents.delete("rules", "x")) == ({}, False)
    with pytest.raises(InputError, match="limit of 10 bytes"):
        Lab().documents.put("rules", "long", {"text": "more than ten"})
    with pytest.raises(StoreError, match="read-only"):
        Lab(read_only=True).documents.put("rules", "x", {})
    assert not db.exists()


def test_a_write_that_spares_a_read_keeps_it_until_somebody_else_writes(lab):
    database, reads = lab.database, []

    def read(kind):
        wait_until(lambda: database.at_rest)
        database.remembered((kind, 1), lambda _: reads.append(kind))

    lab.documents.put("note", "a", {})
    for kind in ("spared", "other"):
        read(kind)
    with database.transaction(write=True, spared=["spared"]) as connection:
        connection.execute("DELETE FROM stored_documents")
    for kind in ("spared", "other"):
        read(kind)
    Lab(database.path).documents.put("note", "b", {})
    read("spared")
    assert reads == ["spared", "other", "other", "spared"]
