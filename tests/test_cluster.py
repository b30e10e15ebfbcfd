"""The same results from a Dask cluster of separate processes."""

import os
import signal
import threading
import time

import networkx as nx
import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

import graphbag
from graphbag.analytics.mining import search
from graphbag.core.inputs import as_graphs
from graphbag.workflows import scoring
from samples import labelled, nitro_bags, random_graphs


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as local:
        yield local


def tasks_run(cluster):
    return cluster.scheduler.n_tasks


def test_mining_and_distances(cluster, monkeypatch):
    monkeypatch.setattr(search, "PAUSES_A_TASK", 1)
    graphs = as_graphs(random_graphs(0, count=150, vertices=14, edges=24, edge_labels="x"))
    y = np.arange(150) < 50

    def results():
        found, best = graphbag.mine(graphs, 12), graphbag.mine(graphs, 12, top=9, y=y)
        return (
            list(found),
            found.support.tolist(),
            list(best),
            graphbag.edit_distances(graphs[:40]).tolist(),
        )

    alone, before = results(), tasks_run(cluster)
    with Client(cluster):
        assert results() == alone
    assert tasks_run(cluster) - before > 30


def test_workers_read_their_own_partitions(cluster, store, command, pools, monkeypatch):
    monkeypatch.setattr(scoring, "PARTITION_GRAPHS", 30)
    store.train(pools, f"{pools}-m")
    store.load(nitro_bags(1)[0], f"{pools}-new", expand=False)
    for arguments in (
        ("predict", f"{pools}-m", f"{pools}-new"),
        ("evaluate", pools, "--repeats", 2),
    ):
        alone, before = command.json(*arguments), tasks_run(cluster)
        assert command.json(*arguments, "--scheduler", cluster.scheduler_address) == alone
        assert tasks_run(cluster) - before > 5


def test_a_worker_is_killed_in_the_middle(cluster):
    graphs = as_graphs(random_graphs(0, count=500, vertices=30, edges=35))
    alone = graphbag.edit_distances(graphs, n_jobs=2)
    with Client(cluster) as client:
        victim = psutil.Process(next(iter(client.run(os.getpid).values())))
        before = tasks_run(cluster)

        def kill_when_busy():
            while tasks_run(cluster) < before + 12:
                time.sleep(0.005)
            victim.kill()

        threading.Thread(target=kill_when_busy, daemon=True).start()
        assert np.array_equal(graphbag.edit_distances(graphs), alone)
        assert not victim.is_running()


@pytest.fixture
def heeding_ctrl_c():
    """A shell starts background jobs with the signal ignored, and Python leaves it so."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("heeding_ctrl_c")
@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("job", ["mining", "matching", "distances"])
def test_ctrl_c_stops_a_job_that_would_not_end(job, n_jobs):
    """A kernel that never paused would hang this test."""
    dense = as_graphs([labelled(nx.gnp_random_graph(40, 0.5, seed=seed)) for seed in range(2)])
    path = graphbag.Subgraph(("a",) * 15, tuple((v, v + 1, "x") for v in range(14)))
    jobs = {
        "mining": lambda: graphbag.mine(
            random_graphs(0, 9, 60, 90, labels="abcdefgh"),
            1,
            n_jobs=n_jobs,
            max_patterns=10**12,
            top=1,
            y=np.arange(9) < 4,
            pruning="none",
        ),
        "matching": lambda: graphbag.Matcher([path]).count_embeddings(dense[[0, 1] * 2000], n_jobs),
        "distances": lambda: graphbag.edit_distances(
            dense[[0] * 3000], dense[[1] * 3000], n_jobs=n_jobs
        ),
    }
    timer = threading.Timer(
        1.5, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]
    )
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        jobs[job]()
    timer.cancel()
