"""Mining on the ladder, beside the Gaston and gBolt binaries that are given."""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import graphbag
from common import data_folder, geometric_mean, header, peak_memory, row, timed

LADDER = [
    ("gspan/Chemical_340", 7),
    ("gspan/Chemical_340", 5),
    ("gspan/Compound_422", 25),
    ("AIDS", 20),
    ("Mutagenicity", 434),
    ("NCI1", 822),
    ("NCI1", 411),
    ("PROTEINS", 700),
]
PEER_SECONDS = 60  # a peer that is stopped counts as having taken this long


def write_for_peers(graphs, path):
    """The peers want ids from 0 and whole numbers as labels."""
    with path.open("w") as stream:
        for number, graph in enumerate(graphs):
            stream.write(f"t # {number}\n")
            stream.writelines(f"v {v} {label}\n" for v, label in enumerate(graph.vertices.labels))
            edges = zip(graph.ends, graph.edges.labels, strict=True)
            stream.writelines(f"e {u} {v} {label}\n" for (u, v), label in edges)


def peer_seconds(command, repeats):
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    run = partial(subprocess.run, command, env=environment, capture_output=True, check=True)
    try:
        return timed(partial(run, timeout=PEER_SECONDS), repeats)[0]
    except subprocess.TimeoutExpired:
        return float(PEER_SECONDS)


def memory(gaston, path):
    """On NCI1 at 411: what our search adds to a process that has already read and compiled."""
    folder = str(data_folder() / "NCI1")
    script = f"import graphbag; graphbag.mine(graphbag.read({folder!r}).graphs, 411, %s)"
    idle, busy = (peak_memory([sys.executable, "-c", script % edges])[1] for edges in (2, None))
    write_for_peers(graphbag.read(data_folder() / "NCI1").graphs, path)
    theirs = f"; Gaston {peak_memory([gaston, 411, path])[1]} MB" if gaston else ""
    print(f"\nNCI1 at 411: ours {busy - idle} MB beyond the interpreter's {idle}{theirs}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gaston", default=os.environ.get("GASTON"))
    parser.add_argument("--gbolt", default=os.environ.get("GBOLT"))
    binaries = {name: path for name, path in vars(parser.parse_args()).items() if path}
    ratios = {name: [] for name in ("one thread", *binaries)}
    header(
        "Data, support",
        "Patterns",
        "One thread, s",
        "Two threads, s",
        *(f"{name}, s (ratio)" for name in binaries),
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "graphs"
        for name, count in LADDER:
            graphs = graphbag.read(data_folder() / name).graphs
            write_for_peers(graphs, path)
            graphbag.mine(graphs, count, max_edges=2, n_jobs=2)  # compile
            one, found = timed(partial(graphbag.mine, graphs, count), 2)
            two, _ = timed(partial(graphbag.mine, graphs, count, n_jobs=2), 2)
            ratios["one thread"].append(one / two)
            arguments = {
                "gaston": [count, path],
                "gbolt": ["-i", path, "-s", (count + 0.5) / len(graphs)],
            }
            cells = []
            for peer, binary in binaries.items():
                seconds = peer_seconds(
                    [binary, *map(str, arguments[peer])], 2 if peer == "gaston" else 1
                )
                ratios[peer].append(seconds / one)
                cells.append(f"{seconds:.3g} ({seconds / one:.1f}×)")
            row(f"{Path(name).name}, {count}", f"{len(found):,}", one, two, *cells)
    row("Geometric mean", "", "", *(f"{geometric_mean(values):.2f}×" for values in ratios.values()))
    with tempfile.TemporaryDirectory() as folder:
        memory(binaries.get("gaston"), Path(folder) / "graphs")


if __name__ == "__main__":
    main()
