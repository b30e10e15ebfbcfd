"""The process that the kill tests run a command in. Its forks start with all kernels loaded."""

import os
import signal
import threading

import graphbag
from graphbag.queries import drafts
from graphbag.queries.database import Database
from samples import nitro_bags

BAGS, TRUTH, KNOWN = nitro_bags(0, 24)
COMMANDS = {
    "load": lambda store: store.load(BAGS[:9], "kill-new"),
    "replace": lambda store: store.load(BAGS[:9], "kill-pools", replace=True, cascade=True),
    "train": lambda store: store.train(
        "kill-pools", "kill-other", method="pumgl", max_iter=2, n_features=5, max_edges=2
    ),
    "predict": lambda store: store.predict("kill-model", "kill-pools"),
    "label": lambda store: store.label("kill-pools", dict(enumerate(TRUTH))),
    "delete": lambda store: store.delete("kill-pools", cascade=True),
}
graphbag.PuMGL(max_iter=1).fit(BAGS, KNOWN).predict(BAGS)


def run(environment, command, transactions, fatal, delay, pid):
    """Run a command, and kill `pid`, or else this process, as write number `fatal` starts."""
    os.environ.update(environment)
    transact, drafts.BATCH = Database.transact, 20

    def counted(database, work):
        transactions.value += 1
        if transactions.value == fatal:
            threading.Timer(delay, os.kill, [pid or os.getpid(), signal.SIGKILL]).start()
        return transact(database, work)

    Database.transact = counted
    try:
        with graphbag.connect() as store:
            COMMANDS[command](store)
    except graphbag.StoreError:
        if not pid:
            raise
