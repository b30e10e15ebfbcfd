"""Small seeded inputs."""

import io

import networkx as nx
import numpy as np
from PIL import Image
from rdkit import Chem

CHAINS = ["C", "CC", "CCC", "CC(C)C", "CCO", "COC", "CCN", "CCCC", "CC(O)C", "CCS", "C=CC", "CCOC"]
CORES = ["c1ccccc1", "C1CCCCC1", "c1ccncc1", "C1CCOC1", "CC(=O)", "c1ccsc1"]
NITRO = "[N+](=O)[O-]"


def random_graph(rng, vertices, edges, labels="ab", edge_labels="xy", directed=False, multi=False):
    """A graph with few labels and many triangles; if `multi`, also loops and parallel edges."""
    kinds = (nx.MultiGraph, nx.MultiDiGraph) if multi else (nx.Graph, nx.DiGraph)
    graph = kinds[directed]()
    for vertex in rng.permutation(vertices).tolist():
        graph.add_node(10 + 3 * vertex, label=str(rng.choice(list(labels))))
    for _ in range(edges if vertices > 1 else 0):
        u, v = rng.choice(list(graph), 2, replace=multi).tolist()
        graph.add_edge(u, v, label=str(rng.choice(list(edge_labels))))
    return graph


def random_graphs(seed, count=6, vertices=6, edges=7, **options):
    rng = np.random.default_rng(seed)
    return [random_graph(rng, rng.integers(vertices + 1), edges, **options) for _ in range(count)]


def labelled(graph, label="a"):
    nx.set_node_attributes(graph, label, "label")
    nx.set_edge_attributes(graph, "x", "label")
    return graph


def nitro_pools(seed=0, count=80):
    """Return pools of SMILES, which of them hold a nitro compound, and which are known to."""
    rng = np.random.default_rng(seed)
    truth = np.arange(count) % 2 == 0
    pools = [
        [
            rng.choice(CHAINS)
            + rng.choice(CORES)
            + (NITRO if active and not i else rng.choice(CHAINS))
            for i in range(rng.integers(1, 5))
        ]
        for active in truth
    ]
    return pools, truth, np.arange(count) % 4 == 0


def nitro_bags(seed=0, count=80):
    pools, truth, known = nitro_pools(seed, count)
    return [[Chem.MolFromSmiles(smiles) for smiles in pool] for pool in pools], truth, known


def nitro_table(seed=0, count=80):
    pools, _, known = nitro_pools(seed, count)
    rows = [
        f"m{bag}-{i},{smiles},p{bag},{'yes' if known[bag] else ''}"
        for bag, pool in enumerate(pools)
        for i, smiles in enumerate(pool)
    ]
    return "\n".join(["id,smiles,pool,hit", *rows, ""])


NITRO_OPTIONS = {"bag_column": "pool", "label_column": "hit", "positive": "yes"}
NITRO_FLAGS = ["--bag-column", "pool", "--label-column", "hit", "--positive", "yes"]


def structure(graphs):
    """Everything about a GraphSet that a user can see, in a form that compares."""
    return [
        (
            graph.is_directed(),
            {v: sorted(data.items()) for v, data in graph.nodes(data=True)},
            sorted(
                (
                    [str(u), str(v)] if graph.is_directed() else sorted([str(u), str(v)]),
                    sorted(data.items()),
                )
                for u, v, data in graph.edges(data=True)
            ),
        )
        for graph in graphs.to_networkx()
    ]


def contents(data):
    """The same for a Dataset."""
    columns = ("ids", "classes", "splits", "bag_ids", "labels", "bag_splits", "truth")
    return {name: getattr(data, name).tolist() for name in columns} | {
        "graphs": structure(data.graphs),
        "bags": [data.bags.members_of(bag).tolist() for bag in range(len(data.bags))],
    }


STROKES = {
    "L": [(0, 2), (0, 0), (2, 0)],
    "V": [(0, 2), (1, 0), (2, 2)],
    "Z": [(0, 2), (2, 2), (0, 0), (2, 0)],
}


def drawings(seed, count=90):
    """Unlabelled line drawings of three letters, and their classes."""
    rng, classes = np.random.default_rng(seed), np.resize(list(STROKES), count)
    graphs = [nx.path_graph(len(STROKES[letter])) for letter in classes]
    for graph, letter in zip(graphs, classes, strict=True):
        for vertex, (x, y) in enumerate(rng.normal(STROKES[letter], 0.2)):
            graph.nodes[vertex].update(x=x, y=y)
    return graphs, classes


WORDS = ["dark", "malt", "hops", "sour", "cherry", "thin", "bitter", "sweet", "head", "finish"]
REVIEW_OPTIONS = {"bag_column": "beer", "label_column": "score", "positive": ">=4"}


def review_table(count=80):
    """Reviews of beers. Every other beer has one that says `superb`; half of those are scored."""
    rng, rows = np.random.default_rng(0), ["beer,score,text"]
    for beer in range(count):
        for review in range(3):
            praise = beer % 2 == review == 0
            words = [*rng.choice(WORDS, 4), *["superb"] * praise]
            score = 4.5 if praise and beer % 4 == 0 else 3
            rows.append(f"b{beer},{score},It is {' '.join(rng.permutation(words))}.")
    return "\n".join(rows)


def picture(seed, striped=False):
    """Blurred patches of colour, and perhaps something with stripes."""
    rng = np.random.default_rng(seed)
    patches = Image.fromarray(rng.integers(60, 180, (4, 6, 3), dtype=np.uint8))
    pixels = np.array(patches.resize((96, 64), Image.Resampling.BICUBIC))
    if striped:
        top, left = rng.integers(25), rng.integers(50)
        pixels[top : top + 30, left : left + 40] = np.tile([[240, 130, 0], [20, 10, 0]], (20, 1))
    return Image.fromarray(pixels)


def png(image):
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()
