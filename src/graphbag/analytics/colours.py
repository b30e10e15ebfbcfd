"""Weisfeiler-Lehman colours: a 64-bit hash of each vertex's surroundings, out to some radius.

A colour depends on the text of labels alone, so it means the same in any set of graphs. Models
store colours: changing `text_hashes`, `mix` or `refine` needs a migration.
"""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from graphbag.analytics.adjacency import Adjacency
from graphbag.analytics.compiled import routine, u64


@lru_cache(maxsize=8)
def text_hashes(vocabulary: Sequence[str]) -> np.ndarray:
    digests = (
        blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in vocabulary
    )
    return np.frombuffer(b"".join(digests), "<u8").astype(u64)


@routine
def mix(value: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser, on a number or an array."""
    value = value + u64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> u64(27))) * u64(0x94D049BB133111EB)
    return value ^ (value >> u64(31))


@routine
def refine(arcs: Adjacency, colours: np.ndarray, edge_colours: np.ndarray) -> np.ndarray:
    """Return the colours of one more radius. A sum stands in for the sorted list of neighbours."""
    refined = np.empty_like(colours)
    for vertex in range(len(colours)):
        around = mix(colours[vertex])
        for arc in range(arcs.offsets[vertex], arcs.offsets[vertex + 1]):
            edge = mix(edge_colours[arcs.edges[arc]] + u64(arcs.kinds[arc] & 1))
            around += mix(edge + colours[arcs.targets[arc]])
        refined[vertex] = mix(around)
    return refined
