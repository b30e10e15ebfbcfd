"""Parsing JSON and XML, within the limit on nesting and with no outside effects."""

import json
import re
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from graphbag.core.errors import InputError
from graphbag.loaders import limits
from graphbag.loaders.files import File

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#\w+);)")
_SPACE = re.compile(r"\s*")


def too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested past the limit of {limits.NESTING} levels.")


def parse_json(file: File) -> tuple[list[int], list[Any]]:
    """Return the records of a JSON array, or the values of JSON Lines, and their lines."""
    text, decoder = file.text(), json.JSONDecoder(strict=False)
    lines, values = [], []
    line, start, end = 1, 0, 0
    try:
        while (following := end + len(_SPACE.match(text, end).group())) < len(text):  # type: ignore[union-attr]
            line += text.count("\n", start, following)
            start = following
            value, end = decoder.raw_decode(text, start)
            _check_depth(file.name, value)
            if _SURROGATE.search(text, start, end):
                json.dumps(value, ensure_ascii=False).encode()  # half a pair cannot be stored
            records = value if isinstance(value, list) else [value]
            values += records
            lines += [line] * len(records)
    except json.JSONDecodeError as error:
        raise InputError(f"{file.name}, line {error.lineno}: not JSON ({error.msg}).") from None
    except RecursionError:
        raise too_deep(file.name) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{file.name}, line {line}: {str(error).split(':')[0]}.") from None
    return lines, values


def _check_depth(name: str, value: Any) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        nested = [
            x.values() if isinstance(x, dict) else x for x in level if isinstance(x, dict | list)
        ]
        if not nested:
            return
        level = [item for items in nested for item in items]
    raise too_deep(name)


def parse_xml(file: File) -> Element:
    """Return the root, with namespace prefixes dropped. Entities stay as they are written."""
    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.NESTING:
            raise too_deep(file.name)
        builder.start(tag.rpartition(":")[2].lower(), attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.DefaultHandler = lambda markup: None  # with this set, expat expands no entity in text
    parser.SkippedEntityHandler = lambda name, is_parameter: builder.data(f"&{name};")
    try:
        data = file.read().lstrip()
        # expat would expand entities in attributes whatever the handlers say.
        parser.Parse(_ENTITY.sub(b"&amp;", data) if b"<!ENTITY" in data else data, True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"{file.name} is not well-formed XML: {error}.") from None
    return builder.close()
