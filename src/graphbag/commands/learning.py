"""Mining and learning."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from graphbag.commands.options import (
    AsJson,
    Costs,
    DatasetName,
    EnvFile,
    Jobs,
    MaxEdges,
    ModelName,
    Replace,
    RunName,
    Scheduler,
    Seed,
    Settings,
    Yes,
    assignments,
    given,
    parsed,
    support,
)
from graphbag.commands.session import asking, connect, ranking, report
from graphbag.views import terminal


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
    counts: Annotated[
        Path | None,
        Option(help="Write how often each stored pattern is in each graph, as a table."),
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
    name: RunName = None,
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
        counts=counts,
        max_patterns=max_patterns,
        max_memory=max_memory,
    )
    least = support(min_support)
    with connect(env_file, scheduler) as store:
        table = store.mine(dataset, least, name=name, replace=replace, n_jobs=jobs, **options)
    ranking(table, as_json, hide=("code",) if "smarts" in table else ())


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
        method=method,
        seed=seed,
        replace=replace,
        n_jobs=jobs,
        costs=parsed(costs),
    ) | assignments(settings)
    with connect(env_file, scheduler) as store:
        result = asking(lambda ok: store.train(dataset, name, cascade=ok, **options), yes)
    report(result, as_json)


def predict(
    model: ModelName,
    dataset: DatasetName,
    output: Annotated[
        Path | None, Option(help="Write all rows to a .csv, .tsv, .json or .parquet file.")
    ] = None,
    name: RunName = None,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Score every bag, or classify every graph, of a data set."""
    with connect(env_file, scheduler) as store:
        ranking(store.predict(model, dataset, name=name, output=output, n_jobs=jobs), as_json)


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
        costs=parsed(costs),
    ) | assignments(settings)
    with connect(env_file, scheduler) as store:
        table = store.evaluate(
            dataset, method or "default", repeats=repeats, seed=seed, n_jobs=jobs, **options
        )
    (terminal.print_json if as_json else terminal.print_evaluation)(table.to_dict("records"))
