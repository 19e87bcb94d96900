"""A student's notebook, reduced to its cells' text and pictures. Nothing else in it is trusted."""

import ast
import base64
import contextlib
import hashlib
import json
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ....language import LANGUAGES, N_, in_every_language
from ....phrases import half_width
from .cell_code import as_python
from .outline import ID_CELL, STAMP, VERSION

MAX_BYTES = 50 * 2**20
MAX_CELLS = 2000
MAX_TEXT = 10**6
MAX_PICTURES = 10  # in one cell
_MAX_ID, _MAX_NAME, _MAX_HEADING = 200, 100, 300  # letters
# The record keeps a fault in these words, and `_` gives them to the student.
TOO_LARGE = N_("it is over 50 MB; clear its outputs")
TOO_LONG = N_("it has over 2,000 cells or 1,000,000 characters of code")
DAMAGED = N_("it is damaged, or not a notebook")
_STAMP = re.compile(STAMP.format(assignment=r"([\w-]+)", student=r"([\w.@+-]+)"))
_TYPED_ID = re.compile(r"""(?:^|")student_id *= *(?:\\?["'] *){0,2}([^\s"'\\#,]+)""", re.M)
_VERSION = re.compile(VERSION.format(tag=r"(\w{8})$"), re.M)
_TABLE = re.compile(r"""my_numbers\(\s*student_id,\s*"[\w-]+",\s*"([^"]*)""")
_LANGUAGE = re.compile(r"""use_language\(\\?["'](\w+)""")
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|bmp|svg\+xml);base64,([\w+/=]+)", re.A)


@dataclass(frozen=True)
class SubmittedCell:
    """`pictures` names the files in which the pictures that were pasted into it are kept."""

    id: str
    is_code: bool
    source: str
    pictures: tuple[str, ...] = ()


@dataclass(frozen=True)
class Submission:
    """One file. If it can't be graded, `fault` says why and it has no cells."""

    path: str
    cells: tuple[SubmittedCell, ...] = ()
    assignment: str | None = None
    released_to: str | None = None  # as stamped at release, or as typed in the class's notebook
    fault: str = ""
    ran_in_order: bool = True
    language: str = ""  # if the file shows one
    is_typed: bool = False  # whether `released_to` was typed, and so may be a slip
    worked_as: str = ""  # the id whose numbers the notebook shows
    version: str = ""  # the tag of the release that it came from
    table: str = ""  # the numbers in the class's notebook

    @property
    def digest(self) -> str:
        """Equal for files that hold the same work, whatever their outputs."""
        work = [(cell.id, cell.is_code, cell.source) for cell in self.cells]
        return hashlib.sha256(json.dumps([work, self.fault]).encode()).hexdigest()


def parse(path: str, content: bytes, album: Path | None = None) -> Submission:
    """Read a file that should be a notebook. Its pictures go to the folder `album`, if given."""
    if len(content) > MAX_BYTES:
        start = content[:MAX_TEXT].decode(errors="replace")
        return Submission(path, fault=TOO_LARGE, language=_language(start))
    try:
        notebook = json.loads(content)
        cells = tuple(_cell(cell, album) for cell in notebook["cells"][: MAX_CELLS + 1])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        # The comment above the numbers may still say whose it is.
        text = content.decode(errors="replace")
        language, is_typed = _language(text), not _STAMP.search(text)
        return Submission(path, (), *_stamp(text), DAMAGED, language=language, is_typed=is_typed)
    metadata = _entry(notebook, "metadata", "bayesviz")
    assignment, student = _entry(metadata, "assignment"), _entry(metadata, "student")
    # The id that was typed in its own cell comes first.
    written = _stamp("\n".join(c.source for c in sorted(cells, key=lambda c: c.id != ID_CELL)))
    stamp = (
        assignment if isinstance(assignment, str) else written[0],
        student if isinstance(student, str) else written[1],
    )
    language = str(_entry(metadata, "language") or "en" if metadata else "")
    if language not in LANGUAGES:  # some editors drop the metadata
        language = _language("\n".join(cell.source for cell in cells)) or "en"
    if len(cells) > MAX_CELLS or sum(len(cell.source) for cell in cells if cell.is_code) > MAX_TEXT:
        return Submission(path, (), *stamp, fault=TOO_LONG, language=language)
    counts = [n for cell in notebook["cells"] if isinstance(n := cell.get("execution_count"), int)]
    file = Submission(path, cells, *stamp, ran_in_order=counts == sorted(counts), language=language)
    return _with_numbers(file, notebook)


def _with_numbers(file: Submission, notebook: dict[str, Any]) -> Submission:
    """Add which numbers the student saw: whose, and from which release."""
    code = "\n".join(cell.source for cell in file.cells if cell.is_code)
    tag, table, stamp = (pattern.search(code) for pattern in (_VERSION, _TABLE, _STAMP))
    metadata = _entry(notebook, "metadata", "bayesviz")
    file = replace(file, version=tag[1] if tag else str(_entry(metadata, "version") or "")[:8])
    if not table and (stamp or _entry(metadata, "student")):
        return replace(file, worked_as=stamp[2] if stamp else file.released_to or "")
    typed = _typed_id(file.cells) or file.released_to
    return replace(
        file,
        released_to=typed,
        is_typed=True,
        worked_as=_id_on_screen(notebook) or typed or "",
        table=sys.intern(table[1]) if table else "",
    )


def _typed_id(cells: tuple[SubmittedCell, ...]) -> str:
    """The last plain value that `student_id` is given before the numbers are looked up."""
    typed = ""
    for cell in cells:
        if not cell.is_code or "student_id" not in cell.source:
            continue
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            for statement in ast.parse(as_python(cell.source)).body:
                match statement:
                    case ast.Assign([ast.Name("student_id")], ast.Constant(str() | int() as value)):
                        typed = str(value).strip()
        if "my_numbers(" in cell.source:
            break
    return typed.encode(errors="replace").decode()[:_MAX_ID]


def _id_on_screen(notebook: dict[str, Any]) -> str:
    """The id above the numbers that were last printed. The first cell may have changed since."""
    words = "Your numbers for {assignment}, as {id}:"
    headings = [re.escape(heading) for heading in in_every_language(words)]
    for cell in notebook["cells"]:
        with contextlib.suppress(KeyError, IndexError, TypeError):
            if "my_numbers(" not in "".join(cell["source"]):
                continue
            printed = (
                "".join(cell["outputs"][0]["text"])[:_MAX_HEADING].encode(errors="replace").decode()
            )
            for heading in headings:
                pattern = heading.replace(r"\{assignment\}", r"[\w-]+").replace(r"\{id\}", "(.+)")
                if found := re.match(f"{pattern}\n", printed):
                    return found[1]
    return ""


def _cell(cell: dict[str, Any], album: Path | None) -> SubmittedCell:
    # Editors drop one or the other of these two names.
    name = _entry(cell, "metadata", "nbgrader", "grade_id") or cell.get("id", "")
    source = "".join(cell["source"]).encode(errors="replace").decode().replace("\r\n", "\n")
    is_code, pictures = cell["cell_type"] == "code", []
    if not is_code:
        found = _PICTURE.findall(" ".join([source, *_attachments(cell)]))[:MAX_PICTURES]
        pictures = [_keep(kind, data, album) for kind, data in found] if album else []
        source = re.sub(r"data:image/[\w+]+;base64,[\w+/=]+", "a pasted picture", source)
    # Most cells are alike in the whole class, and so take their memory once.
    source = sys.intern(source[: MAX_TEXT + 1])
    return SubmittedCell(str(name)[:_MAX_NAME], is_code, source, tuple(filter(None, pictures)))


def _attachments(cell: dict[str, Any]) -> list[str]:
    try:
        bundles = cell["attachments"].values()
        pairs = [(kind, "".join(data)) for bundle in bundles for kind, data in bundle.items()]
    except (KeyError, AttributeError, TypeError):
        return []
    return [f"data:{kind};base64,{''.join(data.split())}" for kind, data in pairs]


def _keep(kind: str, data: str, album: Path) -> str:
    try:
        picture = base64.b64decode(data)
    except ValueError:
        return ""
    album.mkdir(parents=True, exist_ok=True)
    name = f"{hashlib.sha256(picture).hexdigest()[:24]}.{kind}"
    (album / name).write_bytes(picture)
    return name


def _entry(record: Any, *keys: str) -> Any:
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _language(text: str) -> str:
    return next((found for found in _LANGUAGE.findall(text) if found in LANGUAGES), "")


def _stamp(text: str) -> tuple[str | None, str | None]:
    if found := _STAMP.search(text):
        return found[1], found[2]
    typed = _TYPED_ID.search(half_width(text))
    return None, typed[1][:_MAX_NAME] if typed else None
