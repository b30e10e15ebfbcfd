"""The one way up from the data types to `views`, taken only when a notebook shows something."""

from typing import Any


def pages() -> Any:
    from graphbag.views import pages

    return pages
