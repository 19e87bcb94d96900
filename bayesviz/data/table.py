"""Turn the reader's own file into features and class labels."""

import re
import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .cells import Grid, Source, read_grid
from .header import SAMPLE, has_name, looks_like_data, looks_like_names
from .numeric import Column, is_numeric, readings
from .text import MISSING, NUMBER, fold, listing, tidy


def read_table(
    path: Source,
    target: str | None = None,
    *,
    categorical: Iterable[str] | None = (),
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Return the features and the class labels in a CSV, TSV, xlsx or ARFF file.

    `path` may also be an open binary file. `target` names the column of classes, by default the
    last. Numeric columns become floats and the others categories, with NaN for a missing value.
    What can't be read for certain is a ValueError, and what is left out is a warning.

    Few files need the other options. `categorical` names columns to take as categories, spelled
    just as they are. `decimal` is "." or ",", and settles what 1,234 means. `encoding` is for text
    that isn't Unicode, such as "gbk". `sheet` names a workbook's sheet.

    The limits are 5 million rows, 50 million cells and 250 MB.

    >>> import io
    >>> file = io.BytesIO(b"Pets\\n\\nmass;kind\\n4,5;cat\\n?;Cat \\n30;dog\\n12,25;dog\\n")
    >>> X, y = read_table(file)
    >>> X["mass"].tolist(), y.tolist()
    ([4.5, nan, 30.0, 12.25], ['cat', 'cat', 'dog', 'dog'])
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    grid = read_grid(path, target, encoding, sheet)
    _check_shape(grid, target)
    label = len(grid.names) - 1 if target is None else _find_column(grid, target)
    names = [categorical] if isinstance(categorical, str) else categorical
    as_written = {_find_column(grid, name) for name in (() if names is None else names)}

    notes: list[str] = []
    features = [j for j in _named_columns(grid, notes) if j != label]
    if not features:
        raise ValueError(
            f"The file has only one column, {listing([grid.names[label]])}. It needs features "
            "and a class, separated by commas, semicolons or tabs."
        )
    y = _categories(grid, label, label in as_written, notes)
    if y.isna().all():
        raise ValueError(
            f"Column {grid.names[label]!r} has no class labels. Name another as the target."
        )
    if y.isna().any():
        notes.append(
            f"Left out {y.isna().sum():,} of {len(y):,} rows for having no class in column "
            f"{grid.names[label]!r}: row {listing(grid.rows[y.isna()].tolist())}."
        )
        grid.rows, grid.cells, y = grid.rows[~y.isna()], grid.cells[~y.isna()], y.dropna()
    _check_classes(grid, label, y, label in as_written, notes)

    numeric = [
        j
        for j in features
        if j not in as_written
        and (j in grid.numeric if grid.kind == "arff" else is_numeric(_column(grid, j)))
    ]
    numbers = _numbers(grid, numeric, decimal)
    X = {
        grid.names[j]: numbers[j] if j in numbers else _categories(grid, j, j in as_written, notes)
        for j in features
    }
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return pd.DataFrame(X), pd.Series(y, name=grid.names[label]).astype(str)


def _column(grid: Grid, j: int) -> Column:
    return Column(grid.names[j], grid.cells[:, j], grid.rows)


def _find_column(grid: Grid, name: str) -> int:
    matches = [j for j, other in enumerate(grid.names) if other and other == str(name)] or [
        j for j, other in enumerate(grid.names) if other and fold(other) == fold(str(name))
    ]
    if len(matches) != 1:
        raise ValueError(
            f"There is no column {name!r}. Choose from {listing([*filter(None, grid.names)], 40)}."
        )
    return matches[0]


def _check_shape(grid: Grid, target: str | None) -> None:
    if not len(grid.rows):
        raise ValueError(f"There are no rows of data under the header {listing(grid.names)}.")
    if grid.kind == "arff":
        return
    if grid.first_short_row:
        cells = grid.cells[np.searchsorted(grid.rows, grid.first_short_row)].tolist()
        raise ValueError(
            f"Row {grid.first_short_row} ({listing([*filter(None, cells)])}) has fewer than the "
            f"{len(cells)} cells that row {grid.header_row} names. Write ? for each missing "
            "value, or delete the row."
        )
    suspects = np.flatnonzero(grid.cells[:, -1] == grid.names[-1])
    repeats = suspects[(grid.cells[suspects] == grid.names).all(axis=1)]
    body = np.delete(grid.cells[:SAMPLE], repeats[repeats < SAMPLE], axis=0).tolist()
    # Naming a target vouches for the header, unless that name is just one of the labels.
    vouched = target is not None and not any(has_name(cells, target) for cells in body)
    if not vouched and looks_like_data(grid.names, body):
        raise ValueError(
            f"Row {grid.header_row} ({listing(grid.names)}) looks like data, not column names. "
            "Add a row that names every column. If these are the names, give one as the target."
        )
    if len(repeats):
        raise ValueError(f"Row {grid.rows[repeats[0]]} repeats the header. Delete it.")
    if looks_like_names(body[0], body):
        raise ValueError(
            f"Rows {grid.header_row} and {grid.rows[0]} both look like column names. Delete the "
            "one that is a title or units, or name a column of the lower one as the target."
        )


def _named_columns(grid: Grid, notes: list[str]) -> list[int]:
    for j in (j for j, name in enumerate(grid.names) if not name):
        filled = np.flatnonzero(grid.cells[:, j] != "")
        if len(filled) and any(grid.names[:j]):
            raise ValueError(
                f"Column {j + 1} has no name in row {grid.header_row}, but row "
                f"{grid.rows[filled[0]]} has a value there. Name the column or delete it."
            )
        if len(filled):
            notes.append(
                f"Left out column {j + 1}, which has no name and so seems to number the rows. "
                "Name it if it is a feature."
            )
    return [j for j, name in enumerate(grid.names) if name]


def _categories(grid: Grid, j: int, as_written: bool, notes: list[str]) -> pd.Categorical:
    """Read a column as categories, each under its commonest spelling."""
    codes, spellings = pd.factorize(grid.cells[:, j].astype(object))
    declared = grid.kind == "arff" and j not in grid.numeric
    missing = ("",) if declared else ("", "?") if as_written else MISSING
    values = np.full(len(spellings), None)
    commonest: dict[str, str] = {}
    doubtful = []
    for i in np.argsort(-np.bincount(codes), kind="stable"):
        text = tidy(spellings[i])
        if text in missing:
            continue
        if declared or as_written:
            values[i] = text
            continue
        text = re.sub(r"^(-?\d+)[.,]00?$", r"\1", text)  # class 1.0 is class 1
        key = text if NUMBER.fullmatch(text) else fold(text).rstrip(".。") or text
        values[i] = commonest.setdefault(key, text)
        if len(key) <= 2 and values[i] != text:
            doubtful.append(f"{text!r} as {values[i]!r}")
    if doubtful:  # in short codes, such as the genotypes Aa and AA, case may be the whole point
        notes.append(
            f"Read {', '.join(doubtful[:8])} in column {grid.names[j]!r}. "
            f"To keep them apart, pass categorical=[{grid.names[j]!r}]."
        )
    return pd.Categorical(pd.array(values, dtype="str")).take(codes)


def _check_classes(
    grid: Grid, label: int, y: pd.Categorical, as_written: bool, notes: list[str]
) -> None:
    name, counts = grid.names[label], y.value_counts()
    lonely = counts.index[counts == 1].tolist()
    declared = as_written or (grid.kind == "arff" and label not in grid.numeric)
    if not declared and is_numeric(_column(grid, label)):
        fractional = counts.index.str.contains(r"[.,]\d*[1-9]").any()
        few = min(10, len(y) // 2) if fractional else 10 if lonely else 30
        if len(counts) > max(few, 2) or len(lonely) == len(y) > 2:
            raise ValueError(
                f"Column {name!r} looks continuous: it has {len(counts):,} different numbers in "
                f"{len(y):,} rows. Name the column of classes as the target, from "
                f"{listing([*filter(None, grid.names)], 40)}. If each number is a class, pass "
                f"categorical=[{name!r}]."
            )
    if len(counts) == 1:
        notes.append(f"Column {name!r} has only one class, {y[0]!r}. A classifier needs two.")
    elif lonely:
        rows = grid.rows[y.isin(lonely)].tolist()
        notes.append(
            f"Column {name!r} has only one row of class {listing(list(y[y.isin(lonely)]))} "
            f"(row {listing(rows)}), too few to estimate a spread. Check the spelling, or add rows."
        )


def _numbers(grid: Grid, columns: list[int], decimal: str | None) -> dict[int, np.ndarray]:
    """Read the numeric columns. Where 1,234 could be either, the other columns may settle it."""
    options = {j: readings(_column(grid, j)) for j in columns}
    marks = {mark for found in options.values() if len(found) == 1 for mark in found}
    numbers = {}
    for j, found in options.items():
        column = _column(grid, j)
        if j in grid.numeric:
            commas = np.flatnonzero(np.strings.find(column.cells, ",") >= 0)
            if len(commas) and (decimal != "." or "." not in found):
                raise ValueError(
                    f"{column.cite(commas[0])}, which is text among numbers. Enter it as a "
                    "number, or pass decimal='.' if its comma only separates thousands."
                )
            numbers[j] = found["."]
        elif len(found) == 1:
            (numbers[j],) = found.values()
        else:
            numbers[j] = found[decimal or _likely_mark(column, found, marks, grid.kind)]
    return numbers


def _likely_mark(column: Column, found: dict[str, np.ndarray], marks: set[str], kind: str) -> str:
    """Return the decimal mark of a column that fits both, given the `marks` of the others."""
    differing = np.flatnonzero(abs(found["."] - found[","]) > 0)
    if not len(differing):
        return "."
    if marks == {","} and kind != ",":
        return ","
    if marks == {"."} and kind != "xlsx":  # a workbook stores points whatever its owner types
        return "."
    commas = [i for i in differing if "," in column.cells[i]]
    if not commas and "," not in marks and kind != ";":
        return "."
    i = int(commas[0] if commas else differing[0])
    raise ValueError(
        f"{column.cite(i)}, which could mean {found['.'][i]:.15g} or {found[','][i]:.15g}. "
        "Pass decimal='.' for the first or decimal=',' for the second, or save the table as .xlsx "
        "with its numbers in number cells."
    )
