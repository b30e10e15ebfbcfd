"""What the text of a cell means: a number, a split, or one of the user's named values."""

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Sequence

from graphbag.core.dataset import TEST, TRAIN, VALIDATION
from graphbag.core.errors import InputError

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"})
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"[+-]?\d{1,3}([,. '])\d{3}(?=\D|(?<= \d{3}))(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_RULE = re.compile(r"(>=|<=|>|<)\s*(.+)")
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_SPLITS = {"train": TRAIN, "training": TRAIN, "test": TEST, "testing": TEST}
_SPLITS |= dict.fromkeys(("validation", "valid", "val", "dev"), VALIDATION)


def number(text: str) -> float | None:
    """Return the value of a decimal number, or None if the text is no number."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if _THOUSANDS.fullmatch(text):
        raise InputError(f"the comma in {text!r} could mark decimals or thousands; use a point")
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None


def split_named(text: str) -> str | None:
    return _SPLITS.get(text.strip().casefold())


class Selection:
    """The values of `--positive` or `--negative`: texts such as `yes`, or rules such as `>=4`."""

    def __init__(self, values: object) -> None:
        listed = (
            values if isinstance(values, Sequence) and not isinstance(values, str) else [values]
        )
        self.texts = [str(value).strip() for value in listed if value is not None]
        self._values = {_comparable(text) for text in self.texts}
        self._rules: list[tuple[Callable, float]] = [
            (_COMPARISONS[rule[1]], bound)
            for text in self.texts
            if (rule := _RULE.fullmatch(text)) and (bound := number(rule[2])) is not None
        ]

    def __bool__(self) -> bool:
        return bool(self.texts)

    @property
    def is_rule(self) -> bool:
        return bool(self._rules)

    def __contains__(self, text: str) -> bool:
        if _comparable(text) in self._values:
            return True
        if not self._rules or text.casefold() in MISSING:
            return False
        if (value := number(text)) is None:
            raise InputError(
                f"{text[:60]!r} is not a number, so {self.texts[0]!r} cannot judge it. "
                f"Mend or clear that cell."
            )
        return any(compare(value, bound) for compare, bound in self._rules)


def _comparable(text: str) -> str | float:
    """Spreadsheets turn `1` into `1.0` and `true` into `TRUE`."""
    value = None if _THOUSANDS.fullmatch(text) else number(text)
    return text.casefold() if value is None else value
