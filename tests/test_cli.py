import csv
import subprocess
import sys

import pytest

import graphbag
from samples import NITRO_FLAGS, nitro_table


def test_the_main_job(command, write, tmp_path, name):
    loaded = command.json(
        "load", write("pools.csv", nitro_table()), "--dataset", name, *NITRO_FLAGS
    )
    assert (loaded["bags"], loaded["positive"]) == (80, 20)
    assert command.json("mine", name, "--min-support", "20%", "--top", 5)["patterns"] == 5
    trained = command.json("train", name, "--name", f"{name}-m", "--method", "pumgl", "--top", 20)
    command.text("predict", f"{name}-m", name, "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    assert list(rows[0]) == ["bag", "probability", "label", "witness"]
    probabilities = [float(row["probability"]) for row in rows]
    assert probabilities == sorted(probabilities, reverse=True)
    assert all(row["witness"].startswith(f"m{row['bag'][1:]}-") for row in rows)
    cypher = """MATCH (:Run {name: $m})-[:HAS_ITERATION]->()-[:ASSIGNED]->(w:Weight)-[:OF]->(:Bag)
        RETURN count(w) AS n"""
    assert command.json("query", cypher, "--param", f"m={name}-m") == [
        {"n": 80 * trained["iterations"]}
    ]
    assert command.json("show", f"{name}-m")["parameters"]["max_edges"] == 10
    assert f"{name}-m" in command.text("list")
    assert "--yes" in command.refusal("delete", name)
    assert len(command.json("delete", name, "--yes")["deleted"]) == 4


def test_mining_writes_patterns_and_their_counts(command, write, tmp_path, name):
    command.text("load", write("a.smi", "CCC propane\nCCO ethanol\nO water\n"), "--dataset", name)
    files = ("--output", tmp_path / "all.gspan", "--counts", tmp_path / "counts.csv")
    assert command.json("mine", name, "--min-support", 2, *files)["patterns"] == 1
    assert (tmp_path / "all.gspan").read_text() == "t # 0 * 2\nv 0 C\nv 1 C\ne 0 1 single\n"
    assert (tmp_path / "counts.csv").read_text() == "graph,rank,count\npropane,1,2\nethanol,1,1\n"
    assert command.json("mine", name, "--min-support", 3, *files)["patterns"] == 0
    assert (tmp_path / "counts.csv").read_text() == "graph,rank,count\n"


def test_help_imports_nothing_heavy():
    script = "import sys, graphbag.cli; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"numpy", "neo4j", "pandas"}.isdisjoint(imported)


def test_a_new_process_compiles_nothing_again(command, pools):
    words = ["train", pools, "--name", f"{pools}-m", "--replace"]
    command.text(*words)
    done = subprocess.run([sys.executable, "-m", "graphbag", *words], capture_output=True)
    assert (done.returncode, b"Compiling" in done.stderr) == (0, False)


def test_bad_input_gets_one_line_and_stores_nothing(command, write, name):
    path = write("pools.csv", nitro_table() + "bad,C1CC,p1,\n")
    assert "pools.csv, line" in command.refusal("load", path, "--dataset", name, *NITRO_FLAGS)
    assert "There is no" in command.refusal("show", name)
    report = command.json("load", path, "--dataset", name, *NITRO_FLAGS, "--skip-invalid")
    assert "C1CC" in report["notes"][-1]
    assert command.run("mine", name, "--min-support", 9999)[2].count("lower --min-support") == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["load", "missing.csv", "--dataset", "x"], "Cannot read missing.csv"),
        (["mine", "x", "--min-support", "many"], "34 or 10%"),
        (["mine", "x"], "--min-support"),
        (["train", "nothing", "--name", "m"], "no data set named 'nothing'"),
        (["predict", "m", "x", "--output", "out.exe"], ".csv"),
        (["query", "MATCH ("], "Neo4j says"),
        (["list", "--env-file", "missing.env"], "no file"),
        (["frobnicate"], "No such command"),
    ],
)
def test_mistakes(command, arguments, cause):
    assert cause in command.refusal(*arguments)


def test_the_demo_can_be_repeated(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = command.json("demo")
    assert (first["graphs"], first["labelled"] < first["hidden_positives"]) == (1017, True)
    assert first["auc"] > 0.75
    assert f"{first['auc']:.2f}" in command.text("demo")
    for words in first["next"]:
        command.text(*words[1:])


def test_real_molecules_in_separate_processes(process, store, data_folder, name):
    assay_1, assay_33 = (data_folder / "NCI_balanced" / f"{n}-balance.sdf.gz" for n in (1, 33))
    assert process("load", assay_1, "--dataset", name, "--packed")["graphs"] == 3586
    assert process("bags", name, "--dataset", f"{name}-bags", "--positive", 1)["positive"] == 84
    process("train", f"{name}-bags", "--name", f"{name}-m", "--method", "pumgl")
    assert process("predict", f"{name}-m", f"{name}-bags")["bags"] == 600
    [counts] = store.query(
        """MATCH (run:Run {name: $name})
        RETURN COUNT { (run)-[:FOUND]->(:Subgraph) },
               COUNT { (run)-->(:Iteration)-->(:Weight) } > 0,
               COUNT { (run)-->(:Model)<-[:USED]-()-->(:Prediction)-[:WITNESS]->(:Graph) }""",
        name=f"{name}-m",
    ).values.tolist()
    assert counts == [60, True, 600]

    store.load(assay_33, f"{name}-33", expand=False)
    stored = store.predict(f"{name}-m", f"{name}-33").set_index("bag")["score"]
    bags, other = store.dataset(f"{name}-bags"), graphbag.read(assay_33)
    train = bags.bag_splits == "train"
    in_memory = graphbag.PuMGL().fit(bags.bags[train], bags.labels[train])
    assert stored[other.bag_ids].to_numpy() == pytest.approx(
        in_memory.decision_function(other.bags)
    )
