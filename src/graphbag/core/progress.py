"""Progress and remarks, reported without knowing who listens."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[int], object]


class Listener:
    """The library's own listener: remarks go to the `graphbag` logger, and bars nowhere."""

    def note(self, message: str) -> None:
        logging.getLogger("graphbag").warning(message)

    @contextmanager
    def task(self, description: str, total: int | None) -> Iterator[Advance]:
        yield lambda steps: None


_listeners = [Listener()]


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def note(message: str) -> None:
    """Tell the user something that they need to know."""
    _listeners[-1].note(message)


def task(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a progress bar; call what it yields with the number of steps just done."""
    return _listeners[-1].task(description, total)
