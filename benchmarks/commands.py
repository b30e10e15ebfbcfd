"""Each command beside its Python call, on small, usual and tenfold inputs."""

import argparse
import tempfile
from pathlib import Path

from common import command, header, row, scratch_store, timed
from scale import write_molecules


def steps(folder, name):
    """Return each step's command line, and its call on a store."""
    table, model = folder / "molecules.csv", f"{name}-model"
    (checked := folder / "checked.csv").write_text(
        f"bag,label\nm1,{'positive' if 'cli' in name else 'negative'}\n"
    )
    report, ranked, exported = folder / "report.html", folder / "out.csv", folder / "out.gspan"
    return [
        (["load", table, "--dataset", name], lambda s: s.load(table, name)),
        (["mine", name, "--min-support", "20%"], lambda s: s.mine(name, 0.2)),
        (["train", name, "--name", model], lambda s: s.train(name, model)),
        (
            ["predict", model, name, "--output", ranked],
            lambda s: s.predict(model, name, output=ranked),
        ),
        (["explain", model, name, "m1"], lambda s: s.explain(model, name, "m1")),
        (["report", model, "--output", report], lambda s: s.report(model, report)),
        (["query", "hidden-positives"], lambda s: s.query("hidden-positives")),
        (["evaluate", name, "--repeats", 2], lambda s: s.evaluate(name, repeats=2)),
        (["embed", name, "--prototypes", 10], lambda s: s.embed(name, n_prototypes=10)),
        (["distance", name, "m1", "m2"], lambda s: s.distance(name, "m1", "m2")),
        (["similar", name, "m1"], lambda s: s.similar(name, "m1")),
        (["label", name, checked], lambda s: s.label(name, checked)),
        (["export", name, "--output", exported], lambda s: s.export(name, exported)),
        (["list"], lambda s: s.list()),
        (["delete", name, "--yes"], lambda s: s.delete(name, cascade=True)),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1_000, 4_000, 40_000])
    sizes, cells = parser.parse_args().sizes, {}
    with scratch_store() as store, tempfile.TemporaryDirectory() as scratch:
        for size in [sizes[0], *sizes]:  # the first round warms the server, and compiles
            write_molecules(Path(scratch) / "molecules.csv", size, seed=size)
            calls = [
                timed(lambda call=call: call(store))[0] for _, call in steps(Path(scratch), "api")
            ]
            for (words, _), call in (
                zip(steps(Path(scratch), "cli"), calls, strict=True) if cells else ()
            ):
                seconds, megabytes = command(*words)
                cells.setdefault(words[0], []).append(f"{seconds:.1f} / {call:.2f} / {megabytes}")
            cells.setdefault("--help", [f"{command('--help')[0]:.2f}"])
        megabytes = (Path(scratch) / "report.html").stat().st_size / 1e6
    header("Command, s / call, s / MB", *(f"{size:,} molecules" for size in sizes))
    for name, timings in cells.items():
        row(f"`{name}`", *timings)
    print(f"\nThe last report has {megabytes:.1f} MB.")


if __name__ == "__main__":
    main()
