import ipaddress
import stat
import sys

import psutil
import pytest

import graphbag
from graphbag.server.private import PrivateServer

pytestmark = pytest.mark.private_server


@pytest.fixture
def running():
    return PrivateServer().start()


def test_it_listens_on_loopback_and_calls_nowhere(running):
    sockets = psutil.Process(running.pid).net_connections()
    listening = {s.laddr.port for s in sockets if s.status == psutil.CONN_LISTEN}
    assert listening == {running.bolt_port, running.http_port}
    for address in [s.laddr for s in sockets] + [s.raddr for s in sockets if s.raddr]:
        assert ipaddress.ip_address(address.ip.removeprefix("::ffff:")).is_loopback


def test_a_wrong_password_is_refused(running):
    with pytest.raises(graphbag.StoreError, match="refused the password"):
        graphbag.connect(running.uri, password="not the password")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_its_files_are_the_owners_alone(running):
    folder = PrivateServer().folder
    open_to_others = stat.S_IRWXG | stat.S_IRWXO
    assert not [
        path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & open_to_others
    ]


def test_the_password_is_in_one_file_and_nowhere_else(running, command, pools, tmp_path):
    server, process = PrivateServer(), psutil.Process(running.pid)
    files = [
        path for path in server.folder.rglob("*") if path.is_file() and "data" not in path.parts
    ]
    assert [path for path in files if running.password.encode() in path.read_bytes()] == [
        server.password_file
    ]
    command.text("mine", pools, "--min-support", "90%", "--name", f"{pools}-m")
    command.text("report", f"{pools}-m", "--output", report := tmp_path / "report.html")
    shown = [process.cmdline(), process.environ(), running, report.read_text()]
    shown += [command.run(*words) for words in (["db", "status"], ["browse"], ["query", "RETURN"])]
    assert running.password not in repr(shown)


def test_an_env_file_selects_a_server_and_writes_name_it(running, command, write, name):
    path = write(
        "aura.txt",
        f"\ufeff# Keep safe\r\nNEO4J_URI={running.uri}\r\nNEO4J_PASSWORD={running.password}\r\n",
    )
    status, _, errors = command.run(
        "load", write("a.smi", "CC"), "--dataset", name, "--env-file", path
    )
    assert (status, running.uri in errors) == (0, True)
