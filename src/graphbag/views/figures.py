"""A matplotlib figure as a file, and a file as an image in a page."""

import base64
import html
import io
import warnings
from typing import Any


def figure_bytes(figure: Any, format: str) -> bytes:
    import matplotlib

    stream = io.BytesIO()
    ignoring_missing_glyphs = warnings.catch_warnings(action="ignore")
    with matplotlib.rc_context({"svg.fonttype": "none"}), ignoring_missing_glyphs:
        figure.savefig(stream, format=format, dpi=192)
    return stream.getvalue()


def image_tag(data: bytes, kind: str, description: str) -> str:
    """In an `img`, not even an SVG can run a script or load anything."""
    encoded = base64.b64encode(data).decode()
    return f'<img alt="{html.escape(description)}" src="data:image/{kind};base64,{encoded}">'
