"""Edit distance and embedding."""

from typing import Annotated

from typer import Argument, Option

from graphbag.commands.options import (
    AsJson,
    Costs,
    DatasetName,
    Distance,
    EnvFile,
    Jobs,
    Replace,
    RunName,
    Scheduler,
    Seed,
    Settings,
    Yes,
    assignments,
    given,
    parsed,
)
from graphbag.commands.session import asking, connect, report, rows
from graphbag.views import terminal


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
    name: RunName = None,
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
