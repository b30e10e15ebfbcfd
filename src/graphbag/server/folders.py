"""Where graphbag keeps things."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder of the private server and its data."""
    return _folder("GRAPHBAG_HOME", platformdirs.user_data_path("graphbag", appauthor=False))


def cache() -> Path:
    """The folder of downloads, which all homes share."""
    return _folder("GRAPHBAG_CACHE", platformdirs.user_cache_path("graphbag", appauthor=False))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()


def private_folder(path: Path) -> Path:
    """Make a folder that its owner alone can enter."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.chmod(0o700)
    return path


def write_private(path: Path, text: str) -> None:
    """Write a file that its owner alone can read, whole or not at all."""
    partial = path.with_name(f"{path.name}.partial")
    partial.touch(mode=0o600)
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
