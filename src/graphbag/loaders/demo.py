"""The demo's pools, made from the ChEMBL assay CHEMBL2321810 that ships with RDKit."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from rdkit import RDConfig

from graphbag.core.dataset import Dataset, texts
from graphbag.core.errors import InputError
from graphbag.loaders.files import one_file
from graphbag.loaders.formats import read
from graphbag.loaders.tables import read_table

ASSAY = "CHEMBL2321810"
ACTIVE_FROM = 7.5


def molecules() -> tuple[Dataset, np.ndarray]:
    """Return the 1,017 molecules with their activities as classes, and which are active."""
    folder = Path(RDConfig.RDContribDir) / "FreeWilson" / "data"
    if not folder.is_dir():
        raise InputError("This build of RDKit lacks the demo's data. Install it with pip.")
    data = read(folder / f"{ASSAY}.smi")
    table = read_table(one_file(folder / f"{ASSAY}_act.csv"), ("Name", "Act"))
    activity = dict(zip(table.require("Name"), table.require("Act"), strict=True))
    classes = texts([activity[name] for name in data.ids])
    return replace(data, classes=classes), classes.astype(float) >= ACTIVE_FROM
