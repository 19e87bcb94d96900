"""What the upload panel shows of a file, as HTML in which the file's text stays text."""

import html
import re
from collections.abc import Collection, Iterable

import pandas as pd

from ...data._reader.layout import Layout
from ...data._reader.source import File
from ...language import _, pgettext
from .menus import label_of

SHOWN_ROWS, SHOWN_COLUMNS = 5, 50
_FEWEST_LINES, _MOST_LINES, _LONGEST_LINE = 6, 20, 300
# The class keeps MathJax from reading a pair of dollar signs as a formula.
_BLOCK = '<div class="tex2jax_ignore mathjax_ignore" style="line-height: 1.5; max-width: 860px">'
_LONGEST_CELL = 30
_SEARCHED_TEXT = 1_000_000  # letters, in which the first lines are looked for


def paragraphs(texts: list[str]) -> str:
    return "".join(f"{_BLOCK}{html.escape(text)}</div>" for text in texts)


def lines(file: File, layout: Layout | None) -> str:
    """The first lines as they are, down to the third row of data, with the header's in bold."""
    if file.format == "arff":  # it declares its layout
        return ""
    texts = re.split(r"\r\n?|\n", file.text[:_SEARCHED_TEXT].rstrip(), maxsplit=_MOST_LINES)
    numbers = {line: line + 1 for line in range(_MOST_LINES)}
    count, bold = _FEWEST_LINES, set()
    if layout:  # a row may take several lines
        numbers = {row.line: row.number for row in layout.rows}
        count = min(max([count, *(row.line + 1 for row in layout.body[:3])]), _MOST_LINES)
        bold = {row.line for row in layout.header}
    style = "padding: 0 8px; white-space: pre; font-family: monospace"
    rows = [
        f'<td style="{style}; opacity: 0.65; text-align: right">{numbers.get(line, "")}</td>'
        f'<td style="{style}; font-weight: {"bold" if line in bold else "normal"}">'
        f"{html.escape(_cut(text, _LONGEST_LINE)) or ' '}</td>"
        for line, text in enumerate(texts[:count])
    ]
    return _titled(_("The first lines, as they are"), rows) if file.text.strip() else ""


def table(rows: pd.DataFrame, target: str, features: Collection[str]) -> str:
    """The first rows, by their numbers in the file, with the use that each column is put to."""
    names = list(rows)[:SHOWN_COLUMNS]
    if target in rows and target not in names:
        names.append(target)

    def row(label: object, texts: Iterable[object], style: str = "") -> str:
        cells = [
            (False, label),
            *zip((n == target or n in features for n in names), texts, strict=True),
        ]
        return "".join(
            f'<td style="padding: 0 8px; opacity: {1 if used else 0.65}; {style}">'
            f"{html.escape(str(text))}</td>"
            for used, text in cells
        )

    feature, unused = pgettext("upload", "feature"), _("not used")
    uses = [
        label_of("target") if n == target else feature if n in features else unused for n in names
    ]
    rule = "border-bottom: 1px solid gray; font-style: italic; white-space: nowrap"
    lines = [
        row("", names, "font-weight: bold; vertical-align: bottom"),
        row(pgettext("upload", "row"), uses, rule),
    ]
    for number, *values in rows[names].head(SHOWN_ROWS).itertuples():
        lines.append(row(number, map(_shown, values), "white-space: nowrap"))
    more = rows.shape[1] - len(names)
    footer = _("and {more:,} more columns").format(more=more) if more else ""
    return _titled(_("The first rows, as understood"), lines, footer)


def _shown(value: object) -> str:
    if value != value:
        return pgettext("upload", "missing")
    return _cut(f"{value:.15g}" if isinstance(value, float) else str(value), _LONGEST_CELL)


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room - 1]}…"


def _titled(title: str, rows: list[str], footer: str = "") -> str:
    return (
        f'{_BLOCK}<b>{title}</b><div style="overflow-x: auto"><table aria-label="{title}" '
        f'style="border-collapse: collapse"><tr>{"</tr><tr>".join(rows)}</tr></table></div>'
        f"{footer}</div>"
    )
