"""How the reader compares, changes and quotes the text that people type."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence

import pandas as pd

from ...language import _
from ...phrases import listed

# "Na" and "None" are absent on purpose: they are sodium, and a common category.
MISSING: tuple[str, ...]
MISSING = ("", "?", "？", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")
MISSING += ("(blank)", "(空)", "(跳过)")  # as spreadsheets and surveys write "empty" and "skipped"
QUOTED = "\u2060"  # invisible; we put it after a marker in quotes, since parsers forget those

NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’ \xa0\u202f]*+(?:[eE][-+−]?\d+)?")
MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_WITH_UNIT = re.compile(
    rf"([-−]?)([A-Z]{{0,2}}[$€£¥￥₹])?\s?({NUMBER.pattern})\s?"
    r"((?:[^\W\d_]|[%％‰°℃℉$€£¥￥])(?:[^\W\d_]|[/%°·^. ]){0,15}[23]?)?"
)
_INVISIBLE = re.compile(r"[\u200b\u2060\ufeff]|\x1b\[[\d;]*m")  # the last is a terminal colour
_LONGEST_QUOTE = 200  # letters


def tidy(text: str) -> str:
    """Return text with composed accents and single spaces, so that what looks equal is equal."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """Return a key that ignores letter case, spaces and full-width forms."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().replace(" ", "")


def has_name(cells: list[str], name: str | None) -> bool:
    return bool(name) and fold(str(name)) in map(fold, cells)


def split_unit(cell: str) -> tuple[str, str]:
    """Return an amount's number and unit, or else the cell and no unit."""
    parts = _WITH_UNIT.fullmatch(cell)
    # "1. Yes" is an answer, and "2nd" a rank.
    if not parts or parts[3].rstrip()[-1] in ".," or parts[4] in ("st", "nd", "rd", "th"):
        return cell, ""
    return parts[1] + parts[3].strip(), (parts[2] or "") + (parts[4] or "")


def respelled(column: pd.Series, change: Callable[[str], str]) -> pd.Series:
    """A column is held as categories, so `change` sees each spelling only once."""
    return column.map(change).astype("category")


def emptied(column: pd.Series, cells: Collection[str]) -> pd.Series:
    unwanted = {*cells}
    return respelled(column, lambda cell: "" if cell in unwanted else cell) if cells else column


def counts_of(column: pd.Series) -> dict[str, int]:
    """How often each spelling is used, the commonest first. pandas 2 would shuffle the ties."""
    counts = column.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    return {cell: count for cell, count in counts.items() if count}


def cite(column: pd.Series, cells: Collection[str]) -> tuple[str, str]:
    """The first of these cells in the column, and the words that say where it is."""
    row = column.isin(cells).idxmax()
    message = _("Row {row} has {value} in column {name!r}")
    return column[row], message.format(
        row=row, value=listing([tidy(column[row])]), name=column.name
    )


def listing(items: Sequence[object], most: int = 8) -> str:
    """Quote the first few items for a message, and count the rest."""
    shown = listed(repr(_cut(item) if isinstance(item, str) else item) for item in items[:most])
    more = _("{shown} and {count:,} more").format(shown=shown, count=len(items) - most)
    return shown if len(items) <= most else more


def _cut(text: str) -> str:
    half = _LONGEST_QUOTE // 2
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:half]}…{text[-half:]}"
