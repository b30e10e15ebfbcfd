"""Every example in the README and the docs runs."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

import graphbag
from graphbag.queries import catalog
from samples import NITRO_OPTIONS, STROKES, WORDS, drawings, nitro_table, picture, png, review_table
from stored import delete_all
from test_graph_files import tarred

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# The pages that go on from the README's first commands, and how far.
NEEDS_POOLS, NEEDS_MODEL = ("learning", "results", "reliability", "scale"), ("results", "scale")


def letters():
    files, entries = {}, {"train": "", "validation": "", "test": ""}
    for number, (graph, letter) in enumerate(zip(*drawings(0, 45), strict=True)):
        nodes = "".join(
            f'<node id="{v}">'
            + "".join(f'<attr name="{k}"><float>{x}</float></attr>' for k, x in data.items())
            + "</node>"
            for v, data in graph.nodes(data=True)
        )
        edges = "".join(f'<edge from="{u}" to="{v}"/>' for u, v in graph.edges)
        files[f"HIGH/A{number}.gxl"] = (
            f'<gxl><graph edgemode="undirected">{nodes}{edges}</graph></gxl>'
        )
        entries[list(entries)[number // len(STROKES) % 3]] += (
            f'<print file="A{number}.gxl" class="{letter}"/>'
        )
    return tarred(
        files | {f"HIGH/{split}.cxl": f"<a>{listed}</a>" for split, listed in entries.items()}
    )


def papers():
    return "\n".join(
        json.dumps(
            {
                "id": f"p{n}",
                "abstract": " ".join(WORDS[n % 2 : n % 7 + 3]),
                "venue": ("InfoVis", "Vis")[n % 2],
                "references": [f"p{n - 2}"],
            }
        )
        for n in range(60)
    )


@pytest.fixture
def workspace(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("pools.csv", nitro_table())
    write("checked.csv", "bag,label\np2,positive\n")
    write("reviews.csv", review_table())
    write("new-reviews.csv", review_table(5))
    write("papers.jsonl", papers())
    write("letters.tar.gz", letters())
    for number in range(8):
        write(
            f"photos/{('others', 'tigers')[number % 2]}/{number:02}.png",
            png(picture(number, number % 2)),
        )
    with graphbag.connect() as store:
        earlier = set(store.list()["name"])
    everything = catalog.entries
    # A page sees only what it has stored itself.
    monkeypatch.setattr(
        catalog, "entries", lambda *x: [e for e in everything(*x) if e.name not in earlier]
    )
    yield
    with graphbag.connect() as store:
        delete_all(store, lambda name: True)


@pytest.mark.parametrize(
    "page", [x for x in PAGES if BLOCK.search(x.read_text())], ids=lambda x: x.stem
)
def test_the_examples_run(page, workspace, command):
    with graphbag.connect() as store:
        if page.stem in NEEDS_POOLS:
            store.load("pools.csv", "pools", **NITRO_OPTIONS)
        if page.stem in NEEDS_MODEL:
            store.train("pools", "hits")
            store.predict("hits", "pools")
    namespace, targets = {}, re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(block, namespace)
            continue
        for program, *arguments in (
            shlex.split(line, comments=True) for line in block.splitlines()
        ):
            if program == "make":
                assert arguments[0] in targets
            else:
                assert (program, bool(command.text(*arguments))) == ("graphbag", True)


def test_the_reference_is_current():
    generated = runpy.run_path(str(ROOT / "docs" / "reference.py"))["reference"]()
    assert (ROOT / "docs" / "commands.md").read_text() == generated + "\n", "run `make reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda x: x.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
