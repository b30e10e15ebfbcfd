"""How Neo4j Browser draws graphbag's nodes."""

import json
import re
from importlib import resources


def style_sheet() -> str:
    return resources.files(__package__).joinpath("graphbag.grass").read_text("utf-8")


def style_command() -> str:
    """Return the sheet as a Browser command. It is JSON, as a semicolon would end the command."""
    rules = {
        selector: {
            name: value.strip('"') for name, value in re.findall(r"([\w-]+): ([^;]+);", body)
        }
        for selector, body in re.findall(r"^(\S+) \{(.*)\}$", style_sheet(), re.MULTILINE)
    }
    return f"style {json.dumps(rules, separators=(',', ':'))}"
