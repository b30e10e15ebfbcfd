from collections import Counter

import pytest

import graphbag
from samples import structure
from test_graph_files import tarred


def gxl(edges="", symbol="C  ", mode="undirected", doctype='SYSTEM "http://127.0.0.1:9/gxl.dtd"'):
    nodes = "".join(
        f'<node id="_{i}"><attr name="symbol"><Int>{symbol}</Int></attr>'
        f'<attr name="x"><string>{i}.5</string></attr></node>'
        for i in range(2)
    )
    graph = f'<graph edgemode="{mode}">{nodes}{edges}</graph>'
    return f'<?xml version="1.0"?><!DOCTYPE gxl {doctype}><gxl>{graph}</gxl>'


def edge(source, target, **values):
    attributes = "".join(f'<attr name="{k}"><float>{v}</float></attr>' for k, v in values.items())
    return f'<edge from="_{source}" to="_{target}">{attributes}</edge>'


def cxl(**classes):
    entries = "".join(
        f'<print file="{name}.gxl" class="{value} "/>' for name, value in classes.items()
    )
    return f'<GraphCollection><anything count="99">{entries}</anything></GraphCollection>'


def test_an_archive_of_several_sets(write):
    files = {f"{name}.gxl": gxl(edge(0, 1, valence=2)) for name in "abcd"}
    files |= {
        "train.cxl": cxl(a="TA"),
        "valid.cxl": cxl(b="L"),
        "test.cxl": cxl(a="TA", b="L", c="A"),
    }
    path = write(
        "x.tar.gz",
        tarred({f"{top}/{name}": x for top in ("HIGH", "LOW") for name, x in files.items()}),
    )
    with pytest.raises(graphbag.InputError, match=r"--subset: 'HIGH', 'LOW'"):
        graphbag.read(path)
    data = graphbag.read(path.parent, subset="high", class_map=write("map.csv", "TA,A\nA,A\nL,L\n"))
    assert dict(zip(data.ids, zip(data.classes, data.splits, strict=True), strict=True)) == {
        "a": ("A", "train"),
        "b": ("L", "validation"),
        "c": ("A", "test"),
    }
    assert structure(data.graphs)[0][1:] == (
        {"_0": [("label", "C"), ("x", 0.5)], "_1": [("label", "C"), ("x", 1.5)]},
        [(["_0", "_1"], [("label", "2")])],
    )


@pytest.mark.parametrize(("back", "directed"), [(-0.5, False), (0.7, True)])
def test_edges_listed_both_ways_fold_only_if_nothing_is_lost(write, back, directed):
    path = write("a.gxl", gxl(edge(1, 0, orient=back) + edge(0, 1, orient=0.5), mode="directed"))
    graphs = graphbag.read(path).graphs
    assert (graphs.directed, graphs.edges.attributes[-1, 0], len(graphs.edges)) == (
        directed,
        0.5,
        1 + directed,
    )
    assert len(graphbag.read(path, directed=True).graphs.edges) == 2


def test_entities_are_never_expanded_or_fetched(write):
    secret = write("secret.txt", "swordfish")
    doctype = f'[<!ENTITY a "boom"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "{secret.as_uri()}">]'
    [label] = graphbag.read(
        write("a.gxl", gxl(symbol="&b;&c;&lt;", doctype=doctype))
    ).graphs.vertices.vocabulary
    assert label == "&b;&c;<"
    named = gxl(doctype=doctype).replace('"_0"', '"&b;"')
    assert graphbag.read(write("b.gxl", named)).graphs.ids_of(0) == ["&b;", "_1"]


def test_a_bad_file_is_named_or_skipped(write):
    write("set/good.gxl", gxl())
    folder = write("set/bad.gxl", gxl()[:-9]).parent
    with pytest.raises(graphbag.InputError, match=r"bad.gxl: not well-formed"):
        graphbag.read(folder)
    assert graphbag.read(folder, skip_invalid=True).ids.tolist() == ["good"]


@pytest.mark.parametrize(
    ("folder", "subset", "sizes"),
    [
        ("IAM_AIDS", None, (250, 250, 1500)),
        ("IAM_Letter", "LOW", (750, 750, 750)),
        ("IAM_Mutagenicity", None, (1500, 500, 2337)),
        ("IAM_Fingerprint", None, (500, 300, 1999)),
    ],
)
def test_the_iam_sets(data_folder, folder, subset, sizes):
    counts = Counter(graphbag.read(data_folder / folder, subset=subset).splits)
    assert (counts["train"], counts["validation"], counts["test"]) == sizes
