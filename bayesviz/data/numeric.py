"""Numbers as people write them: 1234.5, 1234,5, 1,234.5, 1.234,5 or 1 234,5."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from .text import MISSING, NUMBER, listing

# Among numbers, these too can only mean that there is no value.
_GAPS = {marker.lower() for marker in MISSING} | {"n.a.", "-", "--", "–", "—", "."}

# Amounts and measurements, such as $5, 45% or 3.5 kg, which would make poor categories.
_QUANTITY = re.compile(
    r"-?[$€£¥￥] ?-?[\d.,]+|-?[\d., ]++[%$€£¥元]|\(\d[\d.,]*\)|\d[\d.,]*-|[<>] ?\d+[.,]\d+"
    r"|-?(?:\d+[.,]\d+|\d{3,}) ?[^\d\s.,+-]{1,4}|[-+]?inf(?:inity)?",
    re.IGNORECASE,
)


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d++|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})++)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d*+)?|[{decimal}]\d++)(?:[eE][-+]?\d+)?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_OTHER = {".": ",", ",": "."}


@dataclass
class Column:
    """One column's name and text, with the row number of each cell."""

    name: str
    cells: np.ndarray
    rows: np.ndarray

    def cite(self, i: int) -> str:
        """Say where a cell is and what it holds."""
        return f"Row {self.rows[i]} has {listing([self.cells[i]])} in column {self.name!r}"


def is_numeric(column: Column) -> bool:
    """Tell whether at least half of a column's values are meant as numbers."""
    present = np.flatnonzero(_present(column.cells))
    sample = column.cells[present[:: len(present) // 1000 + 1]].tolist()
    values = [cell for cell in sample if cell.lower() not in _GAPS]
    numbers = sum(bool(NUMBER.fullmatch(cell) or _QUANTITY.fullmatch(cell)) for cell in values)
    dates = sum(bool(re.fullmatch(r"\d\d?\.\d\d?\.\d{2,4}", cell)) for cell in values)
    return 2 * (numbers - dates) >= len(values) and (bool(values) or not sample)


def readings(column: Column) -> dict[str, np.ndarray]:
    """Return the column's values under each decimal mark, "." or ",", that fits all its cells."""
    present = np.flatnonzero(_present(column.cells))
    cells = (column.cells[present] if len(present) < len(column.cells) else column.cells).tolist()
    found, misfits = {}, {}
    joined = "".join(cells)
    values = _parse(cells, ".")
    for mark in _GRAMMARS:
        if mark == "," and ("." in joined or "," in joined):  # or else it reads the same
            values = _parse(cells, mark)
        if isinstance(values, int):
            misfits[mark] = present[values]
        else:
            found[mark] = np.full(len(column.cells), np.nan)
            found[mark][present] = values
    if found:
        return found

    first, last = sorted(misfits.values())
    if any(not isinstance(_parse([column.cells[last]], mark), int) for mark in _GRAMMARS):
        raise ValueError(
            f"{column.cite(last)}, but row {column.rows[first]} has "
            f"{listing([column.cells[first]])}. Use one decimal mark throughout the column."
        )
    raise ValueError(
        f"{column.cite(last)}, where a plain, finite number should be. Correct it, or empty the "
        f"cell if the value is missing. If the column holds categories, pass "
        f"categorical=[{column.name!r}]."
    )


def _present(cells: np.ndarray) -> np.ndarray:
    return (cells != "") & (cells != "?") & (cells != "NA")  # the rarer markers wait for _parse


def _parse(cells: list[str], mark: str) -> np.ndarray | int:
    """Return the cells' values, or else the position of the first that isn't a number."""
    joined = "".join(cells)
    if _OTHER[mark] not in joined and "_" not in joined:  # Python would accept 1_0
        with suppress(ValueError):
            plain = cells if mark not in joined or mark == "." else map(_with_point, cells)
            values = np.fromiter(map(float, plain), float, len(cells))
            if not np.isinf(values).any():
                return values

    values = np.full(len(cells), np.nan)
    to_python = str.maketrans(mark, ".", _OTHER[mark] + " '’")
    for i, cell in enumerate(cells):
        cell = unicodedata.normalize("NFKC", cell) if _is_safe_to_fold(cell) else cell
        cell = cell.replace("−", "-")
        if _GRAMMARS[mark].fullmatch(cell):
            values[i] = float(cell.translate(to_python))
            if abs(values[i]) == np.inf:
                return i
        elif cell.lower() not in _GAPS:
            return i
    return values


def _with_point(cell: str) -> str:
    return cell.replace(",", ".")


def _is_safe_to_fold(cell: str) -> bool:
    # Folding turns full-width digits into plain ones, but also 10² into 102.
    return not cell.isascii() and not any(unicodedata.category(c) == "No" for c in cell)
