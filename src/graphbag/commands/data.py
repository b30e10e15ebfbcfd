"""Getting data in and out."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import graphbag
from graphbag.commands.options import (
    AnyName,
    AsJson,
    DatasetName,
    EnvFile,
    Negative,
    Positive,
    Replace,
    Seed,
    SkipInvalid,
    Yes,
    given,
)
from graphbag.commands.session import asking, connect, report
from graphbag.core.errors import InputError


def load(
    context: typer.Context,
    path: Annotated[
        str, Argument(help="A file, folder or archive; or a query, with --format cypher.")
    ],
    dataset: Annotated[str | None, Option(help="The name to store it under.")] = None,
    format: Annotated[str | None, Option(help="Only needed if it is not recognised.")] = None,
    bags: Annotated[Path | None, Option(help="A table of bags, graphs and labels.")] = None,
    bag_column: Annotated[
        str | None, Option(help="The column that groups graphs into bags.")
    ] = None,
    label_column: Annotated[str | None, Option(help="The column of labels or classes.")] = None,
    id_column: Annotated[str | None, Option(help="The column of graph ids.")] = None,
    smiles_column: Annotated[str | None, Option(help="The column of SMILES.")] = None,
    text_column: Annotated[str | None, Option(help="The column of texts.")] = None,
    references_column: Annotated[str | None, Option(help="The column of cited ids.")] = None,
    stop_words: Annotated[
        Path | None, Option(help="A file of words to drop; English by default.")
    ] = None,
    edges: Annotated[
        str | None, Option(help="Between words: consecutive, or the paper's correlation.")
    ] = None,
    colours: Annotated[str | None, Option(help="Of superpixels: lab, or the paper's rgb.")] = None,
    vertices: Annotated[
        Path | None, Option(help="The table of vertices for a table of edges.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say what was understood, and store nothing.")
    ] = False,
    vertex_label: Annotated[str | None, Option(help="The attribute that labels vertices.")] = None,
    edge_label: Annotated[str | None, Option(help="The attribute that labels edges.")] = None,
    positive: Positive = None,
    negative: Negative = None,
    directed: Annotated[bool, Option("--directed", help="Edges run one way.")] = False,
    subset: Annotated[str | None, Option(help="Which of an archive's data sets.")] = None,
    class_map: Annotated[Path | None, Option(help="A table that renames classes.")] = None,
    like: Annotated[
        str | None, Option(help="A data set or model whose labels these share.")
    ] = None,
    expand: Annotated[
        bool | None,
        Option(
            "--expand/--packed",
            help="Write :Vertex nodes or not. By default, up to a million vertices and edges.",
        ),
    ] = None,
    skip_invalid: SkipInvalid = False,
    replace: Replace = False,
    yes: Yes = False,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Load graphs, bags and labels from a file."""
    ours = ("path", "dataset", "dry_run", "expand", "replace", "yes", "as_json", "env_file")
    options = {
        name: x for name, x in context.params.items() if name not in ours and x not in (None, ())
    }
    if dry_run and not like and format != "cypher":  # so no server is needed
        from graphbag.workflows.load import describe

        report(describe(graphbag.read(path, **options)), as_json)
        return
    if dataset is None and not dry_run:
        raise InputError("Name the data set with --dataset NAME.")
    options |= {"dry_run": dry_run}
    with connect(env_file) as store:
        result = asking(
            lambda ok: store.load(
                path, dataset, replace=replace, cascade=ok, expand=expand, **options
            ),
            yes,
        )
    report(result, as_json)


def bags(
    source: DatasetName,
    dataset: Annotated[str, Option(help="The name of the new data set.")],
    positive: Annotated[list[str], Option(help="The class that makes a bag positive.")],
    labelled: Annotated[float, Option(help="The share of positive training bags to reveal.")] = 0.4,
    count: Annotated[int, Option(help="How many bags to draw.")] = 600,
    seed: Seed = 0,
    replace: Replace = False,
    yes: Yes = False,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Draw the paper's benchmark bags from graphs with classes."""
    options = given(labelled=labelled, count=count, seed=seed, replace=replace)
    with connect(env_file) as store:
        result = asking(
            lambda ok: store.bags(source, dataset, positive, cascade=ok, **options), yes
        )
    report(result, as_json)


def label(
    dataset: DatasetName,
    table: Annotated[Path, Argument(help="A table of bags and their new labels.")],
    bag_column: Annotated[str | None, Option(help="The column of bag ids.")] = None,
    label_column: Annotated[str | None, Option(help="The column of labels.")] = None,
    positive: Positive = None,
    negative: Negative = None,
    skip_invalid: SkipInvalid = False,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Record newly checked bags. The other bags keep their labels."""
    options = given(
        bag_column=bag_column, label_column=label_column, positive=positive, negative=negative
    )
    with connect(env_file) as store:
        report(store.label(dataset, table, skip_invalid=skip_invalid, **options), as_json)


def expand(
    dataset: DatasetName,
    graph: Annotated[list[str] | None, Option(help="Only the graph with this id.")] = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Write :Vertex nodes for graphs that are stored packed."""
    with connect(env_file) as store:
        report(store.expand(dataset, graph or ()), as_json)


def export(
    name: AnyName,
    output: Annotated[
        Path,
        Option(
            help="A data set: .gspan, .graphml, .sdf, or a folder for TU. "
            "A run: .csv, .tsv, .json, .parquet, .gspan or .smarts."
        ),
    ],
    format: Annotated[
        str | None, Option(help="A data set's format, if the suffix does not say.")
    ] = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Write a data set, or a run's results, to a file."""
    with connect(env_file) as store:
        report(store.export(name, output, format=format), as_json)


def delete(
    name: AnyName, yes: Yes = False, as_json: AsJson = False, env_file: EnvFile = None
) -> None:
    """Delete a data set or run."""
    with connect(env_file) as store:
        report(asking(lambda ok: store.delete(name, cascade=ok), yes), as_json)
