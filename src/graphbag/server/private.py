"""Starting, finding and stopping the private Neo4j of one home folder."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from graphbag.core import progress
from graphbag.core.errors import StoreError
from graphbag.server import folders, settings
from graphbag.server.settings import HOST

USER = "neo4j"
START_SECONDS = 600  # recovery after a crash can take minutes
STOP_SECONDS = 120


@dataclass(frozen=True)
class Running:
    pid: int
    bolt_port: int
    http_port: int
    password: str = field(repr=False)

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def browser(self) -> str:
        return f"http://{HOST}:{self.http_port}/browser/"


class PrivateServer:
    def __init__(self, home: Path | None = None) -> None:
        self.folder = (home or folders.home()) / "neo4j"
        self.password_file = self.folder / "password"
        self.log = self.folder / "console.log"
        self._ports_file = self.folder / "ports.json"
        self._pid_file = self.folder / "pid"
        self._home_option = f"--home-dir={self.folder}"

    def status(self) -> Running | None:
        """Return the server if it is up."""
        process = self._process()
        if process is None or not self._has_started():
            return None
        return Running(process.pid, *self._last_ports(), self.password_file.read_text("utf-8"))

    def start(self) -> Running:
        """Return the server, after installing and starting it if need be."""
        if running := self.status():
            return running
        with FileLock(folders.private_folder(self.folder) / "lock", mode=0o600):
            if running := self.status():
                return running
            # Another program can take a port between our choosing it and Neo4j's binding it.
            for _ in range(3):
                process = self._process() or self._launch()
                with progress.task("Starting Neo4j"):
                    running = self._wait_for(process)
                if running:
                    progress.note(
                        f"Started a private Neo4j at {running.uri}; "
                        "it stays up until `graphbag db stop`."
                    )
                    return running
                if "Address already in use" not in self._logged():
                    break
        raise StoreError(f"Neo4j did not start: {self._last_complaint()} See {self.log}.")

    def stop(self) -> bool:
        """Stop the server. Return whether it was up."""
        if not self.folder.exists():
            return False
        with FileLock(self.folder / "lock", mode=0o600), suppress(psutil.NoSuchProcess):
            if (process := self._process()) is None:
                return False
            process.terminate()
            deadline = time.monotonic() + STOP_SECONDS
            while _is_alive(process):
                if time.monotonic() > deadline:
                    process.kill()  # safe: Neo4j recovers from its transaction log
                time.sleep(0.05)
        return True

    def _process(self) -> psutil.Process | None:
        """Find the server by its command line, since a pid may be stale, or never written."""
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int(self._pid_file.read_text("utf-8")))
            if self._is_server(process):
                return process
        return next(filter(self._is_server, psutil.process_iter()), None)

    def _is_server(self, process: psutil.Process) -> bool:
        """Another user's process could copy the command line, to be sent the password."""
        with suppress(psutil.Error):
            return (
                self._home_option in process.cmdline()
                and process.username() == psutil.Process().username()
            )
        return False

    def _launch(self) -> psutil.Process:
        from graphbag.server.jars import installed_jars
        from graphbag.server.java import java

        command = [java(), "-cp", str(installed_jars() / "*"), *settings.java_options()]
        ports = _free_ports(self._last_ports())
        folders.write_private(self._ports_file, json.dumps(ports))
        conf = folders.private_folder(self.folder / "conf")
        folders.write_private(conf / "neo4j.conf", settings.configuration(*ports))
        folders.private_folder(self.folder / "web")  # without it, Browser is not served
        if not self.password_file.exists():
            self._set_password(command)
        entry = "org.neo4j.server.CommunityEntryPoint"
        options = [self._home_option, f"--config-dir={conf}", "--console-mode"]
        process = self._spawn([*command, entry, *options])
        folders.write_private(self._pid_file, str(process.pid))
        return process

    def _set_password(self, command: list[str]) -> None:
        if (self.folder / "data" / "databases" / "system").exists():
            raise StoreError(f"{self.password_file} is missing. Put it back to open your data.")
        password = secrets.token_hex(16)
        arguments = self.folder / "arguments"
        folders.write_private(arguments, password)  # a file keeps it out of the process list
        admin = ["org.neo4j.cli.AdminTool", "dbms", "set-initial-password", "@arguments"]
        if self._spawn([*command, *admin]).wait():
            raise StoreError(f"Neo4j could not be set up: {self._last_complaint()} See {self.log}.")
        arguments.replace(self.password_file)

    def _spawn(self, command: list[str]) -> psutil.Popen:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NEO4J_")}
        environment["NEO4J_HOME"] = str(self.folder)
        detached: dict[str, Any] = {"start_new_session": True, "umask": 0o077}
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
            detached = {"creationflags": flags}
        elif sys.platform == "linux":
            environment["LC_ALL"] = "C.UTF-8"  # Java decodes file names by the locale
        folders.write_private(self.log, "")
        with self.log.open("ab") as log:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return psutil.Popen(command, cwd=self.folder, env=environment, **streams, **detached)

    def _wait_for(self, process: psutil.Process) -> Running | None:
        deadline = time.monotonic() + START_SECONDS
        while _is_alive(process) and time.monotonic() < deadline:
            if self._has_started():
                return self.status()
            time.sleep(0.05)
        return None

    def _logged(self) -> str:
        return self.log.read_text("utf-8", "replace") if self.log.exists() else ""

    def _has_started(self) -> bool:
        logged = self._logged()
        return " Started." in logged and "shutdown initiated" not in logged

    def _last_complaint(self) -> str:
        lines = self._logged().splitlines()
        causes = [line for line in lines if line.startswith("Caused by") or " ERROR " in line]
        return (causes or lines or ["it said nothing"])[-1][:300].rstrip(".") + "."

    def _last_ports(self) -> tuple[int, int]:
        if not self._ports_file.exists():
            return 0, 0
        bolt, http = json.loads(self._ports_file.read_text("utf-8"))
        return bolt, http


def _is_alive(process: psutil.Process) -> bool:
    try:
        # A process whose first thread has ended is called a zombie while others still hold files.
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def _free_ports(preferred: tuple[int, int]) -> tuple[int, int]:
    """Keep the last ports where possible: Browser files its favourites under its address."""

    def bound(port: int) -> socket.socket:
        try:
            return socket.create_server((HOST, port))
        except OSError:
            return socket.create_server((HOST, 0))

    with bound(preferred[0]) as bolt, bound(preferred[1]) as http:
        return bolt.getsockname()[1], http.getsockname()[1]
