"""Kill the client or the server in the middle of a command. GRAPHBAG_KILLS says how many times."""

import multiprocessing
import os
import random
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil
import pytest

import graphbag
from graphbag.server.private import PrivateServer
from stored import delete_all, snapshot, strays

NAMES = ("load", "replace", "train", "predict", "label", "delete")
SEEDS = [
    pytest.param(seed, marks=[pytest.mark.private_server] * (seed % 13 == 6))
    for seed in range(int(os.environ.get("GRAPHBAG_KILLS", 7)))
]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and SIGKILL")


@pytest.fixture(scope="module")
def victim():
    import victim

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        multiprocessing.set_forkserver_preload(["victim"])
        yield victim
    with graphbag.connect() as store:
        delete_all(store, lambda name: name.startswith("kill-"))


def reset(store, victim):
    delete_all(store, lambda name: name.startswith("kill-"))
    store.load(victim.BAGS, "kill-pools", y=victim.KNOWN)
    store.train("kill-pools", "kill-model", method="pnb", n_features=5, max_edges=2)


def start(victim, name, fatal=0, delay=0, pid=None):
    context = multiprocessing.get_context("forkserver")
    transactions = context.Value("i", 0, lock=False)
    child = context.Process(
        target=victim.run, args=(dict(os.environ), name, transactions, fatal, delay, pid)
    )
    child.start()
    return child, transactions


@cache
def undisturbed(victim, name):
    """Return the store before and after a command, and how many transactions it makes."""
    with graphbag.connect() as store:
        reset(store, victim)
        before = snapshot(store, "kill-")
        child, transactions = start(victim, name)
        child.join()
        assert child.exitcode == 0
        return before, snapshot(store, "kill-"), transactions.value


@pytest.mark.parametrize("seed", SEEDS)
def test_a_kill_loses_nothing_and_leaves_nothing(victim, seed):
    rng, name = random.Random(seed), NAMES[seed % len(NAMES)]
    before, after, transactions = undisturbed(victim, name)
    with graphbag.connect() as store:
        reset(store, victim)
    server = psutil.Process(PrivateServer().status().pid) if seed % 13 == 6 else None
    child, _ = start(
        victim, name, rng.randint(1, transactions), rng.random() ** 2 / 100, server and server.pid
    )
    if server:
        with suppress(psutil.NoSuchProcess):
            server.wait(120)
        PrivateServer().start()  # the client may still be retrying
    child.join()
    assert child.exitcode in (0, -9)

    with graphbag.connect() as store:
        found = snapshot(store, "kill-")
        assert found in (before, after)
        if found == after and name in ("load", "train", "delete"):
            with pytest.raises(graphbag.InputError, match=r"already exists|There is no"):
                victim.COMMANDS[name](store)
        else:
            victim.COMMANDS[name](store)
        assert (snapshot(store, "kill-"), strays(store)) == (after, 0)
