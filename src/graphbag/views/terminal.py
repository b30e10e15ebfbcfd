"""Tables, reports and progress bars. The user's text is never read as markup or as escapes."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
MOST_NOTES = 20


def console(stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not made.is_terminal:
        made.width = 10_000  # a file or pipe gets whole lines
    return made


def printable(text: object) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], str(text))


def say(text: object = "", style: str = "", stderr: bool = False) -> None:
    console(stderr).print(Text(printable(text), style), soft_wrap=True)


def shown(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        has_decimals = 0.001 <= abs(value) < 100 and not value.is_integer()
        return f"{value:.3f}" if has_decimals else f"{value:,.6g}"
    if isinstance(value, Mapping):
        return ", ".join(
            f"{printable(key)}: {shown(item)}" for key, item in value.items() if item is not None
        )
    if isinstance(value, list | tuple):
        return ", ".join(map(shown, value))
    return printable(value)


def print_json(value: Any) -> None:
    print(json.dumps(_finite(value), allow_nan=False))


def _finite(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(rows: Sequence[Mapping[str, Any]], empty: str = "No rows.") -> None:
    if not rows:
        say(empty)
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    for column in columns:
        numeric = all(isinstance(row.get(column), int | float | None) for row in rows)
        heading = Text(printable(column).replace("_", " "))
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(shown(row.get(column))) for column in columns))
    console().print(table)


def print_report(report: Mapping[str, Any]) -> None:
    """Print names and values, and then the `notes`, if there are any."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in report.items():
        if name != "notes" and value is not None:
            table.add_row(name.replace("_", " "), Text(shown(value)))
    console().print(table)
    notes = report.get("notes", ())
    for note in notes[:MOST_NOTES]:
        say(note)
    if len(notes) > MOST_NOTES:
        say(f"... and {len(notes) - MOST_NOTES:,} more, which `graphbag show --json` lists.")


def print_explanation(explanation: Mapping[str, Any]) -> None:
    heading = ("bag", "probability", "label", "out_of_fold", "witness")
    print_report({name: explanation[name] for name in heading})
    say()
    reasons = [
        {
            "adds": f"{x['contribution']:+.3f}",
            "substructure": x.get("smarts", x["code"]),
            "copies": x["copies"],
            "vertices": " ".join(map(str, x["vertices"])),
        }
        for x in explanation["contributions"]
    ]
    sums = {
        "remainder": "everything else",
        "intercept": "intercept",
        "score": "= the witness's score",
    }
    print_table(
        reasons
        + [{"adds": f"{explanation[x]:+.3f}", "substructure": name} for x, name in sums.items()]
    )


def print_link(link: Mapping[str, Any]) -> None:
    say(link["url"], "cyan")
    say()
    password = (
        f"the password in {link['password_file']}" if link["password_file"] else "your password"
    )
    say(f"Sign in as {link['username']} with {password}, then run the query in the editor.")
    say(f"For the named queries, drag {link['favourites']} into Browser.")
    if not link["password_file"]:
        say(f"For the style, drag in {link['style']}.")


def print_evaluation(rows: Sequence[Mapping[str, Any]]) -> None:
    """Print each mean beside its standard error, and the overlap of the sides once."""

    def cell(row: Mapping[str, Any], name: str) -> Any:
        if f"{name}_se" not in row or not shown(row[name]):
            return row[name]
        error = row[f"{name}_se"]
        return f"{row[name]:.3f}" + (f" ±{error:.3f}" if error and error > 1e-9 else "")

    names = [x for x in rows[0] if not x.endswith("_se") and x != "shared_graphs"]
    print_table([{name: cell(row, name) for name in names} for row in rows])
    if shared := rows[0].get("shared_graphs"):
        say(
            f"{shared:.0%} of the test graphs are also in training bags; that could not be avoided."
        )
    if "labelled_auc" in names:
        say(
            "With no truth, hidden positives count as mistakes. If the labels are whole, "
            "use --labelled."
        )
