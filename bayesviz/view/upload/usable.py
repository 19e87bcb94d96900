"""The class, columns and rows of an uploaded table that normal classes can be fitted to.

Each function makes a note of whatever it leaves out.
"""

import re

import numpy as np
import pandas as pd

from ...bad_input import InputError
from ...data._reader.grid import read_grid
from ...data._reader.layout import Layout
from ...data._reader.report import Report
from ...data._reader.text import MISSING, NUMBER, fold, listing
from ...language import _

MOST_CLASSES = 30
MOST_FEATURES = 200
_MOST_MEASURED_CLASSES = 10  # different numbers, in a column that may be a measurement
_SAMPLED_ROWS = 2000  # by which the target is guessed
_MOST_LISTED = 20  # names in a note
_FRACTION = re.compile(r"[.,]\d*[1-9]")
_NEARLY_ALL = 0.9


def name_the_rest(layout: Layout) -> None:
    """Name the columns that the header skips, apart from row names at the left."""
    names = layout.names
    first = next((j for j, name in enumerate(names) if name), 0)
    for j in range(first, len(names)):
        if not names[j] and any("".join(row.cells[j : j + 1]) for row in layout.body):
            names[j] = f"column {j + 1} (no name)"


def likely_target(layout: Layout, report: Report) -> str | None:
    """The last column if it could hold classes, or else the last that could, text first.

    A column with one label all the way down could: the file may hold only one of its classes.
    """
    named = [j for j, name in enumerate(layout.names) if name]
    if not layout.body or not named:
        return None
    numeric = layout.pattern.numeric.intersection(named)
    grid = read_grid(layout, Report(report.voice, strict=False), numeric, ".")
    sample = grid.iloc[:: len(grid) // _SAMPLED_ROWS + 1]

    def merit(j: int) -> tuple[int, bool, int]:
        cells = [str(cell) for cell in sample[j]]
        counts = pd.Series([fold(c) for c in cells if c not in MISSING], dtype=str).value_counts()
        numbers = [label for label in counts.index if NUMBER.fullmatch(label)]
        measured = 2 * len(numbers) > len(counts) and (
            counts.min() == 1 or any(map(_FRACTION.search, numbers))
        )
        repeated, is_favoured = counts[counts > 1].sum(), j == named[-1] or not numbers
        if len(counts) == 1:  # with gaps, it is a remark, or a survey's box to tick
            could = is_favoured and repeated > _NEARLY_ALL * len(cells)
        else:
            most = _MOST_MEASURED_CLASSES if measured else MOST_CLASSES
            could = len(counts) <= most and 2 * repeated > counts.sum()
        return (1 + int(2 * repeated > len(cells)), is_favoured, j) if could else (0, False, j)

    best = named[-1] if merit(named[-1])[0] == 2 else max(named, key=merit)
    if best != named[-1]:
        message = _(
            "The last column, {last!r}, does not seem to put the rows into 2 to "
            "{most_classes} classes, so the target is {target!r}."
        )
        last, target = layout.names[named[-1]], layout.names[best]
        report.note(message.format(last=last, most_classes=MOST_CLASSES, target=target))
    return layout.names[best]


def usable_columns(X: pd.DataFrame, report: Report) -> pd.DataFrame:
    """The numeric columns that vary."""
    numeric = X.select_dtypes("number")
    varying = numeric.loc[:, numeric.nunique() > 1]
    for kept, before, note in [
        (numeric, X, _("Left out the columns that are not numeric: {names}.")),
        (varying, numeric, _("Left out the columns that never vary: {names}.")),
    ]:
        if dropped := [name for name in before if name not in kept]:
            report.note(note.format(names=listing(dropped, _MOST_LISTED)))
    if not varying.shape[1]:
        raise ValueError(
            _(
                "No numeric feature is left, and normal classes need one. Choose another target, "
                "or try bv.NaiveBayes, which takes categories."
            )
        )
    return varying


def first_choice(X: pd.DataFrame, y: pd.Series, ids: list[str], report: Report) -> list[str]:
    """The columns to start with: no ids, and while two are left, none that costs many rows."""
    others = [name for name in X if name not in ids] or list(X)
    present, classes = X[others].notna(), pd.factorize(y)[0]
    sizes, complete = np.bincount(classes), np.ones(len(X), dtype=bool)
    kept: list[str] = []
    for name in sorted(others, key=lambda n: (n in report.bad_columns, -present[n].sum())):
        rows = complete & present[name].to_numpy()
        left = np.bincount(classes[rows], minlength=len(sizes))
        cheap = 2 * rows.sum() > len(X) and (left >= np.minimum(sizes, 2)).all()
        if (cheap and name not in report.bad_columns) or (len(kept) < 2 and (left > 1).sum() > 1):
            kept, complete = [*kept, name], rows
    kept = [name for name in others if name in kept] or others
    for names, note in [
        (
            [name for name in X if name not in others],
            _("These seem to be ids, not measurements, so they start unselected: {names}."),
        ),
        (
            [name for name in others if name not in kept],
            _("These have missing or unreadable values, so they start unselected: {names}."),
        ),
        (
            kept[MOST_FEATURES:],
            _("These are past the limit of {limit} features, so they start unselected: {names}."),
        ),
    ]:
        if names:
            report.note(note.format(names=listing(names, _MOST_LISTED), limit=MOST_FEATURES))
    return kept[:MOST_FEATURES]


def usable_rows(
    X: pd.DataFrame, y: pd.Series, pooled: bool, report: Report
) -> tuple[pd.DataFrame, pd.Series]:
    """The rows with no missing value, if they make a table within the figure's limits."""
    if not 1 <= X.shape[1] <= MOST_FEATURES:
        raise ValueError(
            _("Select from 1 to {most_features} features, not {count:,}.").format(
                most_features=MOST_FEATURES, count=X.shape[1]
            )
        )
    gaps = X.isna().any(axis=1)
    if gaps.any():
        counts = X.isna().sum().sort_values(ascending=False, kind="stable")
        report.note(
            _(
                "Left out {count:,} of {total:,} rows for a missing value in {names}: row {rows}."
            ).format(
                count=gaps.sum(),
                total=len(X),
                names=listing(list(counts.index[counts > 0])),
                rows=listing(X.index[gaps].tolist()),
            )
        )
    if lost := sorted({*y.unique()} - {*y[~gaps].unique()}):
        report.note(
            _("That leaves no row of class {labels}. Try fewer features.").format(
                labels=listing(lost)
            )
        )
    X, y = X[~gaps], y[~gaps]
    lonely = ~y.duplicated(keep=False)
    if lonely.any() and not pooled and y[~lonely].nunique() > 1:
        report.note(
            _("Left out class {labels} (row {rows}), since one row has no covariance.").format(
                labels=listing(y[lonely].tolist()), rows=listing(y.index[lonely].tolist())
            ),
            report.offer(_("To keep it, {do}."), "covariance", "shared"),
        )
        X, y = X[~lonely], y[~lonely]
    if not 2 <= y.nunique() <= MOST_CLASSES:
        classes = (
            _("1 class") if y.nunique() == 1 else _("{count:,} classes").format(count=y.nunique())
        )
        raise ValueError(
            _(
                "Column {name!r} has {classes} in the rows that are left, and the figure needs "
                "from 2 to {most_classes}. Choose another target or features."
            ).format(name=y.name, classes=classes, most_classes=MOST_CLASSES)
        )
    X = usable_columns(X, report)
    sizes = y.value_counts().sort_index()
    if (sizes.max() if pooled else sizes.min()) == 1:
        cause = _("Class {label!r} has only one row, too few to estimate a covariance.")
        shared = report.offer(_("Add rows, or {do}."), "covariance", "shared")
        raise InputError(cause.format(label=sizes.idxmin()), _("Add rows.") if pooled else shared)
    return X, y
