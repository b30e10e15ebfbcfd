"""Progress bars and remarks, on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.text import Text

from graphbag.core.progress import Advance, Listener
from graphbag.views.terminal import console, printable


class TerminalListener(Listener):
    """Bars and remarks on standard error. Only the outermost task at a time gets a bar."""

    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._busy = False

    def note(self, message: str) -> None:
        self._console.print(Text(printable(message), "yellow"), soft_wrap=True)

    @contextmanager
    def task(self, description: str, total: int | None) -> Iterator[Advance]:
        if self._busy or not self._console.is_terminal:
            if description.startswith("Installing"):  # a log should explain so long a wait
                self.note(f"{description}...")
            yield lambda steps: None
            return
        count = "{task.percentage:3.0f}%" if total else ""
        columns = (
            SpinnerColumn(),
            TextColumn(description),
            BarColumn(),
            TextColumn(count),
            TimeElapsedColumn(),
        )
        self._busy = True
        try:
            with Progress(
                *columns, console=self._console, transient=True, redirect_stdout=False
            ) as bars:
                bar = bars.add_task(description, total=total)
                yield lambda steps: bars.advance(bar, steps)
        finally:
            self._busy = False
