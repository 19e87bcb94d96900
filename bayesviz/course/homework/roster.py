"""Read a class list as a registrar's office exports it."""

import re
import unicodedata
from pathlib import Path

from ...data.cells import read_cells

_NAME_COLUMNS = (
    ["name"],
    ["full name"],
    ["student name"],
    ["姓名"],
    ["first name", "last name"],
    ["first name", "surname"],
    ["given name", "family name"],
)
_SAFE = re.compile(r"[^\W_](?:[\w.@+-]{0,62}\w)?")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)  # no folder's name on Windows
_ROUNDED = re.compile(r"\d(\.\d+)?e\+\d+", re.I)


def read_roster(
    path: Path, id_column: str = "id", name_column: str | None = None, encoding: str | None = None
) -> dict[str, str]:
    """Each student's name, or an empty one, by id."""
    try:
        table = read_cells(path, header_hint=id_column, encoding=encoding)
    except ValueError as error:
        advice = re.sub(r"encoding='(\w+)'", r"--encoding \1", str(error))
        raise ValueError(f"In {path}: {advice}") from error
    headers = [_plain(header) for header in table.columns]

    def column(wanted: str, flag: str) -> list[str]:
        if (count := headers.count(_plain(wanted))) != 1:
            raise ValueError(
                f"{path} has {count or 'no'} columns called {wanted!r}. "
                f"Choose one with {flag}: {', '.join(map(str, table.columns))}."
            )
        cells = table.iloc[:, headers.index(_plain(wanted))]
        return [unicodedata.normalize("NFC", cell).strip() for cell in cells]

    ids = column(id_column, "--id-column")
    usual = (names for names in _NAME_COLUMNS if all(headers.count(n) == 1 for n in names))
    pieces = [
        column(n, "--name-column") for n in ([name_column] if name_column else next(usual, []))
    ]

    students: dict[str, str] = {}
    first_row: dict[str, int] = {}
    faults = []
    for row, student, *name in zip(table.index, ids, *pieces, strict=True):
        # Folders on macOS and Windows ignore letter case.
        earlier = first_row.setdefault(student.casefold(), row)
        if fault := _fault(student) or (earlier != row and f"repeats the id in row {earlier}"):
            faults.append(f"row {row}: {student[:70]!r} {fault}")
        students[student] = " ".join(name).strip()
    if faults:
        more = f"; and {len(faults) - 10} more" if len(faults) > 10 else ""
        raise ValueError(f"Correct the ids in {path}: {'; '.join(faults[:10])}{more}.")
    if not students:
        raise ValueError(f"{path} lists no students.")
    return students


def _plain(header: str) -> str:
    return " ".join(str(header).replace("_", " ").casefold().split())


def _fault(student: str) -> str:
    if not student:
        return "is empty"
    if _ROUNDED.fullmatch(student):
        return "has been rounded by a spreadsheet (export the column as text)"
    if not _SAFE.fullmatch(student) or _DEVICE.fullmatch(student):
        return "is no safe folder name (use up to 64 letters and digits, with . _ @ + - inside)"
    return ""
