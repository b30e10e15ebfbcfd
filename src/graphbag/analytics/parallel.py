"""Spreading independent jobs over threads or, if there is a Dask client, over its workers."""

import pickle
import sys
import threading
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np

from graphbag.core.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
WAIT_SECONDS = 0.1  # an endless wait would miss a Ctrl-C that came just as it began
_this_thread = threading.local()


def _is_within_a_job() -> bool:
    return getattr(_this_thread, "has_job", False)


def thread_count(n_jobs: int | None) -> int:
    """Read `n_jobs` as scikit-learn does: None is one thread, and -1 is every core.

    A job that is itself one of many gets no threads of its own.
    """
    if n_jobs is None or n_jobs == 1 or _is_within_a_job():
        return 1
    if not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise InputError(f"n_jobs must be a number of threads, or -1 for all; not {n_jobs!r}.")
    from joblib import cpu_count

    return int(n_jobs) if n_jobs > 0 else max(1, cpu_count() + 1 + int(n_jobs))


def dask_client() -> Any:
    """Return the default Dask client, or None."""
    if "distributed" not in sys.modules or _is_within_a_job():
        return None
    try:
        return sys.modules["distributed"].default_client()
    except ValueError:
        return None


def spread(function: Callable[[T], R], items: Iterable[T], n_jobs: int | None) -> Iterator[R]:
    """Yield results in order. Only a few jobs are under way at a time, which bounds memory."""
    items = iter(items)
    first_two = list(islice(items, 2))
    items, threads = chain(first_two, items), thread_count(n_jobs)
    if len(first_two) > 1 and (client := dask_client()):
        threads = max(1, sum(client.nthreads().values()))
        yield from _in_order(on_workers(client, function), items, 4 * threads)
    elif len(first_two) > 1 and threads > 1:
        pool, stop = ThreadPoolExecutor(threads), threading.Event()
        try:
            job = partial(_as_job, function, stop)
            yield from _in_order(lambda item: pool.submit(job, item), items, 3 * threads)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    else:
        for item in items:
            heed_interruption()
            yield function(item)


def _in_order(submit: Callable[[T], Any], items: Iterable[T], window: int) -> Iterator[Any]:
    waiting: deque = deque()
    for item in items:
        waiting.append(submit(item))
        if len(waiting) == window:
            yield _result(waiting.popleft())
    while waiting:
        yield _result(waiting.popleft())


def _result(future: Any) -> Any:
    while isinstance(future, Future) and not future.done():
        wait([future], WAIT_SECONDS)
    return future.result()


def heed_interruption() -> None:
    """Ctrl-C reaches the main thread alone, so long jobs call this between their steps."""
    if (stop := getattr(_this_thread, "stop", None)) and stop.is_set():
        raise KeyboardInterrupt


def _as_job(function: Callable[[T], R], stop: threading.Event | None, item: T) -> R:
    _this_thread.has_job, _this_thread.stop = True, stop
    try:
        return function(item)
    finally:
        _this_thread.has_job = False


def on_workers(client: Any, function: Callable[[T], Any]) -> Callable[[T], Any]:
    """Send a function to the cluster once, and return a way to submit items to it.

    It goes through the scheduler, which can then send it again when a worker is lost. Pickling it
    ourselves keeps its arrays writable, so that workers need no second compilation.
    """
    import cloudpickle

    with warnings.catch_warnings(action="ignore"):  # that it is large
        sent = client.submit(
            bytes, cloudpickle.dumps(function, 4), key=f"graphbag-{uuid.uuid4().hex}"
        )
    return lambda item: client.submit(_run_sent, sent, pickle.dumps(item, 4), pure=False)


def _run_sent(function: bytes, item: bytes) -> Any:
    return _as_job(_unpickled(function), None, pickle.loads(item))


@lru_cache(maxsize=2)
def _unpickled(function: bytes) -> Callable:
    return pickle.loads(function)
