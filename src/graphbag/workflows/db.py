"""`db start`, `db stop` and `db status`. These concern the private server alone."""

from typing import Any

from graphbag.server.private import USER, PrivateServer


def start() -> dict[str, Any]:
    PrivateServer().start()
    return status()


def stop() -> dict[str, Any]:
    return {"stopped": PrivateServer().stop(), "running": False}


def status() -> dict[str, Any]:
    server = PrivateServer()
    report: dict[str, Any] = {"running": False, "folder": str(server.folder)}
    if running := server.status():
        report |= {"running": True, "uri": running.uri, "browser": running.browser}
        report |= {"username": USER, "password_file": str(server.password_file), "pid": running.pid}
    return report
