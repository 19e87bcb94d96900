"""Turn the reader's own file into features and class labels."""

from collections.abc import Iterable, Mapping

import pandas as pd

from ..bad_input import InputError
from ..language import _
from ._reader.ids import likely_ids
from ._reader.labelled import Markers, Options, features_and_classes
from ._reader.layout import find_layout
from ._reader.report import Report
from ._reader.source import Source, open_file
from ._reader.text import listing


def read_table(
    path: Source,
    target: str | None = None,
    *,
    categorical: Iterable[str] | None = (),
    missing: Markers | Mapping[str, Markers] | None = None,
    keep_ids: bool = False,
    ignore_case: bool | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Return the features and the class labels in a text table, or an xlsx or ARFF file.

    `path` may also be an open binary file. `target` names the column of classes, by default the
    last. Numeric columns become floats and the others categories, with NaN for a missing value.
    What could be read in two ways is a ValueError that names the option to settle it, and what is
    left out is a warning.

    Few files need the other options:

    - `categorical` names columns to take as categories, spelled just as they are.
    - `missing` lists values that stand for a missing one, such as `[99, "#NULL!"]`, or gives them
      by column, as in `{"age": 99}`.
    - `keep_ids` keeps the columns that seem only to number the rows.
    - `ignore_case` says whether labels such as M and m are the same.
    - `decimal` is "." or ",", and settles what 1,234 means.
    - `separator` is the character between cells, " " for any run of spaces, or "aligned".
    - `header` is the number of the row of column names, counting from 1, or 0 if there is none.
    - `encoding` is for text that isn't Unicode, such as "gbk". `sheet` names a workbook's sheet.

    The limits are 5 million rows, 50 million cells and 250 MB.

    >>> import io
    >>> file = io.BytesIO(b"Pets\\n\\nmass;kind\\n4,5;cat\\n?;cat \\n30;dog\\n12,25;dog\\n")
    >>> X, y = read_table(file)
    >>> X["mass"].tolist(), y.tolist()
    ([4.5, nan, 30.0, 12.25], ['cat', 'cat', 'dog', 'dog'])
    """
    options = Options(
        target,
        categorical,
        missing,
        keep_ids,
        ignore_case,
        decimal,
        separator,
        header,
        encoding,
        sheet,
    )
    X, y = read_labelled(path, options, report := Report())
    report.warn()
    return X, y


def read_labelled(path: Source, options: Options, report: Report) -> tuple[pd.DataFrame, pd.Series]:
    """`read_table` for a caller that words the advice, and shows the notes, in its own way."""
    if options.decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {options.decimal!r}.")
    file = open_file(path, report, options.encoding, options.sheet, options.target)
    layout = find_layout(file, report, options.target, options.separator, options.header)
    if layout.doubtful:
        number, cells, _line = layout.body[0]
        message = _("Row {row} ({cells}) looks like data, not column names.")
        raise InputError(
            message.format(row=number, cells=listing(cells)),
            report.offer(_("If the file has no header, {do}."), "header", 0),
            report.offer(_("If these are the names, {do}."), "header", number),
        )
    X, y = features_and_classes(layout, options, report)
    if not options.keep_ids and (ids := likely_ids(X)):
        X = X.drop(columns=ids)
        message = _(
            "Left out {names} as a likely id. In a sorted file, an id gives the class away."
        )
        advice = report.offer(_("To keep it, {do}."), "keep_ids", True)
        report.note(message.format(names=listing(ids)), advice)
    return X.reset_index(drop=True), y.reset_index(drop=True)
