"""Where a file's table is: what parts its cells, and which rows name its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, islice, pairwise, takewhile, zip_longest

from ...language import _
from .pattern import Pattern, is_comment
from .report import Report
from .rows import SAMPLE, Row, rows_of, trimmed
from .separator import GAPS, delimited, find_separator
from .source import File
from .text import NUMBER, has_name, listing, tidy

_MOST_HEADER_ROWS = 4
_CODE = re.compile(r"(?a:[\w.]*\d[\w.]*)|\W.*")  # such as Q1, (cm) or {"id": 1}


@dataclass
class Layout:
    file: File
    separator: str
    rows: list[Row]  # the first, titles included
    header: list[Row]  # none, if the data have no names above them
    names: list[str]  # "" where a column has none
    body: list[Row]  # the first rows of data
    pattern: Pattern
    doubtful: bool  # the first of those may be the header after all


def find_layout(
    file: File,
    report: Report,
    hint: str | None = None,
    separator: str | None = None,
    number: int | None = None,
    plain: bool = False,
) -> Layout:
    """`hint` is a column's name. The header is at row `number` if that is given; 0 means none.

    A `plain` table, such as a class list, has one row of header, and spaces never part its cells.
    """
    separator = separator if file.format == "text" else "\t"
    separator = separator or find_separator(file.text, hint, report, gaps=not plain)
    if not (rows := list(islice(rows_of(*delimited(file.text, separator)), SAMPLE))):
        raise ValueError(_("The file is empty. It needs a row of column names, then the data."))
    comments = [] if plain else list(takewhile(lambda row: is_comment(row.cells), rows[:-1]))
    table = rows[len(comments) :]
    pattern = Pattern([row.cells for row in table])
    if separator in GAPS:  # a title's words are cells too
        table = list(dropwhile(lambda row: _is_sentence(row.cells, pattern), table))

    doubtful = False
    if number := file.header or number:
        if not (top := next((row for row in rows if row.number == number), None)):
            message = _("Row {row} is blank, or not among the first {sample}. Name another.")
            raise ValueError(message.format(row=number, sample=SAMPLE))
    elif number == 0:
        top = None
    elif plain:
        top = _likeliest(table, pattern, hint) or table[0]
    elif comments and pattern.is_data(table[0].cells):  # as numpy and Octave write
        top = comments[-1] if _has_names(comments[-1].cells, pattern) else None
    else:
        top = _above_the_data(table, pattern, hint)
        doubtful = not top
    if not top:
        body = list(dropwhile(lambda row: _is_title(row.cells, pattern), table))
        widths = [len(trimmed(row.cells)) for row in body if pattern.is_in_step(row.cells)]
        names = [f"column {j + 1}" for j in range(max([max(pattern.regular) + 1, *widths]))]
        return Layout(file, separator, rows, [], names, body, pattern, doubtful)

    header, body = [top], rows[rows.index(top) + 1 :]
    most = 1 if plain or file.header else _MOST_HEADER_ROWS
    while len(header) < most and len(body) > 1 and _is_heading(body[0], body, pattern):
        header.append(body.pop(0))
    if top in comments:
        header[0] = top._replace(cells=_uncommented(top.cells, pattern))
    if not plain and _skips_row_names(header[-1], body, pattern):
        header = [row._replace(cells=["", *row.cells]) for row in header]
    names = _names(header, trimmed(top.cells)[-1] if number else hint, report)
    widths = [len(trimmed(row.cells)) for row in body]
    used = max((width for width in widths if width <= pattern.width and not plain), default=0)
    names += [""] * (used - len(names))
    return Layout(file, separator, rows, header, names, body, pattern, doubtful)


def _uncommented(cells: list[str], pattern: Pattern) -> list[str]:
    if len(cells[0]) == 1 and len(cells) > pattern.width:
        return [cell.removesuffix(",") for cell in cells[1:]]
    return [cells[0][1:].strip(), *cells[1:]]


def _has_names(comment: list[str], pattern: Pattern) -> bool:
    cells = _uncommented(comment, pattern)
    is_remark = any(cell.endswith(":") or NUMBER.fullmatch(cell) for cell in cells)
    return len(cells) == pattern.width and not is_remark


def _is_sentence(cells: list[str], pattern: Pattern) -> bool:
    return pattern.width - len(cells) not in (0, 1) and not pattern.is_data(cells)


def _is_heading(row: Row, rows: list[Row], pattern: Pattern) -> bool:
    return pattern.is_heading(
        row.cells, [other.cells for other in rows if other.number > row.number]
    )


def _is_title(cells: list[str], pattern: Pattern) -> bool:
    filled = sum(map(bool, cells))
    return filled < len(pattern.regular) and (filled == 1 or not pattern.is_in_step(cells))


def _above_the_data(rows: list[Row], pattern: Pattern, hint: str | None) -> Row | None:
    """The header's first row, or None if there seems to be no header."""
    above = list(takewhile(lambda row: not pattern.is_data(row.cells), rows))
    data = rows[len(above) :]
    # A title may be as wide as the table and have numbers too, but a blank row sets it apart.
    for before, row in reversed(list(pairwise(above + data[:2]))) if pattern.numeric else []:
        is_wide = len(trimmed(row.cells)) >= max(len(pattern.regular) - 1, 2)
        is_apart = row.number > before.number + 1 and not has_name(before.cells, hint)
        if is_wide and is_apart and _is_heading(row, rows, pattern):
            return row
    if data and [row for row in rows if has_name(row.cells, hint)] == data[:1]:
        return data[0]  # names may be numbers, and the user has vouched for these
    wide = [row for row in above if sum(map(bool, row.cells)) > 1]
    # If none is full, a name is missing, or the next row has the rest of the names.
    gapped = (row for row in wide[-2:] if len(row.cells) >= pattern.width - 1)
    return _likeliest(wide, pattern, hint) or next(gapped, None if data else rows[0])


def _likeliest(rows: list[Row], pattern: Pattern, hint: str | None) -> Row | None:
    """The first row that is as full as a header, of those that have the hint if any has."""
    hinted = [row for row in rows if has_name(row.cells, hint)]
    full = [row for row in hinted or rows if pattern.fills(row.cells)]
    return next(iter(full or hinted[-1:]), None)


def _skips_row_names(header: Row, body: list[Row], pattern: Pattern) -> bool:
    """R writes no cell above its row names, which all differ. Otherwise the last name is lost."""
    names, first = header.cells, [row.cells[0] for row in body]
    if body and body[0].number > header.number + 1:  # a title, more likely
        return False
    if len(names) != pattern.width - 1 or len({*first}) < len(first):
        return False
    fractions = any(re.fullmatch(r"-?\d*[.,]\d+([eE].*)?", cell) for cell in first)
    split_number = all("".join(row.cells[:2]).isdigit() for row in body)  # 1,5 may be one number
    is_counted = first[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return is_counted or (len(names) in pattern.regular and not fractions and not split_number)


def _names(header: list[Row], hint: str | None, report: Report) -> list[str]:
    """The most readable row that names every column once, or else the first two joined."""
    columns = list(zip_longest(*([*map(tidy, row.cells)] for row in header), fillvalue=""))
    tiers = [[*tier] for tier in zip(*columns, strict=True)]
    whole = [
        t for t in tiers if len({*t} - {"", "-"}) == sum(map(any, columns)) and t[-1][:1] != "{"
    ]
    if whole or len(tiers) == 1:
        names = min(whole or tiers, key=lambda t: (not has_name(t, hint), _codes(t)))
    else:
        spans: list[str] = []  # a name stands over the empty cells to its right, as if merged
        for upper, lower, *_rest in columns:
            spans.append(upper or (spans[-1] if spans and lower else ""))
        names = [
            span if span and spans.count(span) == 1 else f"{span} {lower}".strip()
            for span, lower in zip(spans, tiers[1], strict=True)
        ]
    if len(header) > 1:
        message = _("Read rows {first} to {last} as the header, with the names {names}.")
        first, last, shown = header[0].number, header[-1].number, listing([*filter(None, names)], 3)
        advice = report.offer(_("To begin it at another row, {do}."), "header")
        report.note(message.format(first=first, last=last, names=shown), advice)
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        report.fault(
            _("The header has {names} more than once.").format(names=listing(repeated)),
            _("Start the table with one row that gives each column a name of its own."),
            instead=_("Each is followed by its column's number."),
        )
    return trimmed(
        [f"{name} ({j})" if name in repeated else name for j, name in enumerate(names, 1)]
    )


def _codes(cells: list[str]) -> int:
    return sum(bool(_CODE.fullmatch(cell)) for cell in cells)
