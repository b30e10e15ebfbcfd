"""Faults of the machine, the network and the server."""

import hashlib
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest

import graphbag
from graphbag.queries.database import require_supported
from graphbag.server import jars, java
from graphbag.server.private import PrivateServer
from samples import nitro_bags
from stored import snapshot, strays

JAR = b"the right bytes" * 100


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


@pytest.fixture
def one_jar(monkeypatch, tmp_path, store):
    """Waiting for the store keeps this list from the server that is being installed."""
    monkeypatch.setenv("GRAPHBAG_CACHE", str(tmp_path))
    monkeypatch.setattr(
        jars, "listed_jars", lambda: [jars.Jar("a.b:c:1", hashlib.sha256(JAR).hexdigest())]
    )


def test_a_download_that_is_cut_off_or_corrupt_is_never_used(one_jar, monkeypatch):
    answers = [JAR[:99], JAR[::-1], JAR, JAR]

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.endswith(".jar"):
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(JAR)))
            self.end_headers()
            self.wfile.write(answers.pop(0))

    with HTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("GRAPHBAG_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}")
        for cause in ("Could not download", "wrong checksum"):
            with pytest.raises(graphbag.StoreError, match=cause):
                jars.installed_jars()
        [path] = jars.installed_jars().iterdir()
        path.write_bytes(b"tampered with")
        assert [x.read_bytes() for x in jars.installed_jars().iterdir()] == [JAR]
        mirror.shutdown()


def test_no_network_and_no_java(one_jar, monkeypatch, closed_port, tmp_path):
    for name in ("GRAPHBAG_MAVEN_MIRROR", "GRAPHBAG_CONDA_MIRROR"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{closed_port}/mirror")
    for name in ("PATH", "JAVA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    with pytest.raises(graphbag.StoreError, match="Check the network"):
        jars.installed_jars()
    with pytest.raises(graphbag.StoreError, match="set JAVA_HOME"):
        java.java()


def test_a_server_that_is_unreachable_misnamed_or_old(command, monkeypatch, closed_port):
    for uri, cause in (
        (f"bolt://127.0.0.1:{closed_port}", "Cannot reach"),
        ("127.0.0.1", "not a Neo4j address"),
        ("bolt://me:hunter2@127.0.0.1", "must not hold"),
    ):
        monkeypatch.setenv("NEO4J_URI", uri)
        assert cause in (line := command.refusal("list"))
        assert "hunter2" not in line
    for agent in ("Neo4j/5.26.30", "Neo4j/2026.08.1", "Neo4j/5.27-aura"):
        require_supported(agent)
    with pytest.raises(graphbag.StoreError, match=r"5.26 or later"):
        require_supported("Neo4j/5.9.0")


@pytest.mark.private_server
def test_four_commands_from_a_cold_start(tmp_path, monkeypatch, process, write):
    """The home has a stale pid file that names this process, and its last ports are taken."""
    monkeypatch.setenv("GRAPHBAG_HOME", str(tmp_path))
    server, molecules = PrivateServer(), write("a.smi", "CC\nCO\n")
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        write("neo4j/pid", str(os.getpid()))
        write("neo4j/ports.json", str([squatter.getsockname()[1]] * 2))
        assert (server.status(), server.stop()) == (None, False)
        try:
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(lambda name: process("load", molecules, "--dataset", name), "abcd"))
            assert sorted(row["name"] for row in process("list")) == list("abcd")
            servers = [
                x
                for x in psutil.process_iter(["cmdline"])
                if f"--home-dir={server.folder}" in (x.info["cmdline"] or ())
            ]
            assert [x.pid for x in servers] == [process("db", "status")["pid"]]
        finally:
            assert process("db", "stop")["stopped"]


@pytest.mark.private_server
@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of another process")
def test_a_full_disk(pools):
    with graphbag.connect() as store:
        before, server = snapshot(store, pools), psutil.Process(PrivateServer().status().pid)
        server.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
        with pytest.raises(graphbag.StoreError, match="disk is full"):
            store.load(nitro_bags()[0], f"{pools}-new")
    server.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    PrivateServer().stop()
    with graphbag.connect() as store:
        assert snapshot(store, pools) == before
        assert (store.load(nitro_bags()[0], f"{pools}-new")["bags"], strays(store)) == (80, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="limits the file size of a process")
def test_a_result_that_does_not_fit_leaves_the_old_file(pools, write):
    old = write("out/a.graphml", "precious")
    script = f'ulimit -f 1; exec "$0" -m graphbag export {pools} --output "$1"'
    done = subprocess.run(["sh", "-c", script, sys.executable, old], capture_output=True, text=True)
    assert (done.returncode, done.stderr.startswith("Error: "), done.stderr.count("\n")) == (
        1,
        True,
        1,
    )
    assert [path.read_text() for path in old.parent.iterdir()] == ["precious"]
