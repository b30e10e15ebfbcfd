"""The formats with named values, exports, limits, and fuzzing."""

import csv
import gzip
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

import graphbag
from graphbag.core.inputs import as_bags
from graphbag.loaders import exports, limits
from samples import NITRO_FLAGS, contents, nitro_table, random_graphs, review_table, structure
from test_graph_files import GSPAN, TU, tarred, zipped
from test_gxl import edge, gxl
from test_molecules import molfile

NODES = "graph,node,label,x,class\ng1,007,C,0.5,yes\ng1,b,O,1.5,yes\ng2,b,N,2.5,no\n"
EDGES = "graph,source,target,label\ng1,007,b,single\ng1,b,007,single\n"


def pair():
    first, second = nx.Graph(name="g1", **{"class": "yes"}), nx.Graph(name="g2", **{"class": "no"})
    first.add_nodes_from([("007", {"label": "C", "x": 0.5}), ("b", {"label": "O", "x": 1.5})])
    first.add_edge("007", "b", label="single")
    second.add_node("b", label="N", x=2.5)
    return first, second


@pytest.mark.parametrize("form", ["graphml", "json", "jsonl", "csv", "xlsx", "parquet"])
def test_every_format_gives_the_same_graphs(write, tmp_path, form):
    path = tmp_path
    tables = {
        name: pd.DataFrame(csv.DictReader(text.splitlines()))
        for name, text in (("nodes", NODES), ("edges", EDGES))
    }
    if form == "graphml":
        for graph in pair():
            nx.write_graphml(graph, tmp_path / f"{graph.name}.graphml")
    elif form == "json":
        path = write(
            "a.json", json.dumps([nx.node_link_data(g, edges="links") for g in pair()], indent=2)
        )
    elif form == "jsonl":
        path = write(
            "a.jsonl", "\r\n".join(json.dumps(nx.node_link_data(g, edges="edges")) for g in pair())
        )
    elif form == "xlsx":
        with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
            for name, table in tables.items():
                table.to_excel(book, sheet_name=name, index=False)
    else:
        for name, table in tables.items():
            getattr(table, f"to_{form}")(tmp_path / f"{name}.{form}", index=False)
    data = graphbag.read(path)
    assert structure(data.graphs) == structure(graphbag.from_networkx(pair()))
    assert (data.ids.tolist(), data.classes.tolist()) == (["g1", "g2"], ["yes", "no"])


def test_gml(write):
    text = """graph [ directed 1 node [ id 4 label "C" graphics [ x 1 ] ]
        node [ id 5 label "C" ] edge [ source 5 target 4 w 2 ] ]"""
    [graph] = graphbag.read(write("a.gml", text)).graphs.to_networkx()
    assert (dict(graph.nodes(data="label")), list(graph.edges(data="w"))) == (
        {4: "C", 5: "C"},
        [(5, 4, 2)],
    )


def test_an_ambiguous_label_is_asked_for(write):
    edges = write("links.csv", "from;to;colour;shape;w\na;b;red;thin;0,5\n")
    with pytest.raises(graphbag.InputError, match="--edge-label"):
        graphbag.read(edges)
    [graph] = graphbag.read(edges, edge_label="shape", directed=True).graphs.to_networkx()
    assert list(graph.edges(data=True)) == [("a", "b", {"label": "thin", "w": 0.5})]


def test_a_stray_word_does_not_turn_numbers_into_labels(write):
    with pytest.raises(graphbag.InputError, match="line 3: 'w' holds numbers, but here '#DIV/0!'"):
        graphbag.read(write("edges.csv", "source,target,w\na,b,0.5\nb,c,#DIV/0!\n"))


def test_graphs_that_already_live_in_neo4j(store, command, name):
    create = """CREATE (:Atom {id: 1, in: $g, x: 0.5})-[:BOND]->(:Ion {id: 2, in: $g, x: 2}),
        (:Atom {id: 1, in: $h})"""
    store.query(create, write=True, g=f"{name}1", h=f"{name}2")
    cypher = f"""MATCH (a) WHERE a.in STARTS WITH '{name}' OPTIONAL MATCH (a)-[r]->()
        RETURN a.in AS graph, 'yes' AS class, a, r ORDER BY graph"""
    report = command.json(
        "load", cypher, "--format", "cypher", "--dataset", name, "--positive", "yes"
    )
    assert [report[key] for key in ("graphs", "vertices", "edges", "positive")] == [2, 3, 1, 2]
    assert dict(store.dataset(name).graphs.to_networkx()[0].nodes(data="label")) == {
        1: "Atom",
        2: "Ion",
    }
    assert "writes" in command.refusal(
        "load", "CREATE (a) RETURN 1 AS graph, a", "--format", "cypher", "--dataset", "x"
    )


@pytest.mark.parametrize("filename", ["tu", "a.gspan", "a.graphml"])
@pytest.mark.parametrize("directed", [False, True])
def test_export_then_load_gives_the_same(tmp_path, filename, directed):
    graphs = [
        nx.relabel_nodes(g, "<{}>".format)
        for g in random_graphs(0, 9, labels=["a b", "", "é"], directed=directed)
    ]
    graphs[0].add_edge("x", "x", label="y", weight=0.1)
    bags = as_bags([graphs[:4], graphs[3:], [nx.DiGraph() if directed else nx.Graph()]])
    data = graphbag.Dataset.of(
        bags,
        ids=list("=bcdefghij"),
        classes=[None, *"xyzxyzxyz"],
        labels=["positive", "negative", "unlabeled"],
    )
    exports.write_dataset(data, tmp_path / filename, None)
    assert contents(graphbag.read(tmp_path / filename)) == contents(data)


def test_an_edited_export_is_noticed(tmp_path):
    path = tmp_path / "a.gspan"
    _, sidecar = exports.write_dataset(
        graphbag.Dataset.of(graphbag.from_networkx(pair())), path, None
    )
    path.write_text(path.read_text() + "t # 2\n")
    with pytest.raises(graphbag.InputError, match="no longer matches"):
        graphbag.read(path)
    sidecar.unlink()
    assert len(graphbag.read(path).graphs) == 3


def test_molecules_and_results_through_the_command(store, command, write, tmp_path, name):
    table = write("a.csv", nitro_table().replace(",p0,", ",=cmd|x,") + "pyrrole,c1cc[nH]c1,p1,\n")
    assert command.json("load", table, *NITRO_FLAGS, "--dry-run")["bags"] == 80
    command.text("load", table, *NITRO_FLAGS, "--dataset", name)
    command.text("export", name, "--output", tmp_path / "out.sdf")
    assert contents(graphbag.read(tmp_path / "out.sdf")) == contents(store.dataset(name))
    assert all(Chem.SDMolSupplier(str(tmp_path / "out.sdf")))

    mined = store.mine(name, 0.2, max_edges=4)
    for suffix in ("smarts", "gspan"):
        command.text("export", mined.attrs["run"], "--output", tmp_path / f"found.{suffix}")
    assert (tmp_path / "found.smarts").read_text().split()[::2] == mined["smarts"].tolist()
    assert (
        graphbag.read(tmp_path / "found.gspan").graphs.edges.counts.tolist()
        == mined["edges"].tolist()
    )

    store.train(name, f"{name}-m")
    predicted = store.predict(f"{name}-m", name)
    for suffix, read in (
        ("csv", pd.read_csv),
        ("json", pd.read_json),
        ("parquet", pd.read_parquet),
    ):
        command.text("export", predicted.attrs["run"], "--output", tmp_path / f"out.{suffix}")
        back = read(tmp_path / f"out.{suffix}")
        assert back["probability"].to_numpy() == pytest.approx(predicted["probability"].to_numpy())
        assert ("'=cmd|x" if suffix == "csv" else "=cmd|x") in back["bag"].tolist()


@pytest.mark.parametrize(
    ("filename", "content"),
    [
        ("a.gz", gzip.compress(b"t # 0\n" * 100_000)),
        ("a.zip", zipped({"a.gsp": "t # 0\n" * 100_000})),
        ("a.tar.gz", tarred({"a.gsp": "t # 0\n" * 100_000})),
        ("a.gsp", "t # 0\n" + "".join(f"v {v} a\n" for v in range(101))),
        ("a.graphml", "<a>" * 101 + "</a>" * 101),
        ("a.json", '{"nodes": ' + "[" * 101 + "]" * 101 + "}"),
        ("a.jsonl", "[" * 100_000),
        ("a.gml", "graph [" * 101),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_limits(write, monkeypatch, filename, content):
    monkeypatch.setattr(limits, "HARMLESS_BYTES", 1000)
    monkeypatch.setattr(limits, "GRAPH_SIZE", 100)
    with pytest.raises(graphbag.InputError, match="limit"):
        graphbag.read(write(filename, content))


SEEDS = {
    "a.gspan": GSPAN,
    "a.nel": "n 1 a\nn 2 b\ne 1 2 x\ng G\nx 1.0\n\nn 1 c\ng H\nx -1\n",
    "a.sdf": molfile("CC=O", "a", value=1) * 2,
    "a.smi": "smiles name\nCCO a\nc1ccccc1 b\n",
    "a.csv": "id,smiles,bag,label,split\na,CC,p,positive,train\nb,CO,p,,\nc,N,q,negative,test\n",
    "b.csv": review_table()[:200],
    "edges.csv": EDGES,
    "a.gxl": gxl(edge(0, 1, w=1) + edge(1, 0, w=1), mode="directed"),
    "a.graphml": "".join(nx.generate_graphml(pair()[0])),
    "a.gml": "\n".join(nx.generate_gml(nx.path_graph(2))),
    "a.json": json.dumps(nx.node_link_data(pair()[0], edges="edges")),
    "a.jsonl": '{"id": "a", "abstract": "flow", "refs": ["b"]}\n{"id": "b", "abstract": "x"}',
    **TU,
}
SPLINTERS = [
    "",
    "\n",
    " ",
    ",",
    '"',
    "-1",
    "0",
    "9" * 25,
    "1e999",
    "nan",
    "é",
    "[]",
    "{}",
    "null",
    "<",
    "t",
    "\\ud800",
]


@pytest.mark.parametrize("filename", SEEDS)
def test_any_input_gives_a_data_set_or_a_clear_error(write, filename):
    rng, outcomes = np.random.default_rng(0), set()
    for attempt in range(200):
        text = SEEDS[filename]
        for _ in range(rng.integers(1, 4) if attempt else 0):
            start, end = np.sort(rng.integers(len(text) + 1, size=2))
            end = end if rng.random() < 0.2 else start + rng.integers(3)
            text = text[:start] + rng.choice([*SPLINTERS, text[start:end] * 2]) + text[end:]
        path = (
            write("tu.zip", zipped(TU | {filename: text}))
            if filename in TU
            else write(filename, text)
        )
        try:
            data = graphbag.read(path, skip_invalid=attempt % 2 == 1)
        except graphbag.InputError as error:
            outcomes.add("refused")
            assert "\n" not in str(error), text
        else:
            outcomes.add("read")
            assert len(structure(data.graphs)) == len(data.ids), text
            json.dumps(
                [data.ids.tolist(), data.graphs.vertices.vocabulary], ensure_ascii=False
            ).encode()
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("path", "graphs"),
    [
        ("NCI1", 4110),
        ("Mutagenicity", 4337),
        ("AIDS", 2000),
        ("MUTAG", 188),
        ("PROTEINS", 1113),
        ("Fingerprint", 2800),
        ("gspan/Chemical_340", 340),
        ("gspan/Compound_422", 422),
        ("gspan/mutagen.gsp", 684),
        ("gspan/mutagen.sdf", 684),
        ("gspan/graph.data.5", 5),
        ("NCI_balanced/33-balance.sdf.gz", 2934),
        ("DBLP_v1", 19456),
        ("MoleculeNet/BBBP.csv", 2050),
        ("MoleculeNet/HIV.csv", 41127),
        ("RateBeer", 30798),
        ("VisPub", 3683),
    ],
)
def test_real_data_loads_as_it_is(data_folder, tmp_path, path, graphs):
    data = graphbag.read(data_folder / path)
    assert len(data.graphs) == graphs
    if graphs < 3000:
        exports.write_dataset(
            data, tmp_path / "out", "sdf" if data.graphs.scheme.kind == "atoms" else "tu"
        )
        assert contents(graphbag.read(tmp_path / "out")) == contents(data)
