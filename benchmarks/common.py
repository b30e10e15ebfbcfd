"""What the benchmark scripts share."""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import graphbag
from graphbag.server.private import PrivateServer


def data_folder() -> Path:
    if not os.environ.get("GRAPHBAG_DATA"):
        raise SystemExit("Set GRAPHBAG_DATA to the folder of data sets; see docs/performance.md.")
    return Path(os.environ["GRAPHBAG_DATA"])


@contextmanager
def scratch_store():
    """Yield a private server of the benchmark's own, which commands that it runs will use too."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRAPHBAG_HOME"] = home
        os.environ.pop("NEO4J_URI", None)
        try:
            with graphbag.connect() as store:
                yield store
        finally:
            PrivateServer().stop()


def timed(action: Callable, repeats: int = 1) -> tuple[float, object]:
    """Return the least wall time of an action, and its result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - start)
    return min(times), result


def geometric_mean(values) -> float:
    return float(np.exp(np.mean(np.log(values))))


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print(
        "|",
        " | ".join(
            f"{c:.3g}"
            if isinstance(c, float) and c < 1000
            else f"{c:,.0f}"
            if isinstance(c, float)
            else str(c)
            for c in cells
        ),
        "|",
        flush=True,
    )


def header(*names: str) -> None:
    print()
    row(*names)
    print("|" + "---|" * len(names))
