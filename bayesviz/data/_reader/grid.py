"""A table's cells under their names, before any is given a meaning. pandas does the parsing."""

import io
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import takewhile

import numpy as np
import pandas as pd

from ...language import _
from .layout import Layout
from .report import Report
from .rows import Row, rows_of, trimmed, with_tabs
from .separator import SPACES, delimited
from .source import check_size
from .text import MISSING, QUOTED, listing, respelled

_QUOTED_MARKER = re.compile(r'"(NA|na|NaN|nan|NULL|null)"')  # "NA" may be North America
_COMMENT = re.compile(r"(?m)^#( .*)?$")
# Before 3.1, pandas reads a number's last digits exactly only if asked. Since, it warns if asked.
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACTLY = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}
_FEW_MISFITS, _ROWS_PER_MISFIT = 2, 10  # by either measure, they are damage and can be left out


def read_grid(
    layout: Layout,
    report: Report,
    numeric: Collection[int] = (),
    mark: str = "",
    plain: bool = False,
) -> pd.DataFrame:
    """Every row of data, by its number in the file, with each column as categories of text.

    Those of the columns `numeric` that hold only plain numbers come as floats, which is far
    quicker. Unless the decimal `mark` is known, only whole numbers are plain.
    """
    if not layout.body:
        return pd.DataFrame(columns=range(len(layout.names)), dtype="category")
    width, first = len(layout.names), layout.body[0]
    check_size(cells=width * layout.file.lines)
    text, delimiter = delimited(layout.file.text, layout.separator)
    text = text.split("\n", first.line)[-1]
    if '"' in text and not plain:
        text = _QUOTED_MARKER.sub(rf'"\1{QUOTED}"', text)
    if "#" in text and 0 in layout.pattern.numeric and not plain:
        text = _COMMENT.sub("", text)

    numbers: Iterable[int] | None = None
    with suppress(pd.errors.ParserError, pd.errors.EmptyDataError):
        if delimiter.isascii():
            frame = _parse(text, delimiter, width, numeric, mark)
            if _is_regular(frame, text, delimiter, width):
                numbers = range(first.number, first.number + len(frame))
    if numbers is None:
        numbers = even = _evened(rows_of(text, delimiter, first.number), layout, report, plain)
        text, delimiter = with_tabs([*even.values()], width), "\t"
        frame = _parse(text, delimiter, width, numeric, mark)

    if unsure := [j for j in numeric if not _is_plain(frame[j], mark)]:
        frame = _parse(text, delimiter, width, {*numeric} - {*unsure}, mark)
    floats = {j: float for j in numeric if frame[j].dtype == np.int64}
    grid = frame.iloc[:, :width].astype(floats).set_axis(pd.Index(numbers, name="row"))
    return grid[~blank] if (blank := is_blank(grid)).any() else grid


def _parse(
    text: str, delimiter: str, width: int, numeric: Collection[int], mark: str
) -> pd.DataFrame:
    textual = [j for j in range(width) if j not in numeric]
    frame = pd.read_csv(
        io.BytesIO(text.encode()),
        sep=delimiter,
        header=None,
        dtype=dict.fromkeys(textual, object),
        decimal=mark or ".",
        na_values=dict.fromkeys(numeric, MISSING),
        keep_default_na=False,
        skip_blank_lines=False,  # so that each row keeps its number
        skipinitialspace=delimiter == SPACES or '"' in text,  # it slows pandas down
        low_memory=False,  # or pandas 3.0 may cut a long row short in silence
        **_EXACTLY,
    )
    for j in frame.columns.intersection(textual):
        frame[j] = respelled(frame[j].astype("category"), str.strip)
    return frame


def is_blank(frame: pd.DataFrame) -> np.ndarray:
    blank = np.ones(len(frame), dtype=bool)
    for _j, column in takewhile(lambda _item: blank.any(), frame.items()):
        cells = column.array[blank]
        blank[blank] = cells.isna() | (cells == "")
    return blank


def _is_regular(frame: pd.DataFrame, text: str, delimiter: str, width: int) -> bool:
    """Whether each line was one whole row. pandas fills up a short row in silence."""
    if frame.shape[1] < width or not is_blank(frame.iloc[:, width:]).all():
        return False
    if '"' in text and len(frame) != text.count("\n", 0, -1) + 1:
        return False
    if is_blank(frame[is_blank(frame[[width - 1]])]).all():
        return True
    can_count = '"' not in text and delimiter != SPACES
    return can_count and text.count(delimiter) == len(frame) * (frame.shape[1] - 1)


def _evened(
    rows: Iterable[Row], layout: Layout, report: Report, plain: bool
) -> dict[int, list[str]]:
    """The rows by their numbers, less any whose cells can't be matched to the columns."""
    width, rows = len(layout.names), list(rows)
    even, uneven, misfits = {}, [], {}
    # With no names to go by, a remark at the end of some rows is no fault.
    is_forgiving = not report.strict or not layout.header
    cut_in_two = _labels_cut_in_two(rows, layout) if is_forgiving else set()
    for number, cells, _line in rows:
        is_short = len(cells) < width and not plain
        is_uneven = is_short or (len(cells) > width and len(trimmed(cells)) > width)
        is_forgiven = is_uneven and is_forgiving and layout.pattern.is_in_step(cells)
        if number in cut_in_two or (is_uneven and not is_forgiven):
            misfits[number] = cells
        else:
            even[number] = cells[:width]
            uneven += [number] if is_uneven else []
    if uneven and layout.header:
        message = _("Row {rows}: absent cells count as empty, and extra ones are not used.")
        report.note(message.format(rows=listing(uneven)))
    if misfits:
        number, cells = next(iter(misfits.items()))
        message = _("Row {number} ({cells}) has {count} cells, but the table has {width} columns.")
        width = min(width, len(cells) - 1) if number in cut_in_two else width
        # Many would mean that we have misread the table, and not that some rows are damaged.
        are_few = even and len(misfits) <= max(_FEW_MISFITS, len(even) / _ROWS_PER_MISFIT)
        (report if are_few else Report()).fault(
            message.format(number=number, cells=listing(cells), count=len(cells), width=width),
            _("Write ? for a missing value, and quote any cell that holds the separator."),
            report.offer(_("If the cells are cut in the wrong places, {do}."), "separator"),
            instead=_("Left out what can't be read: row {rows}.").format(rows=listing([*misfits])),
        )
    return even


def _labels_cut_in_two(rows: list[Row], layout: Layout) -> set[int]:
    """The rows that go on after a word that no row ends in, as "red fox" does among "dog"."""
    widths = [len(row.cells) for row in layout.header]
    end = max(widths) if widths else min(len(row.cells) for row in layout.body)
    alone = {row.cells[-1] for row in rows if len(row.cells) == end}
    if not alone or end - 1 in layout.pattern.numeric:
        return set()
    return {n for n, cells, _line in rows if any(cells[end:]) and cells[end - 1] not in alone}


def _is_plain(parsed: pd.Series, mark: str) -> bool:
    is_finite = parsed.dtype == float and not np.isinf(parsed).any()
    return parsed.dtype == np.int64 or (is_finite and bool(mark))
