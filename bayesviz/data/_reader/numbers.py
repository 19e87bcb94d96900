"""Numbers as people write them: 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5 or 12 kg."""

import re
import unicodedata
from statistics import mode

import numpy as np
import pandas as pd

from ...language import _
from ...phrases import sentences
from .report import Report
from .text import MISSING, NUMBER, QUOTED, cite, emptied, fold, respelled, split_unit

# Among numbers, these too can only mean that there is no value. So can a word in brackets.
_GAPS = {marker.lower() for marker in MISSING} | {"n.a.", "-", "--", "–", "—", "."}
_BRACKETED = re.compile(r"[(\[（]\D+[)\]）]")
_CODE = re.compile(r"\d(?:[A-Za-z]|[^\W\0-\x7f]+)")  # such as 2B and 3班
_BYTE = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
# Addresses, dates and versions, and telephone numbers.
_LABEL = re.compile(rf"{_BYTE}(?:\.{_BYTE}){{3}}|\d+\.\d\d?\.[\d.]+|\+?(?:\d+[ .])+\d+ \d{{4,}}")
_SAMPLED_CELLS = 1000


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d++|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})++)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d*+)?|[{decimal}]\d++)(?:[eE][-+]?\d+)?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def value(cell: str, mark: str) -> float:
    """Return a cell's number, NaN for a gap, or infinity for anything else."""
    # Folding turns full-width digits into plain ones, but also 10² into 102.
    if not cell.isascii() and not any(unicodedata.category(letter) == "No" for letter in cell):
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if _GRAMMARS[mark].fullmatch(cell):
        return float(cell.translate(_TO_PYTHON[mark]))
    return np.nan if _is_gap(cell) else np.inf


def value_by_own_mark(cell: str) -> float:
    """For a cell with no column to go by, such as a label: its point, or else its comma."""
    return value(cell, "." if "." in cell else ",")


def usual_mark(columns: list[list[str]], separator: str) -> str:
    """The decimal mark of a table with these columns of numbers, or "" if they don't show it."""
    cells = {split_unit(cell)[0] for column in columns for cell in column}
    fits = ([m for m in ".," if value(c, m) != np.inf] for c in cells if not _LABEL.fullmatch(c))
    if proved := {marks[0] for marks in fits if len(marks) == 1}:
        return proved.pop() if len(proved) == 1 and separator not in proved else ""
    # 1.234 proves nothing, but whoever writes 980 for 980.000 would not write 1.450.
    pointed = [column for column in columns if "." in "".join(column)]
    grouped = any(cell.isdecimal() and float(cell) >= 100 for column in pointed for cell in column)
    return "." if pointed and not grouped and separator != ";" and "," not in "".join(cells) else ""


def is_numeric(column: pd.Series) -> bool:
    """Tell whether at least half of a column's values are meant as numbers."""
    numbers = [bool(NUMBER.fullmatch(c)) and not _LABEL.fullmatch(c) for c in _sample(column)]
    return 2 * sum(numbers) >= len(numbers) if numbers else column.isin(MISSING).all()


def as_numbers(
    column: pd.Series, decimal: str | None, usual: str, in_workbook: bool, report: Report
) -> pd.Series | None:
    """The column's values, or None if it holds categories.

    Where its cells fit both marks, the user's `decimal` decides, or else the file's `usual` one.
    """
    sample = _sample(column)
    units = [unit for _number, unit in map(split_unit, sample) if unit]
    if 2 * len(units) > len(sample) and not all(map(_CODE.fullmatch, sample)):
        if (column := _without_unit(column, mode(units), report)) is None:
            return None
    elif not is_numeric(column):
        return None

    spellings, codes = column.cat.categories, column.cat.codes
    values = {mark: np.array([value(cell, mark) for cell in spellings])[codes] for mark in ".,"}
    best, other = sorted(values, key=lambda mark: np.isinf(values[mark]).sum())
    if odd := column[np.isinf(values[best])].unique().tolist():
        cell, place = cite(column, odd)
        if value(cell, other) != np.inf:
            cause = _("{cell}, but other rows have another decimal mark.").format(cell=place)
            _give_up(column, report, cause, _("Use one decimal mark throughout the column."))
        else:
            cause = _("{cell}, where a plain, finite number should be.").format(cell=place)
            as_missing = report.offer(_("If it marks a missing value, {do}."), "missing", [cell])
            _give_up(column, report, cause, _("Correct it, or empty the cell."), as_missing)
    elif (differs := np.isfinite(values[other]) & (values[best] != values[other])).any():
        # Beside 2.5, 1,234 is a thousand. But a workbook stores points whatever its owner types.
        if not np.isinf(values[other]).any():
            best = decimal or usual
        elif in_workbook and best == "." and decimal != ".":
            best = ""
        if not best:
            cell, place = cite(column, column[differs].unique())
            message = _("{cell}, which could mean {first:.15g} or {second:.15g}.")
            cause = message.format(cell=place, first=value(cell, "."), second=value(cell, ","))
            first = report.offer(_("For the first, {do}."), "decimal", ".")
            second = report.offer(_("For the second, {do}."), "decimal", ",")
            report.fault(cause, first, second, instead=sentences(first, second))
            return None
    return pd.Series(values[best], column.index).replace(np.inf, np.nan)


def _without_unit(column: pd.Series, unit: str, report: Report) -> pd.Series | None:
    """The bare numbers, or None if several units make the amounts categories."""
    amounts = [cell for cell in column.unique() if cell != "0" and not _is_gap(cell)]
    if odd := [cell for cell in amounts if _singular(split_unit(cell)[1]) != _singular(unit)]:
        cause = _("{cell}, among amounts in {unit!r}.").format(cell=cite(column, odd)[1], unit=unit)
        if not any(re.search(r"\d[.,]\d|\d{3}|[%$€£¥元]", cell) for cell in amounts):
            report.note(cause, _("Read the column as categories. Numbers need one unit."))
            return None
        _give_up(column, report, cause, _("Use one unit throughout the column."))
        column = emptied(column, odd)
    message = _("Read column {name!r} as numbers, without the unit {unit!r}.")
    report.note(message.format(name=column.name, unit=unit), _if_categories(column, report))
    return respelled(column, lambda cell: split_unit(cell)[0])


def _give_up(column: pd.Series, report: Report, cause: str, *remedies: str) -> None:
    """Report cells that are no numbers. A lenient reading goes on, with them as missing."""
    instead = sentences(_("It counts as missing, as do any others like it."), remedies[-1])
    report.fault(cause, *remedies, _if_categories(column, report), instead=instead)
    report.bad_columns.add(str(column.name))


def _if_categories(column: pd.Series, report: Report) -> str:
    return report.offer(_("If it holds categories, {do}."), "categorical", [column.name])


def _is_gap(cell: str) -> bool:
    return cell.removesuffix(QUOTED).lower() in _GAPS or bool(_BRACKETED.fullmatch(cell))


def _sample(column: pd.Series) -> list[str]:
    present = column[~column.isin(MISSING)]
    return [
        cell for cell in present.iloc[:: len(present) // _SAMPLED_CELLS + 1] if not _is_gap(cell)
    ]


def _singular(unit: str) -> str:
    return fold(unit).removesuffix("s") if len(unit) > 2 else fold(unit)
