"""Redraw the puMGL paper's Figures 4, 5 and 7 with `evaluate`."""

import argparse
from pathlib import Path

from matplotlib.figure import Figure

from common import scratch_store
from domains import DOMAINS

METHODS = ["default", "pumgl", "pugl", "pumil", "pnb", "ocsvm"]
COLOURS = {name: f"C{n}" for n, name in enumerate([*METHODS, "all positive", "pumgl-unpruned"])}


def sweeps(store, name, support, repeats):
    """Yield each figure's table, and the columns of its axes."""
    run = {"repeats": repeats, "min_support": support}
    yield store.evaluate(name, METHODS, labelled=[0.1, 0.3, 0.5, 0.7], **run), "labelled", "f1"
    table = store.evaluate(name, METHODS[1:], labelled=0.4, n_features=[20, 60, 100], **run)
    yield table, "n_features", "f1"
    supports = [round(support * factor, 4) for factor in (0.67, 1, 1.5, 2)]
    run |= {"min_support": supports, "timed": True, "n_jobs": 1}
    yield (
        store.evaluate(name, ["pumgl", "pumgl-unpruned"], labelled=0.4, **run),
        "min_support",
        "seconds",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="a picture file")
    parser.add_argument("--domain", action="append", choices=DOMAINS)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    names = options.domain or list(DOMAINS)
    figure = Figure(figsize=(4.2 * len(names), 10), layout="constrained")
    columns = figure.subplots(3, len(names), squeeze=False).T
    with scratch_store() as store:
        for name, column in zip(names, columns, strict=True):
            make, support = DOMAINS[name]
            store.load(make(0), name, expand=False)
            tables = sweeps(store, name, support, options.repeats)
            for number, axes, (table, x, y) in zip((4, 5, 7), column, tables, strict=True):
                for method, rows in table.dropna(subset=x).groupby("method", sort=False):
                    if method in COLOURS:
                        axes.errorbar(
                            rows[x],
                            rows[y],
                            rows[f"{y}_se"].astype(float),
                            marker="o",
                            color=COLOURS[method],
                            label=method,
                        )
                axes.set(title=f"Figure {number}: {name}", xlabel=x, ylabel=y)
                axes.legend(fontsize="small")
    figure.savefig(options.output)


if __name__ == "__main__":
    main()
