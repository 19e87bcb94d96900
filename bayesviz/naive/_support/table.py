"""Tables as plain arrays. Input is checked and coded here once, so inner loops need no pandas."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.utils import check_array, column_or_1d

MAX_CLASSES = 1000
MISSING = "(missing)"
UNSEEN = -1  # the code of a category that training never met; it indexes a table's spare last row
_GAPS = ["", "nan", "NaN", "None", "<NA>", "NA", "?"]  # among numbers that were written as text
_TRUTHS = {"false": ("False", "0"), "true": ("True", "1")}


class Column(NamedTuple):
    """Floats, with NaN for missing; or integer codes into `categories`, where missing is one."""

    name: str
    values: np.ndarray
    categories: tuple[str, ...] | None = None

    @property
    def numeric(self) -> bool:
        return self.categories is None

    @property
    def levels(self) -> int:
        return len(self.categories or ())


Table = list[Column]


class Labels(NamedTuple):
    """The class of each row, as a code into `classes`. Every class has at least one row."""

    codes: np.ndarray
    classes: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes)

    def take(self, rows: np.ndarray) -> "Labels":
        codes = self.codes[rows]
        present = np.bincount(codes, minlength=len(self.classes)) > 0
        return Labels((present.cumsum() - 1)[codes], self.classes[present])


def take(table: Table, rows: np.ndarray) -> Table:
    return [Column(name, values[rows], categories) for name, values, categories in table]


def header(table: Table) -> Table:
    """The columns without their rows."""
    return take(table, np.arange(0))


def read_labels(y: Any, rows: int) -> Labels:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    if isinstance(y, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        y = y.to_numpy()
    elif isinstance(y, list | tuple) and len({isinstance(label, str) for label in y}) > 1:
        y = np.array(y, dtype=object)  # or 1 would become "1", and NaN a class called "nan"
    y = column_or_1d(y, warn=True)
    if len(y) != rows:
        raise ValueError(f"X has {rows} rows and y has {len(y)}. Give one class for each row.")
    codes, classes = pd.factorize(y, sort=True)
    if (codes < 0).any():
        raise ValueError(
            f"The class is missing (NaN) in {(codes < 0).sum()} of {rows} rows. Drop those rows."
        )
    if y.dtype.kind == "f" and not (np.isfinite(classes) & (classes == classes.round())).all():
        raise ValueError(
            "Unknown label type: y holds continuous numbers or infinity, not classes. "
            "Choose another target, or cut this one into ranges."
        )
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"The target has {len(classes):,} classes, and the limit is {MAX_CLASSES:,}. "
            "Choose another target, or cut this one into ranges."
        )
    if y.dtype == object and not all(isinstance(label, str) for label in classes):
        return Labels(codes, pd.Series(classes).infer_objects().to_numpy())
    return Labels(codes, classes.astype(y.dtype))


def as_frame(X: Any, like: Table | None = None) -> pd.DataFrame:
    """X with numbers as numbers. The columns that were categorical in `like` keep their text."""
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)  # or one string would turn every number into text
    if isinstance(X, np.ndarray) and X.dtype.names:
        X = pd.DataFrame(X)
    if not isinstance(X, pd.DataFrame):
        array = check_array(X, dtype=None, ensure_all_finite=False)
        X = pd.DataFrame(array)
        if array.dtype.kind in "UST":  # numpy has done just that, and to NaN too
            X = X.mask(X == "nan")
            words = {j for j, column in enumerate(like or []) if not column.numeric}
            for j in set(X) - words:
                with suppress(ValueError):
                    X[j] = X[j].mask(X[j].isin(_GAPS)).astype(float)
    if 0 in X.shape:
        raise ValueError(f"X has {len(X)} rows and {X.shape[1]} columns. Give one of each or more.")
    return X


def column_names(frame: pd.DataFrame) -> list[str]:
    return [name if isinstance(name, str) else f"x{name}" for name in frame.columns]


def read_columns(frame: pd.DataFrame, like: Table | None = None) -> Table:
    """Code a frame. With `like`, use the names, kinds and categories of that earlier table."""
    columns = [series for _, series in frame.items()]
    if like is not None:
        return [
            _numbers(old.name, series) if old.numeric else _codes(old.name, series, old.categories)
            for old, series in zip(like, columns, strict=True)
        ]
    names = column_names(frame)
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"Two columns are named {twice!r}. Rename one of them.")
    return [
        _numbers(name, series) if _holds_numbers(series) else _codes(name, series)
        for name, series in zip(names, columns, strict=True)
    ]


def _holds_numbers(series: pd.Series) -> bool:
    if series.dtype == object:
        kinds = ("integer", "floating", "mixed-integer-float", "decimal")
        return types.infer_dtype(series.dropna()) in kinds
    return series.dtype.kind in "iufcMm"


def _numbers(name: str, series: pd.Series) -> Column:
    if series.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: split column {name!r} into two parts.")
    if series.dtype.kind == "M":
        series = series - pd.Timestamp(0, tz=series.dt.tz)
    if series.dtype.kind == "m":
        series = series.dt.total_seconds()
    try:
        values = series.to_numpy(dtype=float, na_value=np.nan)
    except (ValueError, TypeError) as error:
        raise ValueError(
            f"Column {name!r} held numbers in training, but not now ({error}). "
            "Give numbers, with NaN for a missing one."
        ) from None
    if np.isinf(values).any():
        raise ValueError(f"Column {name!r} holds infinity. Replace it with a number or with NaN.")
    return Column(name, np.ascontiguousarray(values))


def _text(value: Any) -> str:
    """A category's name. 2.0 is 2, since one NaN turns a column of integers into floats."""
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if whole else value)


def _are_words(categories: Sequence[str]) -> bool:
    return len(categories) > 1 and pd.isna(pd.to_numeric(list(categories), errors="coerce")).all()


def _codes(name: str, series: pd.Series, categories: Sequence[str] | None = None) -> Column:
    if series.dtype == object:
        series = series.map(_text, na_action="ignore")
    coded = pd.Categorical(series)
    found = [*map(_text, coded.categories), MISSING]  # pandas codes NaN as -1, the last of these
    categories = tuple(dict.fromkeys(found) if categories is None else categories)
    code_of = {category: code for code, category in enumerate(categories)}
    if spelled := [word for word in categories if word.lower() in _TRUTHS]:
        # A spreadsheet's TRUE, Python's True and 1 are the same value.
        code_of = {t: code_of[word] for word in spelled for t in _TRUTHS[word.lower()]} | code_of
    elif coded.categories.dtype.kind in "iuf" and len(coded.categories) and _are_words(categories):
        raise ValueError(
            f"Column {name!r} held categories such as {categories[0]!r} in training, but now holds "
            "numbers. Give the categories by name, as a transformer's readable(X) does."
        )
    recode = np.array([code_of.get(category, UNSEEN) for category in found])
    return Column(name, recode[coded.codes], categories)


def to_frame(table: Table, index: pd.Index | None = None) -> pd.DataFrame:
    """The table with its categories spelled out. An unseen category becomes NaN."""
    columns = [
        values
        if categories is None
        else pd.Categorical.from_codes(values, categories).remove_unused_categories()
        for _, values, categories in table
    ]
    frame = pd.DataFrame(dict(enumerate(columns)), index=index)
    return frame.set_axis([column.name for column in table], axis="columns")
