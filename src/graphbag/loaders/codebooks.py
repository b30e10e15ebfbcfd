"""The vocabulary or codebook behind the labels of texts and images."""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np

from graphbag.core.errors import InputError
from graphbag.core.schemes import LabelScheme
from graphbag.loaders.records import Options


def scheme_for(
    kind: str, options: Options, settings: tuple[str, ...], fit: Callable[[], dict[str, Any]]
) -> LabelScheme:
    """Reuse the scheme of `--like`, or fit a codebook, whose content is then its origin."""
    if options.like:
        options.like.require_same(LabelScheme(kind))
        if given := [name for name in settings if getattr(options, name)]:
            raise InputError(
                f"--like brings its own settings. Leave out --{given[0].replace('_', '-')}."
            )
        return options.like
    codebook, digest = fit(), hashlib.sha256()
    for value in codebook.values():
        digest.update(value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode())
    return LabelScheme(kind, digest.hexdigest()[:32], codebook)
