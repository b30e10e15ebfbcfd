"""What a file or a stored blob holds is never executed, unpacked or fetched."""

import io
import json
import tarfile
import zipfile

import numpy as np
import pytest

import graphbag
from graphbag.core import codec


class Trap:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def blob(tree, **arrays):
    stream = io.BytesIO()
    np.savez(stream, tree=np.frombuffer(json.dumps(tree).encode(), np.uint8), **arrays)
    return stream.getvalue()


def test_a_blob_is_never_unpickled_and_names_no_class_but_ours(tmp_path):
    with pytest.raises(ValueError, match="pickle"):
        codec.decode(blob({"array": "a"}, a=np.array([Trap(tmp_path / "sprung")])))
    with pytest.raises(graphbag.StoreError, match="unknown to this release"):
        codec.decode(blob({"object": ["subprocess.Popen", {"dict": {}}]}))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("member", ["../a.smi", "{folder}/a.smi", "x\\..\\..\\a.smi"])
def test_an_archive_writes_nothing_anywhere(tmp_path, monkeypatch, member):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    name = member.format(folder=tmp_path)
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr(name, "CCO")
    with tarfile.open("a.tar", "w") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = 3
        archive.addfile(entry, io.BytesIO(b"CCO"))
    assert [len(graphbag.read(path).graphs.vertices) for path in ("a.zip", "a.tar")] == [3, 3]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.tar", "a.zip", "inner"]


def test_a_link_in_an_archive_is_not_followed(write, tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        link = tarfile.TarInfo("a.smi")
        link.type, link.linkname = tarfile.SYMTYPE, str(write("private.smi", "CCO"))
        archive.addfile(link)
    with pytest.raises(graphbag.InputError, match="holds no files"):
        graphbag.read(tmp_path / "a.tar")


def test_an_xml_entity_reads_no_other_file(write):
    entity = f'<!DOCTYPE g [<!ENTITY e SYSTEM "{write("private", "secret").as_uri()}">]>'
    graph = '<graph><node id="a"><data key="label">&e;</data></node></graph>'
    data = graphbag.read(write("a.graphml", f"{entity}<graphml>{graph}</graphml>"))
    assert data.graphs.vertices.texts() == ["&e;"]
