"""Texts as graphs of their keywords; and papers as bags of themselves and what they cite."""

import json
import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from graphbag.core import ragged, words
from graphbag.core.building import elements, factorize
from graphbag.core.errors import InputError, require_choice
from graphbag.core.graphs import GraphSet, recode
from graphbag.core.schemes import LabelScheme
from graphbag.loaders import columns
from graphbag.loaders.codebooks import scheme_for
from graphbag.loaders.files import one_file
from graphbag.loaders.records import Options, Reading, Records
from graphbag.loaders.tables import Table

KEYWORDS = 1_000
LEAST_CORRELATION = 0.006  # the paper's


def read_texts(table: Table, texts: Sequence[str], reading: Reading) -> Records:
    options = reading.options
    tokenised = [words.tokens(text) for text in texts]
    codes, distinct = factorize(list(chain.from_iterable(tokenised)))
    owner = ragged.owners(ragged.offsets_of([len(tokens) for tokens in tokenised]))
    is_word = np.array([token[0].isalpha() for token in distinct], dtype=bool)
    scheme = scheme_for(
        "words",
        options,
        ("stop_words", "edges"),
        lambda: _codebook(owner, codes, distinct, len(texts), options),
    )
    keyword = recode(distinct, scheme.codebook["words"])[codes]
    sentence = np.cumsum(~is_word[codes])
    kept = keyword >= 0
    graphs = _graphs(len(texts), owner[kept], sentence[kept], keyword[kept], scheme)
    reading.count(
        int((graphs.vertices.counts == 0).sum()), "texts have no keyword, and are empty graphs."
    )
    ids = columns.graph_ids(table, options)
    records = Records(
        graphs,
        range(1, len(texts) + 1),
        ids,
        sources=texts,
        fields=table,
        same=lambda a, b: texts[a] == texts[b],
    )
    references = table.chosen(options.references_column, columns.REFERENCES)
    if references is not None and not options.bag_column:
        records.bags = _citations(table, ids, references, reading)
    return records


def _codebook(
    owner: np.ndarray, codes: np.ndarray, distinct: Sequence[str], count: int, options: Options
) -> dict[str, Any]:
    """Keep the words that are in most texts."""
    require_choice("--edges", options.edges or "consecutive", ("consecutive", "correlation"))
    if options.edges == "correlation" and options.directed:
        raise InputError("Correlations have no direction. Leave out --directed.")
    if options.stop_words:
        stop_words = frozenset(words.tokens(one_file(options.stop_words).text()))
    else:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS as stop_words  # type: ignore[no-redef]
    present = sparse.csc_array((np.ones(len(codes), bool), (owner, codes)), (count, len(distinct)))
    frequency = np.diff(present.indptr).tolist()
    usable = [
        code
        for code, word in enumerate(distinct)
        if word[0].isalpha()
        and word.partition("'")[0] not in stop_words
        and (len(word) > 1 or not word.isascii())
    ]
    chosen = sorted(usable, key=lambda code: (-frequency[code], distinct[code]))[:KEYWORDS]
    if not chosen:
        raise InputError("The texts hold no words. Check --text-column.")
    codebook = {"words": tuple(distinct[code] for code in chosen), "directed": options.directed}
    if options.edges != "correlation":
        return codebook
    presence = present[:, chosen].astype(float)
    together = (presence.T @ presence).toarray() / count
    share = np.diag(together)
    spread = np.sqrt(share * (1 - share))
    covariance = together - np.outer(share, share)
    correlated = covariance >= LEAST_CORRELATION * np.outer(spread, spread) + 1e-12
    return codebook | {"correlated": correlated}


def _graphs(
    count: int, owner: np.ndarray, sentence: np.ndarray, keyword: np.ndarray, scheme: LabelScheme
) -> GraphSet:
    """One vertex for each distinct keyword of a text, with the word as its id as well."""
    vocabulary, directed = scheme.codebook["words"], scheme.codebook["directed"]
    keys, vertex, frequency = np.unique(
        owner.astype(np.int64) * len(vocabulary) + keyword, return_inverse=True, return_counts=True
    )
    graph, labels = np.divmod(keys, len(vocabulary))
    vertices = elements(
        np.bincount(graph, minlength=count), labels, vocabulary, {"frequency": frequency}
    )
    if "correlated" in scheme.codebook:
        related = (
            np.triu(scheme.codebook["correlated"][np.ix_(*[labels[vertices.of(g)]] * 2)], 1)
            for g in range(count)
        )
        pairs = np.vstack(
            [np.argwhere(x) + start for x, start in zip(related, vertices.offsets, strict=False)]
        )
    else:
        pairs = np.column_stack([vertex[:-1], vertex[1:]])
        pairs = pairs[(np.diff(owner) == 0) & (np.diff(sentence) == 0) & (np.diff(vertex) != 0)]
    pairs = pairs if directed else np.sort(pairs, axis=1)
    joined, frequency = np.unique(pairs @ [len(keys), 1], return_counts=True)
    ends = np.column_stack(np.divmod(joined, max(1, len(keys))))
    edge_graph = graph[ends[:, 0]]
    edges = elements(
        np.bincount(edge_graph, minlength=count),
        np.zeros(len(ends)),
        ("",),
        {"frequency": frequency},
    )
    ends = (ends - vertices.offsets[edge_graph, None]).astype(np.int32)
    return GraphSet(vertices, edges, ends, labels, vocabulary, directed, scheme)


def _citations(
    table: Table, ids: Sequence[str] | None, references: Sequence[str], reading: Reading
) -> list[tuple[int, list[int]]]:
    if ids is None or not all(ids):
        raise InputError(
            f"Every paper in {table.name} needs an id to be cited by. Check --id-column."
        )
    row_of = {name.casefold(): row for row, name in enumerate(ids)}  # DOIs ignore case
    cited = [[row_of.get(name.casefold()) for name in _listed(cell)] for cell in references]
    reading.count(
        sum(rows.count(None) for rows in cited),
        "references point outside the file, and are left out.",
    )
    return [(row, [x for x in rows if x is not None]) for row, rows in enumerate(cited)]


def _listed(cell: str) -> list[str]:
    """Read a JSON list, a Python one, or ids with semicolons, bars, commas or spaces between."""
    if cell.startswith('["'):
        try:
            names = json.loads(cell)
        except (ValueError, RecursionError):
            raise InputError(f"The references {cell[:60]!r} are not a list.") from None
    else:
        names = re.split(r"[;|]" if re.search("[;|]", cell) else r"[,\s]", cell.strip("[]"))
    return [name for name in (str(x).strip(" '\"") for x in names) if name]
