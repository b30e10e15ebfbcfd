"""A Java that Neo4j 5.26 runs on: the machine's own, or else conda-forge's."""

import asyncio
import os
import re
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from graphbag.core import progress
from graphbag.core.errors import StoreError
from graphbag.server import folders

SUPPORTED = (17, 21)


def java() -> str:
    home = os.environ.get("JAVA_HOME")
    for candidate in (home and _java_in(Path(home)), shutil.which("java")):
        if candidate and _major_version(candidate) in SUPPORTED:
            return candidate
    return _installed_java()


def _java_in(home: Path) -> str | None:
    return shutil.which("java", path=home / "bin")


def _major_version(executable: str) -> int | None:
    try:
        answer = subprocess.run([executable, "-version"], capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(rb'version "(\d+)', answer.stderr)
    return int(found[1]) if found else None


def _installed_java() -> str:
    prefix = folders.cache() / "openjdk-21"
    complete = prefix / "complete"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folders.cache() / "java.lock"):
        if not complete.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            with progress.task("Installing Java 21"):
                _install(prefix)
            complete.touch()
    executable = _java_in(prefix / "lib" / "jvm") or _java_in(prefix / "Library" / "lib" / "jvm")
    if not executable:
        raise StoreError(f"The Java in {prefix} is damaged. Delete that folder and try again.")
    return executable


def _install(prefix: Path) -> None:
    from concurrent.futures import ThreadPoolExecutor

    import rattler

    async def solve_and_install() -> None:
        channel = os.environ.get("GRAPHBAG_CONDA_MIRROR") or "conda-forge"
        downloads = folders.cache() / "conda"
        records = await rattler.solve(
            [channel],
            ["openjdk=21"],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)

    try:
        with ThreadPoolExecutor(1) as pool:  # a notebook's own thread already runs an event loop
            pool.submit(asyncio.run, solve_and_install()).result()
    except Exception as error:  # rattler's errors have no common base
        raise StoreError(
            f"Neo4j needs Java 17 or 21, which could not be installed ({type(error).__name__}). "
            "Check the network, or install one and set JAVA_HOME."
        ) from error
