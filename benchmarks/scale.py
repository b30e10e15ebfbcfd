"""Load, train and predict through the commands, on molecules made from HIV by seeded edits."""

import argparse
import csv
import random
import re
import tempfile
from pathlib import Path

from common import command, data_folder, header, row, scratch_store

GROUPS = [
    "C",
    "N",
    "O",
    "F",
    "Cl",
    "Br",
    "S",
    "CC",
    "OC",
    "CO",
    "NC",
    "C#N",
    "C=O",
    "CF",
    "CN",
    "SC",
]
# A bare carbon between two atoms, or in a ring, has a hydrogen that a group can take.
SITE = re.compile(r"(?<![=#\[@(])[cC](?=[cCNOn])(?![^\[]*\])")


def write_molecules(path, count, seed=0):
    """Each is an HIV molecule with two groups added. 40% of the actives' copies are labelled."""
    with (data_folder() / "MoleculeNet" / "HIV.csv").open() as stream:
        originals = [(line["smiles"], line["HIV_active"] == "1") for line in csv.DictReader(stream)]
    rng = random.Random(seed)
    with path.open("w") as stream:
        stream.write("id,smiles,label\n")
        for number in range(count):
            smiles, active = rng.choice(originals)
            for _ in range(2):
                if sites := [site.end() for site in SITE.finditer(smiles)]:
                    at = rng.choice(sites)
                    smiles = f"{smiles[:at]}({rng.choice(GROUPS)}){smiles[at:]}"
            stream.write(
                f"m{number},{smiles},{'positive' if active and rng.random() < 0.4 else ''}\n"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[100_000, 1_000_000])
    header("Graphs", "load, s (MB)", "train, s (MB)", "predict, s (MB)", "In all, s")
    with scratch_store(), tempfile.TemporaryDirectory() as folder:
        command("demo")  # so that nothing below compiles
        for size in parser.parse_args().sizes:
            write_molecules(path := Path(folder) / "molecules.csv", size)
            runs = [
                command("load", path, "--dataset", size),
                command("train", size, "--name", f"model-{size}"),
                command("predict", f"model-{size}", size, "--output", Path(folder) / "out.csv"),
            ]
            row(f"{size:,}", *(f"{s:.0f} ({mb:,})" for s, mb in runs), sum(s for s, _ in runs))


if __name__ == "__main__":
    main()
