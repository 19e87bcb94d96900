"""The rows and columns of an uploaded table that normal classes can be fitted to.

Each function adds to `notes` a sentence about whatever it leaves out.
"""

import pandas as pd

from bayesviz.data.text import MISSING, listing, tidy

MOST_CLASSES = 30
MOST_FEATURES = 200


def labelled_rows(cells: pd.DataFrame, y: pd.Series) -> pd.Index:
    """The numbers in the file of the rows that `read_table` kept: those that have a class."""
    unlabelled = cells[y.name].map(tidy).isin({*MISSING} - {*y.unique()})
    return cells.index[~unlabelled]


def usable_columns(X: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The numeric columns that vary."""
    numeric = X.select_dtypes("number")
    varying = numeric.loc[:, numeric.nunique() > 1]
    for kept, before, why in [(numeric, X, "are not numeric"), (varying, numeric, "never vary")]:
        if dropped := [name for name in before if name not in kept]:
            notes.append(f"Left out the columns that {why}: {listing(dropped, 20)}.")
    if not varying.shape[1]:
        raise ValueError(
            "No numeric feature is left, and normal classes need one. Choose another target, or "
            "try bv.NaiveBayes, which takes categories."
        )
    return varying


def first_choice(X: pd.DataFrame, notes: list[str]) -> list[str]:
    """The columns to start with: not row numbers, which give a sorted file's classes away."""
    steps = X.diff().iloc[1:]
    counting = (steps >= 1).all() & (steps.median() == 1)
    if len(X) < 10 or counting.all() or not counting.any():
        return list(X)
    names = listing(list(X.columns[counting]))
    notes.append(f"These seem only to number the rows, so they start unselected: {names}.")
    return list(X.columns[~counting])


def usable_rows(X: pd.DataFrame, y: pd.Series, notes: list[str]) -> tuple[pd.DataFrame, pd.Series]:
    """The rows with no missing value, if they make a table within the figure's limits."""
    if not 1 <= X.shape[1] <= MOST_FEATURES:
        raise ValueError(f"Select from 1 to {MOST_FEATURES} features, not {X.shape[1]:,}.")
    gaps = X.isna().any(axis=1)
    if gaps.any():
        counts = X.isna().sum().sort_values(ascending=False, kind="stable")
        notes.append(
            f"Left out {gaps.sum():,} of {len(X):,} rows for a missing value in "
            f"{listing(list(counts.index[counts > 0]))}: row {listing(X.index[gaps].tolist())}."
        )
    if lost := sorted({*y.unique()} - {*y[~gaps].unique()}):
        notes.append(f"That leaves no row of class {listing(lost)}. Try fewer features.")
    X, y = X[~gaps], y[~gaps]
    if not 2 <= y.nunique() <= MOST_CLASSES:
        classes = "1 class" if y.nunique() == 1 else f"{y.nunique():,} classes"
        raise ValueError(
            f"Column {y.name!r} has {classes} in the rows that are left, and "
            f"the figure needs from 2 to {MOST_CLASSES}. Choose another target or features."
        )
    return X, y
