"""A picture with one region, and a pattern within it, outlined."""

import base64
import io
import json
from typing import Any

import numpy as np

from graphbag.views.drawings.colours import RAISES

ZOOM = 2


def outlined(source: str, pattern: np.ndarray) -> Any:
    """Fade all but the region. Outline it in white, and the superpixels of `pattern` in orange."""
    from PIL import Image
    from skimage.segmentation import find_boundaries

    parts = json.loads(source)
    picture, segment_map = (
        Image.open(io.BytesIO(base64.b64decode(parts[name])), formats=("JPEG", "PNG"))
        for name in ("image", "segments")
    )
    size = ZOOM * picture.width, ZOOM * picture.height
    pixels = np.array(picture.resize(size, Image.Resampling.BICUBIC))
    segments = np.asarray(segment_map).repeat(ZOOM, axis=0).repeat(ZOOM, axis=1)
    pixels[segments == 0] = pixels[segments == 0] * 0.4 + 150
    pixels[find_boundaries(segments > 0)] = 255
    pixels[find_boundaries(np.isin(segments, pattern))] = np.multiply(RAISES, 255)
    return Image.fromarray(pixels)
