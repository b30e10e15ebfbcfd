"""What counts as a word, both when a text is loaded and when it is shown."""

import html
import unicodedata

import regex

# Letters with their marks, so that scripts such as Devanagari stay whole.
WORD = regex.compile(r"\p{L}[\p{L}\p{M}\u200c\u200d]*(?:['’]\p{L}+)?")
_TAG = regex.compile(r"</?[a-zA-Z][^<>]{0,200}>|<>")
_WORD_OR_STOP = regex.compile(rf"{WORD.pattern}|\p{{Sentence_Terminal}}")


def without_markup(text: str) -> str:
    return html.unescape(_TAG.sub(" ", text))


def normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'")


def tokens(text: str) -> list[str]:
    """Return the words in lower case, with the marks that end sentences among them."""
    return _WORD_OR_STOP.findall(normalised(without_markup(text)))
