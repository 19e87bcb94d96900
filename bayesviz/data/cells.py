"""A table of people, such as a class list or a sheet of marks, whose every cell is text."""

import unicodedata

import pandas as pd

from ._reader.grid import is_blank, read_grid
from ._reader.layout import find_layout
from ._reader.report import Report, Voice
from ._reader.source import Source, open_file


def no_options(option: str, value: object) -> str:
    return ""


def read_cells(
    source: Source,
    header_hint: str | None = None,
    *,
    encoding: str | None = None,
    voice: Voice = no_options,
) -> pd.DataFrame:
    """Return every cell of a table as stripped text, indexed by its row number in the file.

    Titles above the header and blank rows are skipped. The row that holds the column name
    `header_hint`, in any case and spacing, is the header; if none does, it is found by its shape.
    `voice` words the advice in messages.

    >>> import io
    >>> read_cells(io.BytesIO(b"Class list\\n\\nID;Name\\n007;NA\\n"), "id").to_dict("index")
    {4: {'ID': '007', 'Name': 'NA'}}
    """
    report = Report(voice)
    file = open_file(source, report, encoding, None, header_hint)
    layout = find_layout(file, report, header_hint, plain=True)
    grid = read_grid(layout, report, plain=True)
    report.warn()
    used = {
        j: name or f"column {j + 1}"
        for j, name in enumerate(layout.names)
        if name or not is_blank(grid[[j]]).all()
    }
    cells = grid[[*used]].rename(columns=used).astype(str)
    return cells.map(lambda cell: unicodedata.normalize("NFC", cell))
