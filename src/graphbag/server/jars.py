"""Neo4j's jars: fetched by their Maven coordinates, and trusted only by their checksums."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from graphbag.core import progress
from graphbag.core.errors import StoreError
from graphbag.server import folders

VERSION = "5.26.30"


class Jar(NamedTuple):
    coordinates: str
    sha256: str

    @property
    def filename(self) -> str:
        return self.coordinates.replace(":", "-") + ".jar"

    def is_at(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def listed_jars() -> list[Jar]:
    lines = resources.files(__package__).joinpath("jars.txt").read_text("utf-8").splitlines()
    return [Jar(*line.split()) for line in lines if not line.startswith("#")]


def installed_jars() -> Path:
    """Return a folder that holds the listed jars and nothing else, fetching what is missing."""
    folder = folders.cache() / f"neo4j-{VERSION}"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folders.cache() / "jars.lock"):
        jars = listed_jars()
        for stray in {path.name for path in folder.iterdir()} - {jar.filename for jar in jars}:
            (folder / stray).unlink()
        if missing := [jar for jar in jars if not jar.is_at(folder / jar.filename)]:
            _fetch_all(missing, folder)
    return folder


def _fetch_all(jars: list[Jar], folder: Path) -> None:
    downloads = folders.cache() / "downloads"
    shutil.rmtree(downloads, ignore_errors=True)  # the client would trust a partial file
    with (
        progress.task(f"Installing Neo4j Community {VERSION}", len(jars)) as advance,
        ThreadPoolExecutor(8) as pool,
    ):
        for _ in pool.map(partial(_fetch, downloads=downloads, folder=folder), jars):
            advance(1)
    shutil.rmtree(downloads)


def _fetch(jar: Jar, downloads: Path, folder: Path) -> None:
    from jgo.maven import MavenContext
    from requests import RequestException

    mirror = os.environ.get("GRAPHBAG_MAVEN_MIRROR")
    repositories = {"mirror": mirror.rstrip("/")} if mirror else None
    maven = MavenContext(repo_cache=downloads, remote_repos=repositories, timeout=60)
    group, artifact, version, *classifier = jar.coordinates.split(":")
    try:
        path = maven.project(group, artifact).at_version(version).artifact(*classifier).resolve()
    except (RequestException, RuntimeError) as error:
        raise StoreError(
            f"Could not download Neo4j ({jar.coordinates}: {type(error).__name__}). Check the "
            "network, name a Maven mirror in GRAPHBAG_MAVEN_MIRROR, or your server in NEO4J_URI."
        ) from error
    if not jar.is_at(path):
        raise StoreError(
            f"The download of {jar.coordinates} has the wrong checksum and was not used. "
            "Try again, or name another Maven mirror in GRAPHBAG_MAVEN_MIRROR."
        )
    path.replace(folder / jar.filename)
