"""The `graphbag` command. Each command parses, calls one workflow, and prints."""

import errno
import json
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer import Argument, Option

import graphbag
from graphbag.core import progress
from graphbag.core.errors import DependentsError, GraphbagError, InputError
from graphbag.views import terminal

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
SHOWN = 15

app = typer.Typer(
    help="Find the interesting objects among bags of graphs. Start with `graphbag demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
db = typer.Typer(help="Manage the private Neo4j.", no_args_is_help=True, rich_markup_mode=None)

DatasetName = Annotated[str, Argument(metavar="DATASET", help="A stored data set.")]
ModelName = Annotated[str, Argument(metavar="MODEL", help="A trained model.")]
AnyName = Annotated[str, Argument(metavar="NAME", help="A data set or run.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value.")]
EnvFile = Annotated[Path | None, Option(help="A file that sets NEO4J_URI and its friends.")]
Replace = Annotated[bool, Option("--replace", help="Replace what has this name.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Delete dependent runs without asking.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The seed of all random choices.")]
Jobs = Annotated[int, Option(help="Threads to use; -1 is every core.")]
MaxEdges = Annotated[int | None, Option(min=1, help="The most edges in a pattern.")]
Positive = Annotated[
    list[str] | None, Option(help="A value, or a rule such as '>=4', that is positive.")
]
Negative = Annotated[list[str] | None, Option(help="A value or rule that is known to be negative.")]
SkipInvalid = Annotated[bool, Option("--skip-invalid", help="List bad records, and go on without.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="K=V", help="An estimator's parameter.")
]
Costs = Annotated[
    str | None, Option(help="Edit costs: auto, a preset such as unit, or a JSON object.")
]
Distance = Annotated[str, Option(help="The edit distance: bipartite, refined or exact.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to compute on.")]
_shared: dict[str, Any] = {}


@app.callback()
def options(env_file: EnvFile = None) -> None:
    _shared["env_file"] = env_file


def connect(env_file: Path | None, scheduler: str | None = None) -> Any:
    return graphbag.connect(env_file=env_file or _shared.get("env_file"), scheduler=scheduler)


def asking(action: Callable[[bool], T], yes: bool) -> T:
    """Run an action that may delete dependent runs, which needs the user's word."""
    try:
        return action(yes)
    except DependentsError as error:
        if not sys.stdin.isatty():
            raise
        runs = terminal.printable(", ".join(error.runs))
        typer.confirm(
            f"These runs depend on {error.name!r}: {runs}. Delete them too?", abort=True, err=True
        )
        return action(True)


def support(text: str) -> int | float:
    try:
        if text.endswith("%"):
            return float(f"{text[:-1].strip()}e-2")  # dividing would not round as written
        return int(text) if text.isdigit() else float(text)
    except ValueError:
        raise InputError(f"--min-support must be like 34 or 10%, not {text!r}.") from None


def parsed(text: str | None) -> Any:
    """Read a value as JSON if it is that, and otherwise as text."""
    try:
        return text and json.loads(text)
    except ValueError:
        return text


def assignments(pairs: list[str] | None, read: Callable[[str], Any] = parsed) -> dict[str, Any]:
    values = {}
    for pair in pairs or ():
        name, equals, text = pair.partition("=")
        if not equals:
            raise InputError(f"Write {pair!r} as NAME=VALUE.")
        values[name] = read(text)
    return values


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def report(result: dict[str, Any], as_json: bool) -> None:
    (terminal.print_json if as_json else terminal.print_report)(result)


def rows(result: list[dict[str, Any]], as_json: bool, empty: str = "No rows.") -> None:
    terminal.print_json(result) if as_json else terminal.print_table(result, empty)


def ranking(table: "pd.DataFrame", as_json: bool, hide: tuple[str, ...] = ()) -> None:
    """Print what a run found, and the top of its table."""
    top = table.head(SHOWN)
    if as_json:
        terminal.print_json(table.attrs | {"top": top.to_dict("records")})
        return
    terminal.print_report(table.attrs)
    if len(top):
        terminal.say()
        terminal.print_table(top.drop(columns=list(hide), errors="ignore").to_dict("records"))


@app.command()
def demo(as_json: AsJson = False, env_file: EnvFile = None) -> None:
    """Find hidden positives among pools of real molecules."""
    with connect(env_file) as store:
        result = store.demo()
    if as_json:
        terminal.print_json(result)
        return
    terminal.say(
        f"{result['graphs']:,} ChEMBL molecules are in {result['bags']} pools. "
        f"{result['labelled']} pools "
        f"are known to be active, and {result['hidden_positives']} more are hidden among the rest."
    )
    terminal.say()
    terminal.say(
        "The likeliest unlabeled pools, beside the truth that the model never saw:", "bold"
    )
    terminal.print_table(result["top"])
    terminal.say()
    terminal.say(f"AUC on the held-out pools: {result['auc']:.2f} (chance is 0.50).", "bold")
    terminal.say()
    terminal.say("Try next:")
    for command in result["next"]:
        terminal.say(f"  {shlex.join(command)}", "cyan")


@app.command()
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


@app.command()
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


@app.command()
def mine(
    dataset: DatasetName,
    min_support: Annotated[str, Option(help="A number of graphs, or a share such as 10%.")],
    max_edges: MaxEdges = None,
    top: Annotated[
        int | None,
        Option(min=1, help="Keep the best: by puScore if bags have labels, else by support."),
    ] = None,
    min_edges: Annotated[int | None, Option(min=1, help="The fewest edges in a pattern.")] = None,
    closed: Annotated[
        bool, Option("--closed", help="Only those that no larger one matches in support.")
    ] = False,
    maximal: Annotated[
        bool, Option("--maximal", help="Only those with no larger frequent one.")
    ] = False,
    output: Annotated[
        Path | None, Option(help="Write every pattern to a .gspan or .smarts file.")
    ] = None,
    pruning: Annotated[
        str | None, Option(help="The puScore's bound: tight, theorem or none.")
    ] = None,
    max_patterns: Annotated[
        int | None, Option(min=1, help="Stop past this many; 20 million by default.")
    ] = None,
    max_memory: Annotated[
        float | None, Option(help="Stop past this many gigabytes; 4 by default.")
    ] = None,
    name: Annotated[str | None, Option(help="The name of the run.")] = None,
    replace: Replace = False,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Find frequent or discriminative subgraphs."""
    options = given(
        max_edges=max_edges,
        top=top,
        pruning=pruning,
        min_edges=min_edges,
        closed=closed or None,
        maximal=maximal or None,
        output=output,
        max_patterns=max_patterns,
        max_memory=max_memory,
    )
    least = support(min_support)
    with connect(env_file, scheduler) as store:
        table = store.mine(dataset, least, name=name, replace=replace, n_jobs=jobs, **options)
    ranking(table, as_json, hide=("code",) if "smarts" in table else ())


@app.command()
def train(
    dataset: DatasetName,
    name: Annotated[str, Option(help="The name of the model.")],
    method: Annotated[str, Option(help="The learner; the docs list them.")] = "default",
    min_support: Annotated[
        str | None, Option(help="For mined features: a count, or a share such as 15%.")
    ] = None,
    max_edges: MaxEdges = None,
    top: Annotated[
        int | None, Option(min=1, help="How many subgraphs to use: the paper's m.")
    ] = None,
    prior: Annotated[float | None, Option(help="The share of positives, if you know it.")] = None,
    costs: Costs = None,
    settings: Settings = None,
    seed: Seed = 0,
    replace: Replace = False,
    yes: Yes = False,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Train a model on everything but the test split."""
    options = given(
        min_support=min_support and support(min_support),
        max_edges=max_edges,
        n_features=top,
        prior=prior,
    )
    options |= (
        given(method=method, seed=seed, replace=replace, n_jobs=jobs)
        | given(costs=parsed(costs))
        | assignments(settings)
    )
    with connect(env_file, scheduler) as store:
        result = asking(lambda ok: store.train(dataset, name, cascade=ok, **options), yes)
    report(result, as_json)


@app.command()
def predict(
    model: ModelName,
    dataset: DatasetName,
    output: Annotated[
        Path | None, Option(help="Write all rows to a .csv, .tsv, .json or .parquet file.")
    ] = None,
    name: Annotated[str | None, Option(help="The name of the run.")] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Score every bag, or classify every graph, of a data set."""
    with connect(env_file, scheduler) as store:
        ranking(store.predict(model, dataset, name=name, output=output), as_json)


@app.command()
def explain(
    model: ModelName,
    dataset: DatasetName,
    bag: Annotated[str, Argument(metavar="BAG", help="The id of a bag.")],
    top: Annotated[int, Option(min=1, help="How many substructures to list.")] = 10,
    output: Annotated[Path | None, Option(help="Draw it to an .svg, .png or .html file.")] = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Show a bag's witness graph, and what raised and lowered its score."""
    with connect(env_file) as store:
        explanation = store.explain(model, dataset, bag, top=top, output=output)
    (terminal.print_json if as_json else terminal.print_explanation)(explanation.to_dict())


@app.command()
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


@app.command()
def evaluate(
    dataset: DatasetName,
    method: Annotated[
        list[str] | None, Option(help="A learner, or `all`. May be repeated.")
    ] = None,
    labelled: Annotated[
        list[float] | None,
        Option(help="Take the labels as whole, and show only this share of the positives."),
    ] = None,
    top: Annotated[list[int] | None, Option(min=1, help="The paper's m.")] = None,
    min_support: Annotated[
        list[str] | None, Option(help="A count, or a share such as 15%.")
    ] = None,
    costs: Costs = None,
    settings: Settings = None,
    repeats: Annotated[int, Option(min=1, help="How many splits.")] = 5,
    seed: Seed = 0,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Compare methods on held-out data. Repeat an option to sweep its values."""
    options = given(
        labelled=labelled,
        n_features=top,
        min_support=min_support and list(map(support, min_support)),
    )
    with connect(env_file, scheduler) as store:
        table = store.evaluate(
            dataset,
            method or "default",
            repeats=repeats,
            seed=seed,
            n_jobs=jobs,
            **options | given(costs=parsed(costs)) | assignments(settings),
        )
    (terminal.print_json if as_json else terminal.print_evaluation)(table.to_dict("records"))


@app.command()
def embed(
    dataset: DatasetName,
    prototypes: Annotated[int | None, Option(min=1, help="How many; 50 by default.")] = None,
    selector: Annotated[
        str | None, Option(help="spanning, k-centers, targetsphere, centers, border or random.")
    ] = None,
    classwise: Annotated[
        bool, Option("--classwise", help="Choose from each class in turn.")
    ] = False,
    components: Annotated[
        int | None, Option(min=1, help="Reduce to so many by kernel PCA.")
    ] = None,
    costs: Costs = None,
    method: Annotated[str | None, Option(help="The edit distance; refined by default.")] = None,
    like: Annotated[str | None, Option(help="Use the prototypes of this earlier run.")] = None,
    name: Annotated[str | None, Option(help="The name of the run.")] = None,
    settings: Settings = None,
    seed: Seed = 0,
    replace: Replace = False,
    yes: Yes = False,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Turn each graph into its edit distances to some prototypes."""
    options = given(
        n_prototypes=prototypes,
        selector=selector,
        classwise=classwise or None,
        n_components=components,
        costs=parsed(costs),
        distance=method,
    )
    options |= assignments(settings) | given(
        like=like, name=name, seed=seed, replace=replace, n_jobs=jobs
    )
    with connect(env_file, scheduler) as store:
        report(asking(lambda ok: store.embed(dataset, cascade=ok, **options), yes).attrs, as_json)


@app.command()
def distance(
    dataset: DatasetName,
    first: Annotated[str, Argument(metavar="GRAPH", help="The id of a graph.")],
    second: Annotated[str, Argument(metavar="OTHER", help="The id of another.")],
    costs: Costs = None,
    method: Distance = "refined",
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Show the edit distance between two graphs, and the edits."""
    with connect(env_file) as store:
        path = store.distance(dataset, first, second, costs=parsed(costs), method=method)
    operations = [operation._asdict() for operation in path.operations]
    if as_json:
        terminal.print_json({"distance": path.distance, "operations": operations})
    else:
        terminal.print_report({"distance": path.distance})
        terminal.print_table([x for x in operations if x["operation"] != "keep"], "No edits.")


@app.command()
def similar(
    dataset: DatasetName,
    graph: Annotated[str, Argument(metavar="GRAPH", help="The id of a graph.")],
    top: Annotated[int, Option(min=1, help="How many to list.")] = 10,
    costs: Costs = None,
    method: Distance = "refined",
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """List the graphs nearest to one by edit distance."""
    with connect(env_file, scheduler) as store:
        table = store.similar(
            dataset, graph, top=top, costs=parsed(costs), method=method, n_jobs=jobs
        )
    rows(table.to_dict("records"), as_json)


@app.command()
def query(
    text: Annotated[
        str | None,
        Argument(metavar="[NAME|CYPHER]", help="Leave it out to list the named queries."),
    ] = None,
    param: Annotated[
        list[str] | None, Option(metavar="K=V", help="A parameter. For Cypher, V may be JSON.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Let the Cypher change the database.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Run a named query, or Cypher, which is read-only unless told otherwise."""
    from graphbag.loaders.results import write_csv
    from graphbag.workflows.query import is_name, query_listing, query_rows

    if text is None:
        rows(query_listing(), as_json)
        return
    with connect(env_file) as store:
        columns, found = query_rows(
            store, text, assignments(param, str if is_name(text) else parsed), write
        )
    if as_csv and not as_json:
        write_csv(sys.stdout, columns, (row.values() for row in found))
    else:
        rows(found, as_json)


@app.command()
def browse(
    run: Annotated[
        str | None, Argument(metavar="[RUN]", help="A run or data set; the latest by default.")
    ] = None,
    launch: Annotated[bool, Option("--open/--no-open", help="Open the link.")] = True,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Open Neo4j Browser on a query that draws a run."""
    with connect(env_file) as store:
        link = store.browse(run)
    if as_json:
        terminal.print_json(link)
        return
    terminal.print_link(link)
    if launch and sys.stdout.isatty():
        typer.launch(link["url"])


@app.command("report")
def write_report(
    run: Annotated[str, Argument(metavar="RUN", help="A model, or any other run.")],
    output: Annotated[Path, Option(help="The .html file to write.")],
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Write a run's report as one HTML file."""
    with connect(env_file) as store:
        report(store.report(run, output), as_json)


@app.command("list")
def list_all(as_json: AsJson = False, env_file: EnvFile = None) -> None:
    """List the data sets and runs."""
    from graphbag.workflows.inventory import listing

    with connect(env_file) as store:
        rows(listing(store), as_json, "Nothing is stored yet. Try `graphbag demo`.")


@app.command()
def show(name: AnyName, as_json: AsJson = False, env_file: EnvFile = None) -> None:
    """Describe a data set or run."""
    with connect(env_file) as store:
        report(store.show(name), as_json)


@app.command()
def delete(
    name: AnyName, yes: Yes = False, as_json: AsJson = False, env_file: EnvFile = None
) -> None:
    """Delete a data set or run."""
    with connect(env_file) as store:
        report(asking(lambda ok: store.delete(name, cascade=ok), yes), as_json)


@app.command()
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


@app.command()
def expand(
    dataset: DatasetName,
    graph: Annotated[list[str] | None, Option(help="Only the graph with this id.")] = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Write :Vertex nodes for graphs that are stored packed."""
    with connect(env_file) as store:
        report(store.expand(dataset, graph or ()), as_json)


app.add_typer(db, name="db")


@db.command()
def start(as_json: AsJson = False) -> None:
    """Start the private server, installing it if need be."""
    from graphbag.workflows.db import start

    report(start(), as_json)


@db.command()
def stop(as_json: AsJson = False) -> None:
    """Stop the private server. Its data stays."""
    from graphbag.workflows.db import stop

    report(stop(), as_json)


@db.command()
def status(as_json: AsJson = False) -> None:
    """Say whether the private server is up, and how to reach it."""
    from graphbag.workflows.db import status

    report(status(), as_json)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A mistake, or a fault of the machine, ends in one line and no traceback."""
    try:
        with progress.reporting_to(terminal.TerminalListener()):
            sys.exit(app(arguments, prog_name="graphbag", standalone_mode=False) or 0)
    except GraphbagError as error:
        message, status = str(error), 1
    except typer.Abort:
        message, status = "Stopped.", 1
    except MemoryError:
        message, status = "The machine ran out of memory. Use less data, or stricter settings.", 1
    except OSError as error:
        advice = " Make room, and repeat the command." if error.errno == errno.ENOSPC else ""
        message, status = f"{error.filename or 'The system'}: {error.strerror or error}.{advice}", 1
    except typer.TyperException as error:
        message, status = error.format_message(), 2
        if message.startswith("Usage:"):
            print(message)
            sys.exit(0)
        message += " See --help."
    terminal.say(f"Error: {message}", "red", stderr=True)
    sys.exit(status)
