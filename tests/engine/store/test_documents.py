import pytest

from knocklab.lab.lab import Lab
from knocklab.model import limits
from knocklab.model.errors import InputError, StoreError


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
