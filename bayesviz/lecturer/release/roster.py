"""Read a class list as a registrar's office or a learning platform exports it."""

import re
from pathlib import Path

from ...bad_input import located
from ...course.homework._notebook.variants import folded
from ...data.cells import read_cells
from ..platforms import PLATFORMS
from ..sheet import Sheet, encoding_flag

_SAFE = re.compile(r"[^\W_](?:[\w.@+-]{0,62}\w)?")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)  # no folder's name on Windows
_ROUNDED = re.compile(r"\d(\.\d+)?e\+\d+", re.I)
_MOST_FAULTS = 10  # that one message lists


class Roster(dict[str, str]):
    """Each student's name, or an empty one, by id. `aliases` has their logins and e-mails."""

    def __init__(self) -> None:
        super().__init__()
        self.aliases: dict[str, list[str]] = {}


def read_roster(
    path: Path, id_column: str = "id", name_column: str | None = None, encoding: str | None = None
) -> Roster:
    """Read a class list. A platform's own list needs no `id_column` or `name_column`."""
    with located(path):
        table = read_cells(path, header_hint=id_column, encoding=encoding, voice=encoding_flag)
    sheet = Sheet(list(map(str, table.columns)), table.to_numpy().tolist())
    platform = next((one for one in PLATFORMS if one.id_columns(sheet)), None)
    rows = {
        number: row
        for number, row in zip(table.index, sheet.rows, strict=True)
        if not platform or platform.is_student(sheet, row)
    }
    if platform and id_column == "id":
        offered = platform.id_columns(sheet)
        full = (name for name in offered if all(sheet.cell(row, name) for row in rows.values()))
        id_column = next(full, offered[0])
    for wanted, flag in (id_column, "--id-column"), (name_column, "--name-column"):
        if wanted and (count := len(sheet.places(wanted))) != 1:
            raise ValueError(
                f"{path} has {count or 'no'} columns called {wanted!r}. "
                f"Choose one with {flag}: {', '.join(sheet.header)}."
            )

    students = Roster()
    first_row: dict[str, int] = {}
    faults = []
    for number, row in rows.items():
        student = sheet.cell(row, id_column)
        # Typed ids ignore letter case and width, and so do folders on macOS and Windows.
        earlier = first_row.setdefault(folded(student), number)
        if fault := _fault(student) or (earlier != number and f"repeats the id in row {earlier}"):
            faults.append(f"row {number}: {student[:70]!r} {fault}")
        usual = platform.entry(sheet, row).name if platform else sheet.name(row)
        students[student] = " ".join(
            (sheet.cell(row, name_column) if name_column else usual).split()
        )
        students.aliases[student] = [key for key in sheet.keys(row) if key != student]
    if faults:
        more = f"; and {len(faults) - _MOST_FAULTS} more" if len(faults) > _MOST_FAULTS else ""
        raise ValueError(f"Correct the ids in {path}: {'; '.join(faults[:_MOST_FAULTS])}{more}.")
    if not students:
        raise ValueError(f"{path} lists no students.")
    return students


def _fault(student: str) -> str:
    if not student:
        return "is empty"
    if _ROUNDED.fullmatch(student):
        return "has been rounded by a spreadsheet (export the column as text)"
    if not _SAFE.fullmatch(student) or _DEVICE.fullmatch(student):
        return "is no safe folder name (use up to 64 letters and digits, with . _ @ + - inside)"
    return ""
