"""How the reader compares, and quotes, the text that people type."""

import re
import unicodedata
from collections.abc import Sequence

# "Na" and "None" are absent on purpose: they are sodium, and a common category.
MISSING = ("", "?", "？", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")

NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’ \xa0\u202f]*+(?:[eE][-+−]?\d+)?")
_INVISIBLE = re.compile(r"[\u200b\u2060\ufeff]|\x1b\[[\d;]*m")  # the last is a terminal colour


def tidy(text: str) -> str:
    """Return text with composed accents and single spaces, so that what looks equal is equal."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """Return a key that ignores letter case, spaces and full-width forms."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().replace(" ", "")


def listing(items: Sequence[object], most: int = 8) -> str:
    """Quote the first few items for a message, and count the rest."""
    shown = ", ".join(repr(item[:60] if isinstance(item, str) else item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"
