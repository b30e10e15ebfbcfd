"""What the benchmark scripts share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil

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


def peak_memory(words) -> tuple[float, int]:
    """Run a program, and return its seconds and the most megabytes that it was seen to hold."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    if process.returncode:
        raise SystemExit(process.stderr.read().decode())
    return time.perf_counter() - start, peak >> 20


def command(*words) -> tuple[float, int]:
    return peak_memory([sys.executable, "-m", "graphbag", *words])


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
