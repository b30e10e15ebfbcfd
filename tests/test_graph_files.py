"""gSpan, NEL and TU files, as people save them."""

import gzip
import io
import tarfile
import zipfile

import pytest

import graphbag
from samples import contents, structure

GSPAN = "t # 0\nv 0 C\nv 1 O\nv 2 C\ne 0 1 a\ne 1 2 b\nt # 1\nv 0 N\n"
TU = {
    "X_A.txt": "1, 2\n2, 1\n3,4\n4,3\n",
    "X_graph_indicator.txt": "1\n1\n3\n3\n3\n",
    "X_graph_labels.txt": "0\n1\n0\n1\n",
    "X_node_labels.txt": "5, 1\n6, 1\n5, 1\n5, 2\n7, 0\n",
    "X_node_attributes.txt": " 0.5, 1\n1.5,2\n2.5,3\n3.5,4\n4.5,5\n",
}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


def tarred(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return stream.getvalue()


def test_gspan(write):
    first, second = graphbag.read(write("g.txt", GSPAN)).graphs.to_networkx()
    assert dict(first.nodes(data="label")) == {0: "C", 1: "O", 2: "C"}
    assert list(first.edges(data="label")) == [(0, 1, "a"), (1, 2, "b")]
    assert dict(second.nodes(data="label")) == {0: "N"}


@pytest.mark.parametrize(
    ("filename", "content"),
    [
        ("crlf", GSPAN.replace("\n", "\r\n")),
        ("cr", GSPAN.replace("\n", "\r")),
        ("bom", "\ufeff" + GSPAN),
        ("blank lines and padding", GSPAN.replace("\n", " \n\n\t").replace(" ", "  ")),
        ("terminator", GSPAN + "t # -1\n"),
        ("both ways", GSPAN.replace("e 0 1 a", "e 0 1 a\ne 1 0 a")),
        ("unordered", GSPAN.replace("v 0 C\nv 1 O", "v 1 O\nv 0 C\nv 1 O")),
        ("g.gz", gzip.compress(GSPAN.encode())),
        ("g.zip", zipped({"a/g.txt": GSPAN, "__MACOSX/._g.txt": "x", "README": "hello"})),
        ("g.tar.gz", tarred({"./g.txt": GSPAN})),
    ],
)
def test_the_same_as_the_clean_file(write, filename, content):
    clean = contents(graphbag.read(write("clean", GSPAN)))
    assert contents(graphbag.read(write(filename, content))) == clean


def test_ids_and_classes_in_headers(write):
    data = graphbag.read(write("g", "t # 007 yes\nv 5 a b\nv 9 c\ne 5 9\nt # NA no\nt # 1e3 * 4\n"))
    assert data.ids.tolist() == ["007", "NA", "1e3"]
    assert data.classes.tolist() == ["yes", "no", None]
    assert dict(data.graphs.to_networkx()[0].nodes(data="label")) == {5: "a b", 9: "c"}


def test_repeated_graph_ids_are_never_merged_away(write):
    data = graphbag.read(write("g", "t # 0 1\nv 0 a\nt # 0 -1\nv 0 a\n"))
    assert data.classes.tolist() == ["1", "-1"]


def test_loops_parallels_and_directions_are_kept(write):
    path = write("g", "t # 0\nv 0 a\nv 1 a\ne 0 0 x\ne 0 1 x\ne 1 0 x\ne 0 1 y\n")
    assert len(graphbag.read(path).graphs.edges) == 3
    assert len(graphbag.read(path, directed=True).graphs.edges) == 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("e 0 7 a", "no vertex '7'"),
        ("v 0 Z", "declared twice"),
        ("what", "not a vertex"),
        ("e 0", "not a vertex"),
    ],
)
def test_a_bad_record_is_named_or_skipped(write, line, cause):
    path = write("g.txt", GSPAN + line)
    with pytest.raises(graphbag.InputError, match=rf"g.txt, line 9: .*{cause}.*--skip-invalid"):
        graphbag.read(path)
    data = graphbag.read(path, skip_invalid=True)
    assert data.ids.tolist() == ["0"]
    assert "line 9" in data.notes[-1]


def test_nel(write):
    text = "n 1 a\nn 2 b\ne 1 2 x\ng Graph 7\nx 1.0\n\ng empty\nx -1\n\nn 1 c\ng last\nx 1.0\n"
    data = graphbag.read(write("g.nel", text))
    assert data.ids.tolist() == ["Graph 7", "empty", "last"]
    assert data.classes.tolist() == ["1.0", "-1", "1.0"]
    assert data.graphs.vertices.counts.tolist() == [2, 0, 1]


def test_tu_keeps_empty_graphs_and_classes_aligned(write):
    data = graphbag.read(write("x.zip", zipped(TU)), positive=0)
    assert data.graphs.vertices.counts.tolist() == [2, 0, 3, 0]
    assert data.labels.tolist() == ["positive", "unlabeled", "positive", "unlabeled"]
    _, vertices, edges = structure(data.graphs)[2]
    assert vertices[4] == [("attribute_0", 3.5), ("attribute_1", 4.0), ("label", "5 2")]
    assert edges == [(["3", "4"], [("label", "")])]


@pytest.mark.parametrize(
    ("filename", "text", "cause"),
    [
        ("X_A.txt", "1,2\n1,3\n", "line 2: .*no vertex '3'"),
        ("X_A.txt", "1,2\n1,9\n", "line 2: a vertex number"),
        ("X_A.txt", "1,2\n\n1,x\n", "line 3: .*numbers"),
        ("X_node_labels.txt", "1\n", "1 lines, but 5"),
    ],
)
def test_bad_tu(write, filename, text, cause):
    with pytest.raises(graphbag.InputError, match=cause):
        graphbag.read(write("x.zip", zipped(TU | {filename: text})))


@pytest.mark.parametrize(
    ("filename", "content", "cause"),
    [
        ("g.gsp", GSPAN.encode("utf-16"), "not UTF-8"),
        ("g.gz", gzip.compress(GSPAN.encode())[:-12], "Cannot read"),
        ("g.zip", b"nonsense", "Cannot read"),
        ("g.txt", b"", "empty"),
        ("two.zip", zipped({"a.gsp": GSPAN, "b.gsp": GSPAN}), "--subset"),
    ],
)
def test_unreadable_files(write, filename, content, cause):
    with pytest.raises(graphbag.InputError, match=cause):
        graphbag.read(write(filename, content))
