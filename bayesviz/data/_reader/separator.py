"""What parts a text table's cells."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile, islice, pairwise, zip_longest

from ...bad_input import InputError
from ...language import _
from .pattern import Pattern, is_comment
from .report import Report
from .rows import SAMPLE, rows_of, trimmed
from .text import has_name, listing, split_unit

# On a tie the earlier one wins, since commas also turn up inside numbers and names.
MARKS = ("\t", ";", ",", "|", "，")
GAPS = SPACES, TWO_SPACES, ALIGNED = " ", "  ", "aligned"

_FIRST_LINES = re.compile(rf"(?:\s*+[^\r\n]++){{0,{SAMPLE}}}")
_NUMBER = re.compile(r"[-+−]?\d*[.,]?\d+([eE][-+]?\d+)?")


def delimited(text: str, separator: str) -> tuple[str, str]:
    """The text with plain line ends and one character between its cells, and that character."""
    if separator not in GAPS and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"separator must be one character or one of {GAPS}, not {separator!r}.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if separator == ALIGNED:
        return _cut_by_position(text.expandtabs().split("\n")), "\t"
    if separator == SPACES:  # the parsers skip those after the first, but not at a line's end
        text = text.replace("\t", " ").rstrip(" ")
        return re.sub(r"(?<! ) ++\n", "\n", text) if " \n" in text else text, separator
    if separator == TWO_SPACES:
        lines = (re.sub(r"[ \t]{2,}", "\t", line.strip()) for line in text.split("\n"))
        text, separator = "\n".join(lines), "\t"
    end = rf"(?=[{re.escape(separator)}\n]|\Z)"
    if '"' in text and re.search(rf'" +{end}', text):  # csv allows no space after a quoted cell
        cell = rf'(?<![^{re.escape(separator)}\n]) *+"(?:[^"]++|"")*+"'
        text = re.sub(rf"({cell})(?: ++{end})?", r"\1", text)
    return text, separator


def _cut_by_position(lines: list[str]) -> str:
    """Put a tab wherever every row of data has a gap, at the header's widest space within it."""
    filled = [line for line in lines if line.strip()]
    last_word = min((line.rstrip().rfind(" ") for line in filled[len(filled) // 2 :]), default=0)
    # A header reaches the last column, and has data right below it.
    reach = (line[last_word + 1 :].strip() and below.strip() for line, below in pairwise(lines))
    top = next((i for i, reaches in enumerate(reach) if reaches), 0)
    header = lines[top].ljust(max(map(len, lines)))
    ink = "".join(map(max, zip_longest(*lines[top + 1 :], fillvalue=" ")))
    cuts = [0]
    for gap in re.finditer(r"(?<=\S) +(?=\S)", ink):
        spaces = list(re.compile(" +").finditer(header, *gap.span()))
        name, cell = (line[cuts[-1] : gap.start()].strip() for line in (header, filled[-1]))
        # Words with no name, such as the date before a time, are no column. Row numbers are.
        if spaces and (name or len(gap[0]) > 1 or (cell.isdigit() and len(cuts) == 1)):
            start, end = gap.span()  # of equal spaces, take one that is flush with the data
            cuts.append(
                max(spaces, key=lambda s: (len(s[0]), s.start() == start, s.end() == end)).end()
            )
    rows = ("\t".join(line[a:b] for a, b in pairwise([*cuts, None])) for line in lines[top:])
    return "\n".join([*lines[:top], *rows])


@dataclass
class _Trial:
    """The first rows, as one separator cuts them."""

    separator: str
    named: bool  # a cell is the name that we were told to expect
    lines: int  # how many have the commonest number of cells
    numbers: int  # how many cells are numbers
    fits: bool  # there is a header, and every row below it is as wide
    example: list[str]


def _try(separator: str, text: str, hint: str | None) -> _Trial:
    rows: list[list[str]] = []
    with suppress(ValueError):  # a stray quote is reported once the separator is known
        rows += (row.cells for row in islice(rows_of(*delimited(text, separator)), SAMPLE))
    named = any(has_name(cells, hint) for cells in rows)
    rows = [cells for cells in rows if not is_comment(cells)]
    if not (widths := Counter(len(cells) for cells in rows if len(cells) > 1)):
        return _Trial(separator, named, 0, 0, False, [])
    width = max(len(trimmed(cells)) for cells in rows)
    table = list(dropwhile(lambda cells: len(trimmed(cells)) < width, rows))
    is_even = len(table) > 1 and all(len(cells) >= width for cells in table)
    fits = is_even and all(table[0][1:width]) and not Pattern(table).is_data(table[0])
    lower = rows[len(rows) // 2 :]
    numbers = sum(bool(_NUMBER.fullmatch(split_unit(c)[0])) for cells in lower for c in cells)
    return _Trial(separator, named, max(widths.values()), numbers, fits, rows[-1])


def find_separator(text: str, hint: str | None, report: Report, gaps: bool = True) -> str:
    """Return the separator that cuts the most rows into equally many cells."""
    start = next(_FIRST_LINES.finditer(text))[0]

    def best(*separators: str) -> _Trial:
        trials = [_try(separator, start, hint) for separator in separators]
        # A stray quote in the first row leaves only the count to go by.
        return max(
            trials, key=lambda t: (t.named, t.lines, not t.lines and start.count(t.separator))
        )

    marked = best(*MARKS)
    if not gaps:
        return marked.separator
    spaced, aligned = best(SPACES, TWO_SPACES), best(ALIGNED)
    is_padded = TWO_SPACES in start or not spaced.fits
    if is_padded and aligned.fits and aligned.numbers >= max(spaced.numbers, 1):
        spaced = aligned
    # Titles, names and dates have spaces too, so spaces must do better than a mark.
    gain = spaced.numbers - marked.numbers
    if spaced.lines > marked.lines and (gain > 0 or (gain == 0 and not marked.fits)):
        return spaced.separator
    if spaced.lines == marked.lines and gain > 0 and not marked.numbers:
        message = _("A row could be cut into {first}, or into {second}.")
        raise InputError(
            message.format(first=listing(marked.example), second=listing(spaced.example)),
            report.offer(_("For the first, {do}."), "separator", marked.separator),
            report.offer(_("For the second, {do}."), "separator", spaced.separator),
        )
    return marked.separator
