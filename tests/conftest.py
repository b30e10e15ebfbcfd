import json
import os
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import graphbag
from graphbag import cli
from graphbag.server.private import PrivateServer
from samples import NITRO_OPTIONS, nitro_table

OTHER_SERVER = os.environ.get("GRAPHBAG_TEST_NEO4J_URI")


def needs_server(item):
    return not {"store", "command", "process", "victim"}.isdisjoint(item.fixturenames)


def pytest_collection_modifyitems(items):
    for item in items:
        if OTHER_SERVER and item.get_closest_marker("private_server"):
            item.add_marker(pytest.mark.skip(reason="GRAPHBAG_TEST_NEO4J_URI names another server"))
    # The files that need no server go first, and compile the kernels while it is installed.
    later = {item.path for item in items if needs_server(item)}
    items.sort(key=lambda item: item.path in later)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory, request):
    """Keep every test away from the user's own home and server."""
    folder = tmp_path_factory.mktemp("homes") / "Zoë's home folder"
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("GRAPHBAG_HOME", str(folder))
        if OTHER_SERVER:
            for name in ("URI", "USERNAME", "PASSWORD", "DATABASE"):
                patch.setenv(f"NEO4J_{name}", os.environ.get(f"GRAPHBAG_TEST_NEO4J_{name}", ""))
        with ThreadPoolExecutor(1) as background:
            if not OTHER_SERVER and any(map(needs_server, request.session.items)):
                background.submit(PrivateServer(folder).start)
            yield folder
        PrivateServer(folder).stop()


@pytest.fixture
def store(home):
    with graphbag.connect() as connected:
        yield connected


@pytest.fixture
def name():
    """A name that no other test uses."""
    return f"t{uuid.uuid4().hex[:10]}"


@pytest.fixture(scope="session")
def data_folder():
    if not os.environ.get("GRAPHBAG_DATA"):
        pytest.skip("GRAPHBAG_DATA does not name the folder of real data sets")
    return Path(os.environ["GRAPHBAG_DATA"])


@pytest.fixture
def write(tmp_path):
    def write_file(filename, content):
        path = tmp_path / filename
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def pools(store, write, name):
    """The name of a stored data set of pools, of which those with a nitro compound are positive."""
    store.load(write("pools.csv", nitro_table()), name, **NITRO_OPTIONS)
    return name


class Command:
    """Runs the CLI in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, *arguments):
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as exit_:
            cli.main([str(argument) for argument in arguments])
        return exit_.value.code, *self._capsys.readouterr()

    def text(self, *arguments):
        status, output, errors = self.run(*arguments)
        assert status == 0, errors
        return output

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def refusal(self, *arguments):
        status, output, errors = self.run(*arguments)
        assert (status in (1, 2), output) == (True, "")
        [line] = [line for line in errors.splitlines() if line.startswith("Error: ")]
        assert errors.endswith(line + "\n")
        return line


@pytest.fixture
def command(capsys):
    return Command(capsys)


@pytest.fixture
def process():
    """Runs the CLI in a process of its own, and returns its JSON."""

    def run(*arguments):
        words = [sys.executable, "-m", "graphbag", *map(str, arguments), "--json"]
        done = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run
