"""One picture as superpixels: their colour and texture, their neighbours, and their regions."""

import base64
import io
import json
import warnings
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage, sparse
from skimage.color import rgb2lab
from skimage.segmentation import slic
from sklearn.cluster import AgglomerativeClustering

from graphbag.loaders import limits

SIDE = 192  # every picture is scaled to this length, so that texture means the same in all
SUPERPIXELS, REGIONS = 400, 4
TEXTURE_SCALES = (0.7, 1.5, 3.0)
HISTOGRAM_BINS = 16
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM")  # none of which runs a program


class Segmented(NamedTuple):
    features: Any  # a row for each superpixel: mean Lab and 12 of texture, or an RGB histogram
    centres: np.ndarray  # x and y, as shares of the width and height
    regions: np.ndarray
    neighbours: np.ndarray
    sources: list[str]  # for each region: the thumbnail, and a map of its superpixels' ids


def segment(data: bytes, histograms: bool) -> Segmented | str:
    """Return the picture's superpixels, or else why it cannot be read."""
    try:
        picture = _opened(data)
    except (Image.DecompressionBombError, OverflowError):
        return f"the image has more than the limit of {limits.IMAGE_PIXELS:,} pixels"
    except Exception:  # Pillow's decoders raise many kinds
        return "the image is damaged, or of an unknown kind"
    pixels = np.asarray(picture)
    lab = rgb2lab(pixels.astype(np.float32) / 255)
    # slic scales its input to [0, 1], so this is the usual compactness of 10 on Lab's range.
    compactness = 10 / max(float(np.ptp(lab)), 1e-3)
    segments = slic(lab, SUPERPIXELS, compactness, max_num_iter=5, convert2lab=False, start_label=0)
    flat, count = segments.ravel(), int(segments.max()) + 1
    sizes = np.bincount(flat)

    def means(planes: Any) -> np.ndarray:
        return np.column_stack([np.bincount(flat, plane.ravel()) / sizes for plane in planes])

    colour = means(lab.transpose(2, 0, 1))
    neighbours = _neighbours(segments, count)
    if histograms:
        bins = (pixels.reshape(-1, 3) // (256 // HISTOGRAM_BINS)) @ HISTOGRAM_BINS ** np.arange(3)
        features = sparse.csr_array(
            (1 / sizes[flat], (flat.astype(np.int32), bins.astype(np.int32))),
            (count, HISTOGRAM_BINS**3),
        )
    else:
        features = np.hstack([colour, np.log1p(means(_gradients(lab[..., 0])))]).astype(np.float32)
    centres = (means(np.indices(segments.shape)[::-1]) + 0.5) / segments.shape[::-1]
    regions = _regions(colour, neighbours)
    thumbnail = _encoded(picture, "JPEG")
    maps = (
        np.where(regions[segments] == x, segments + 1, 0).astype(np.uint16)
        for x in range(regions.max() + 1)
    )
    sources = [
        json.dumps({"image": thumbnail, "segments": _encoded(Image.fromarray(x), "PNG")})
        for x in maps
    ]
    return Segmented(features, centres.round(3), regions, neighbours, sources)


def _opened(data: bytes) -> Image.Image:
    """Return the picture upright, in RGB on white, and scaled."""
    with warnings.catch_warnings(action="ignore"):
        picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
    if picture.width * picture.height > limits.IMAGE_PIXELS:
        raise OverflowError
    picture.draft(None, (2 * SIDE, 2 * SIDE))
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):  # converting would clip 16-bit grey to white
        grey = np.asarray(picture, dtype=float)
        white = 65535 if picture.mode.startswith("I;16") else max(grey.max(), 1.0)
        picture = Image.fromarray((grey.clip(0) * 255 / white).round().astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(
            Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
        )
    width, height = (max(8, round(SIDE * side / max(picture.size))) for side in picture.size)
    return picture.convert("RGB").resize((width, height), Image.Resampling.LANCZOS)


def _gradients(lightness: np.ndarray) -> list[np.ndarray]:
    """Return the strength of edges in four directions, at each scale."""
    planes = []
    for scale in TEXTURE_SCALES:
        down, across = np.gradient(ndimage.gaussian_filter(lightness, scale))
        planes += [
            np.abs(x) for x in (across, down, (across + down) / 2**0.5, (across - down) / 2**0.5)
        ]
    return planes


def _neighbours(segments: np.ndarray, count: int) -> np.ndarray:
    touching = np.zeros((count, count), dtype=bool)
    touching[segments[:-1], segments[1:]] = touching[segments[:, :-1], segments[:, 1:]] = True
    return np.argwhere(np.triu(touching | touching.T, 1)).astype(np.int32)


def _regions(colour: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    if len(colour) < 2 * REGIONS:
        return np.zeros(len(colour), np.int64)
    links = sparse.coo_array((np.ones(len(neighbours)), neighbours.T), (len(colour),) * 2)
    return AgglomerativeClustering(REGIONS, connectivity=links).fit_predict(colour)


def _encoded(picture: Image.Image, format: str) -> str:
    stream = io.BytesIO()
    picture.save(stream, format, **({"compress_level": 3} if format == "PNG" else {}))
    return base64.b64encode(stream.getvalue()).decode()
