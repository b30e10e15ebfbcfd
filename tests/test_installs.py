"""The demo, from installs outside the checkout. They take minutes, so `make installs` runs them."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NOBODY = 65534
PYTHON = os.environ.get("GRAPHBAG_INSTALL_PYTHON")  # one that any user may run
pytestmark = pytest.mark.skipif(not PYTHON, reason="slow: run `make installs`")


@pytest.fixture
def folder():
    """Unlike pytest's own, a folder that another user may enter."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def install(requirement, folder):
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"]
    subprocess.run([*pip, "install", "--quiet", requirement], check=True)
    return folder / "venv/bin/graphbag"


@contextmanager
def newcomer(program, folder, user=None, **settings):
    """Yield a way to run commands as someone whose home is empty."""
    home = folder / "home"
    home.mkdir()
    if user:
        os.chown(home, user, -1)
    ours = ("GRAPHBAG_HOME", "GRAPHBAG_CACHE", "NEO4J_", "XDG_", "NUMBA_", "PYTHON", "JAVA_HOME")
    environment = {name: x for name, x in os.environ.items() if not name.startswith(ours)}
    environment |= {"HOME": str(home), **settings}

    def run(*arguments):
        how = {"cwd": home, "env": environment, "user": user, "capture_output": True, "text": True}
        done = subprocess.run([program, *arguments, "--json"], **how)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout), done.stderr

    try:
        yield run
    finally:
        run("db", "stop")


def test_a_read_only_wheel_for_a_user_who_is_not_root(folder):
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder]
    subprocess.run([*build, ROOT], check=True)
    program = install(next(folder.glob("*.whl")), folder)
    subprocess.run(["chmod", "-R", "a-w", folder / "venv"], check=True)
    user = NOBODY if os.geteuid() == 0 else None
    with newcomer(program, folder, user) as run:
        demo, said = run("demo")
        assert demo["auc"] > 0.7
        assert "Compiling" in said
        for _, *suggested in demo["next"]:
            assert run(*suggested)[0]
        assert "Compiling" not in run("train", "demo", "--name", "again")[1]


def test_a_git_url_with_no_java(folder):
    program = install(f"git+{ROOT.as_uri()}", folder)
    with newcomer(program, folder, PATH=str(program.parent)) as run:
        demo, said = run("demo")
        assert demo["auc"] > 0.7
        assert "Installing Java" in said
