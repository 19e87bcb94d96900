"""A student's notebook, reduced to the text of its cells. Nothing else in it is trusted."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Any

from .master import STAMP

MAX_BYTES = 50 * 2**20
MAX_CELLS = 2000
MAX_TEXT = 10**6
_STAMP = re.compile(STAMP.format(assignment=r"([\w-]+)", student=r"([\w.@+-]+)"))


@dataclass(frozen=True)
class SubmittedCell:
    id: str
    is_code: bool
    source: str


@dataclass(frozen=True)
class Submission:
    """One file. If it can't be graded, `fault` says why and it has no cells."""

    path: str
    cells: tuple[SubmittedCell, ...] = ()
    assignment: str | None = None
    released_to: str | None = None
    fault: str = ""

    @property
    def digest(self) -> str:
        """Equal for files that hold the same work, whatever their outputs."""
        work = [(cell.id, cell.is_code, cell.source) for cell in self.cells]
        return hashlib.sha256(json.dumps([work, self.fault]).encode()).hexdigest()


def parse(path: str, content: bytes) -> Submission:
    """Read a file that should be a notebook."""
    if len(content) > MAX_BYTES:
        return Submission(path, fault=f"it is over {MAX_BYTES >> 20} MB; clear its outputs")
    try:
        notebook = json.loads(content)
        cells = tuple(_cell(cell) for cell in notebook["cells"])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        # The comment above the numbers may still say whose it is.
        stamp = _stamp(content.decode(errors="replace"))
        return Submission(path, (), *stamp, fault="it is damaged, or not a notebook")
    metadata = _entry(notebook, "metadata", "bayesviz")
    stamp = _entry(metadata, "assignment"), _entry(metadata, "student")
    if not (isinstance(stamp[0], str) and isinstance(stamp[1], str | None)):
        stamp = _stamp("\n".join(cell.source for cell in cells))
    if len(cells) > MAX_CELLS or sum(len(cell.source) for cell in cells if cell.is_code) > MAX_TEXT:
        fault = f"it has over {MAX_CELLS:,} cells or {MAX_TEXT:,} characters of code"
        return Submission(path, (), *stamp, fault=fault)
    return Submission(path, cells, *stamp)


def _cell(cell: dict[str, Any]) -> SubmittedCell:
    # Editors drop one or the other of these two names.
    name = _entry(cell, "metadata", "nbgrader", "grade_id") or cell.get("id", "")
    source = "".join(cell["source"]).encode(errors="replace").decode().replace("\r\n", "\n")
    source = re.sub(r"data:image/[\w+]+;base64,[\w+/=]+", "a pasted picture", source)
    return SubmittedCell(str(name)[:100], cell["cell_type"] == "code", source[: MAX_TEXT + 1])


def _entry(record: Any, *keys: str) -> Any:
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _stamp(text: str) -> tuple[Any, Any]:
    found = _STAMP.search(text)
    return (found[1], found[2]) if found else (None, None)
