import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from graphbag.queries import catalog
from stored import delete_all, snapshot, strays

# Written by release 0.1.0 from the samples of this suite. Never make it again: add a new one.
FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1.zip"
EXPECTED = FORMAT_1.with_suffix(".json")


@pytest.fixture
def restored(store):
    yield store.restore(FORMAT_1)["restored"]
    delete_all(store, lambda name: name.startswith("v1-"))


def rewritten(path, old, new):
    with zipfile.ZipFile(FORMAT_1) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return path


def test_format_1_opens_whole(store, restored):
    expected = json.loads(EXPECTED.read_text())
    assert {name: counts for name, (counts, _) in snapshot(store, "v1-").items()} == expected[
        "counts"
    ]
    for name, (dataset, scores) in expected["scores"].items():
        model, data = store.model(name), store.dataset(dataset)
        if hasattr(model, "decision_function"):
            found = model.decision_function(data.bags if hasattr(model, "assess") else data.graphs)
        else:
            found = model.transform(data.graphs)
        assert np.ravel(found)[: len(scores)] == pytest.approx(scores, abs=1e-3), name
    assert store.explain("v1-default", "v1-pools", "p0").source
    assert store.query("subgraph-in-graph", run="v1-mined")["in_subgraph"].any()


def test_a_backup_restores_and_never_overwrites_unasked(
    store, restored, command, tmp_path, monkeypatch
):
    path = tmp_path / "all.zip"
    before, everything = snapshot(store, "v1-"), catalog.entries
    with monkeypatch.context() as patch:  # leave the other tests' data out of it
        patch.setattr(
            catalog, "entries", lambda *x: [e for e in everything(*x) if e.name in restored]
        )
        assert command.json("db", "backup", path)["saved"] == restored
    assert "--replace" in command.refusal("db", "backup", path)
    assert "--replace" in command.refusal("db", "restore", path)
    store.mine("v1-pools", 0.5, name="v1-later")
    assert "'v1-later'" in command.refusal("db", "restore", path, "--replace")
    command.text("db", "restore", path, "--replace", "--yes")
    assert (snapshot(store, "v1-"), strays(store)) == (before, 0)


def test_bad_backups_change_nothing(store, command, write, tmp_path):
    newer = rewritten(tmp_path / "newer.zip", b'"format": 1', b'"format": 2')
    assert "Upgrade graphbag" in command.refusal("db", "restore", newer)
    assert "damaged" in command.refusal(
        "db", "restore", write("cut.zip", FORMAT_1.read_bytes()[:-99])
    )
    injected = rewritten(tmp_path / "injected.zip", b'["Bag"', b'["Bag) DETACH DELETE (x"')
    assert "never writes" in command.refusal("db", "restore", injected)
    assert (snapshot(store, "v1-"), strays(store)) == ({}, 0)
