"""Browser, reports and pictures."""

import html
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import graphbag
from graphbag.core.inputs import as_bags
from samples import REVIEW_OPTIONS, drawings, nitro_bags, picture, png, random_graphs, review_table

HOSTILE = "</script><img src=x onerror=alert(1)>'\"`&#[/b]$\\frac{$"


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on the path")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        yield browser.new_page()
        browser.close()


@pytest.mark.private_server
def test_browser_draws_the_run(page, store, name):
    bags, _, known = nitro_bags()
    store.load(bags, name, y=known, expand=False)
    store.train(name, name + HOSTILE)
    link = store.browse(store.predict(name + HOSTILE, name).attrs["run"])
    password, answered = Path(link["password_file"]).read_text(), []
    assert password not in link["url"]
    page.on("response", lambda response: answered.append(response.url))
    page.goto(link["url"])
    page.fill("[data-testid=password]", password)
    page.click("[data-testid=connect]")
    expect(page.get_by_text("node.Vertex").first).to_be_attached(timeout=60_000)
    page.click("[data-testid=editor-Run]")
    expect(page.locator("g.node").filter(has_text="N").first).to_be_visible(timeout=60_000)
    assert page.locator("g.node").count() > 15
    assert all(url.startswith(("http://127.0.0.1:", "blob:", "data:")) for url in answered)


def test_the_report_works_by_keyboard_and_keeps_text_as_text(page, store, command, tmp_path, name):
    bags = [
        random_graphs(seed, count=2, labels=["a", HOSTILE][: 2 - seed % 2], edge_labels=[HOSTILE])
        for seed in range(60)
    ]
    ids = [f"{number}{HOSTILE}" for number in range(60)]
    labels = np.where(np.arange(60) % 4 == 0, "positive", "unlabeled")
    store.load(graphbag.Dataset.of(as_bags(bags), bag_ids=ids, labels=labels), name)
    store.train(name, f"{name}-m")
    assert ids[0] in command.text(
        "explain", f"{name}-m", name, ids[0], "--output", tmp_path / "a.svg"
    )
    assert ElementTree.parse(tmp_path / "a.svg").find(".//{*}script") is None
    command.text("report", f"{name}-m", "--output", path := tmp_path / "report.html")

    complaints, requests = [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happening: complaints.append(happening))
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(path.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="bag", exact=True).press("Enter")
    expect(page.locator("#ranking tbody button").first).to_have_text(ids[0])
    for wanted in (ids[42], ids[12]):  # one with a picture, and one without
        page.fill("#search", wanted)
        expect(page.locator("#ranking tbody tr")).to_have_count(1)
        page.locator("#ranking tbody button").press("Enter")
        expect(page.locator("dialog h2")).to_have_text(wanted)
        expect(page.locator("dialog table")).to_contain_text("witness")
        page.keyboard.press("Escape")
    assert (complaints, [x for x in requests if not x.startswith("data:")]) == ([], [path.as_uri()])


def sections(path):
    return [part.partition("</h2>")[0] for part in path.read_text().split("<h2>")[1:]][:-1]


def test_each_kind_of_run_gets_its_sections(store, pools, command, tmp_path):
    graphs, classes = drawings(0)
    letters = graphbag.Dataset.of(
        graphbag.from_networkx(graphs),
        classes=classes,
        splits=["train", "train", "test", "train"] * 22 + [None] * 2,
    )
    store.load(letters, f"{pools}-letters")
    store.train(pools, f"{pools}-pumgl", method="pumgl", max_iter=2)
    store.train(f"{pools}-letters", f"{pools}-reader", method="edit-kernel", costs="unit")
    of_classes = ["Quality", "Confusion matrix", "Ranking", "The embedding"]
    expected = {
        store.mine(pools, 0.3, top=3).attrs["run"]: ["Subgraphs"],
        f"{pools}-pumgl": ["Quality", "Ranking", "Subgraphs", "Weights over iterations"],
        store.embed(f"{pools}-letters", n_prototypes=5).attrs["run"]: ["The embedding"],
        f"{pools}-reader": of_classes,
        store.predict(f"{pools}-reader", f"{pools}-letters").attrs["run"]: of_classes,
    }
    for run, wanted in expected.items():
        store.report(run, path := tmp_path / "report.html")
        assert sections(path) == wanted
        assert "cmd=edit" in store.browse(run)["url"]
    for run in list(expected)[:3]:
        store.report(run, path)
        repeat = html.unescape(path.read_text().partition("<pre>")[2].partition("</pre>")[0])
        before = store.show(run)["parameters"]
        command.text(*shlex.split(repeat)[1:], "--replace")
        assert store.show(run)["parameters"] == before


@pytest.mark.parametrize("kind", ["molecules", "reviews", "images"])
def test_evidence_is_drawn_in_its_own_form(store, write, tmp_path, name, kind):
    if kind == "molecules":
        bags, _, known = nitro_bags()
        store.load(bags, name, y=known)
    elif kind == "reviews":
        store.load(write("a.csv", review_table()), name, **REVIEW_OPTIONS)
    else:
        for number in range(8):
            write(f"a/{number % 2}/{number}.png", png(picture(number, striped=number % 2)))
        store.load(tmp_path / "a", name, positive=1, expand=False)
    store.train(name, f"{name}-m")
    bag = store.predict(f"{name}-m", name)["bag"][0]
    explanation = store.explain(f"{name}-m", name, bag, output=tmp_path / "a.png")
    red, _, blue = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"), dtype=int).T
    assert ((red > 240) & (blue < 120)).sum() > 50, "nothing is lit in orange"
    assert (">superb</mark>" if kind == "reviews" else "<img") in explanation._repr_html_()
    store.report(f"{name}-m", tmp_path / "a.html")
    assert sections(tmp_path / "a.html") == ["Quality", "Ranking", "Subgraphs"]


def test_notebooks_show_pictures():
    graphs = graphbag.from_molecules([molecule for bag in nitro_bags()[0] for molecule in bag])
    found = graphbag.mine(graphs, 0.3, 3)
    looped = graphbag.from_networkx([nx.MultiDiGraph([(0, 0), (0, 1)])])
    shown = (graphs, graphbag.Dataset.of(graphs), found, found[0], looped)
    assert [item._repr_html_().count("<img") for item in shown] == [6, 6, 6, 1, 1]
