"""Give a table's cells their meaning: features, and a class for each row."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...bad_input import InputError
from ...language import _
from .grid import is_blank, read_grid
from .labels import as_labels
from .layout import Layout
from .numbers import as_numbers, is_numeric, usual_mark, value_by_own_mark
from .report import Report
from .rows import trimmed
from .text import counts_of, emptied, fold, listing, respelled, tidy

Markers = str | float | Iterable[str | float]
_MOST_LISTED = 40  # columns in a message
# Different numbers in a column of classes; fewer, if one is a fraction or stands alone.
_MOST_CLASSES, _MOST_DOUBTFUL_CLASSES = 30, 10


@dataclass
class Options:
    """What the user has said about a file. `read_table` explains each."""

    target: str | None = None
    categorical: Iterable[str] | None = ()
    missing: Markers | Mapping[str, Markers] | None = None
    keep_ids: bool = False
    ignore_case: bool | None = None
    decimal: str | None = None
    separator: str | None = None
    header: int | None = None
    encoding: str | None = None
    sheet: str | None = None


def features_and_classes(
    layout: Layout, options: Options, report: Report
) -> tuple[pd.DataFrame, pd.Series]:
    """The index is each row's number in the file."""
    names, columns = layout.names, range(len(layout.names))
    if not layout.body:
        message = _("There are no rows of data under the header {names}.")
        raise ValueError(message.format(names=listing(names)))
    label = _last_column(layout) if options.target is None else _place(layout, options.target)
    categorical = _as_list(options.categorical) + layout.file.categorical
    as_written = {_place(layout, name) for name in categorical}
    numeric = layout.pattern.numeric.intersection(columns) - as_written - {label}
    sample = [[cell for row in layout.body for cell in row.cells[j : j + 1]] for j in numeric]
    mark = "." if layout.file.format == "arff" else usual_mark(sample, layout.separator)
    grid = read_grid(layout, report, numeric, mark if options.decimal in (None, mark) else "")
    grid = _without_repeated_header(grid, layout, report)
    for j, markers in _markers_by_column(layout, options).items():
        grid[j] = _without(markers, grid[j])

    def labels(j: int) -> pd.Series:
        if j in as_written:
            return respelled(emptied(grid[j], ["?"]), tidy).rename(names[j])
        return as_labels(grid[j].rename(names[j]), options.ignore_case, report, ask=j == label)

    features = [j for j in columns if _is_named(j, grid, layout, report) and j != label]
    if not features:
        message = _("The file has only one column, {name}. It needs features and a class.")
        advice = report.offer(_("If the cells are cut in the wrong places, {do}."), "separator")
        raise InputError(message.format(name=listing([names[label]])), advice)
    y = _classes(labels(label), label in as_written, options.target is None, names, report)
    grid = grid.loc[y.index] if len(y) < len(grid) else grid

    X, in_workbook = {}, layout.file.format == "xlsx"
    typed_mark = "" if in_workbook and mark == "." else mark
    for j in features:
        column = grid[j].rename(names[j])
        if column.dtype != float and j not in as_written:
            column = as_numbers(column, options.decimal, typed_mark, in_workbook, report)
        if column is None or j in as_written:
            column = _as_categories(labels(j))
        X[names[j]] = column
    return pd.DataFrame(X, copy=False).rename_axis(None), y.astype(str).rename_axis(None)


def _as_list(items: object) -> list:
    if isinstance(items, Iterable) and not isinstance(items, str):
        return list(items)
    return [] if items is None else [items]


def _place(layout: Layout, name: str) -> int:
    """Find a column by any row of the header, in any case and spacing."""
    if name and name in layout.names:
        return layout.names.index(name)
    for names in [layout.names, *(row.cells for row in layout.header)]:
        matches = [j for j, other in enumerate(names) if other and fold(other) == fold(str(name))]
        if len(matches) == 1:
            return matches[0]
    message = _("There is no column {name!r}. Choose from {names}.")
    raise ValueError(
        message.format(name=name, names=listing([*filter(None, layout.names)], _MOST_LISTED))
    )


def _last_column(layout: Layout) -> int:
    """With no names to go by, words at the end of only some rows are remarks."""
    widths = sorted(len(trimmed(row.cells)) for row in layout.body)
    shared = widths[len(widths) // 4]  # by three rows in four
    if layout.header or shared - 1 not in layout.pattern.regular:
        return len(layout.names) - 1
    return min(shared, len(layout.names)) - 1


def _as_categories(labels: pd.Series) -> pd.Series:
    """In alphabetical order, and with NaN for an empty label."""
    return labels.cat.set_categories(pd.Index(sorted({*counts_of(labels)} - {""}), dtype="str"))


def _markers_by_column(layout: Layout, options: Options) -> dict[int, list]:
    if isinstance(options.missing, Mapping):
        return {_place(layout, name): _as_list(own) for name, own in options.missing.items()}
    return dict.fromkeys(range(len(layout.names)), _as_list(options.missing))


def _without(markers: list, column: pd.Series) -> pd.Series:
    """The column less the user's markers for a missing value. 99 is also 99.0 and 99,00."""

    def meaning(cell: str) -> str | float:
        number = value_by_own_mark(cell)
        return number if np.isfinite(number) else fold(cell)

    if not (meanings := {meaning(str(marker).strip()) for marker in markers}):
        return column
    if column.dtype == float:
        return column.mask(column.isin([m for m in meanings if isinstance(m, float)]))
    return emptied(column, [cell for cell in column.cat.categories if meaning(cell) in meanings])


def _without_repeated_header(grid: pd.DataFrame, layout: Layout, report: Report) -> pd.DataFrame:
    if not layout.header or layout.file.header:
        return grid
    names = layout.header[0].cells
    if not len(suspects := grid[grid[0] == names[0]]):
        return grid
    width = min(len(names), grid.shape[1])
    repeats = suspects[(suspects.to_numpy()[:, :width] == names[:width]).all(axis=1)]
    if not len(repeats):
        return grid
    cause = _("Row {number} repeats the header.").format(number=repeats.index[0])
    report.fault(cause, _("Delete it."), instead=_("It is left out."))
    return grid.drop(repeats.index)


def _is_named(j: int, grid: pd.DataFrame, layout: Layout, report: Report) -> bool:
    if layout.names[j] or not len(filled := grid.index[~is_blank(grid[[j]])]):
        return bool(layout.names[j])
    if any(layout.names[:j]):
        message = _(
            "Column {number} has no name, but row {row} has a value there. Name or delete it."
        )
        advice = report.offer(_("If the file has no header, {do}."), "header", 0)
        raise InputError(message.format(number=j + 1, row=filled[0]), advice)
    message = _("Left out column {number}, which has no name and so seems to number the rows.")
    report.note(message.format(number=j + 1), _("Name it if it is a feature."))
    return False


def _classes(
    y: pd.Series, declared: bool, by_default: bool, names: list[str], report: Report
) -> pd.Series:
    """The labels of the rows that have one, if the column can be taken for classes."""
    counts = counts_of(y)
    unlabelled, name, total = counts.pop("", 0), y.name, len(y)
    lonely = [label for label, count in counts.items() if count == 1]
    which = report.offer(_("To name the column of classes, {do}."), "target")
    choices = _("The columns are {names}.").format(
        names=listing([*filter(None, names)], _MOST_LISTED)
    )
    if not counts or (unlabelled and by_default and (2 * unlabelled >= total or len(counts) == 1)):
        message = _("Column {name!r} has no class labels in {count:,} of {total:,} rows.")
        raise InputError(message.format(name=name, count=unlabelled, total=total), which, choices)
    if not declared and is_numeric(y):
        fractional = any(value_by_own_mark(label) % 1 > 0 for label in counts)
        most = _MOST_DOUBTFUL_CLASSES if fractional or lonely else _MOST_CLASSES
        if fractional:
            most = min(most, total // 2)
        if len(counts) > max(most, 2) or len(lonely) == total > 2:
            message = _(
                "Column {name!r} looks continuous: {count:,} different numbers in {total:,} rows."
            )
            as_classes = report.offer(_("If each number is a class, {do}."), "categorical", [name])
            raise InputError(
                message.format(name=name, count=len(counts), total=total),
                as_classes,
                which,
                choices,
            )
    if unlabelled:
        message = _(
            "Left out {count:,} of {total:,} rows for having no class in column {name!r}: "
            "row {rows}."
        )
        rows = listing(y.index[y == ""].tolist())
        report.note(message.format(count=unlabelled, total=total, name=name, rows=rows))
    if len(counts) == 1:
        message = _("Column {name!r} has only one class, {label!r}. A classifier needs two.")
        report.note(message.format(name=name, label=next(iter(counts))))
    elif lonely:
        message = _("Column {name!r} has only one row of class {labels} (row {rows}).")
        rows = listing(y.index[y.isin(lonely)].tolist())
        report.note(
            message.format(name=name, labels=listing([*y[y.isin(lonely)]]), rows=rows),
            _("That is too few to estimate a spread. Check the spelling, or add rows."),
        )
    return y[y != ""] if unlabelled else y
