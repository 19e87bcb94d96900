"""Everyone's numbers in one text, from which an id opens its own entry and no other.

The text holds no id and no name. Each guess at an id costs a run of scrypt.
"""

import base64
import hashlib
import os
import unicodedata
import zlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

from ...language import _
from ...phrases import half_width
from .checking import GRADING

_POINTER, _NUMBERS = b"P", b"N"

opened: dict[str, tuple[str, str]] = {}  # by assignment, the id last typed here and its numbers


class UnknownIdError(ValueError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


def folded(text: str) -> str:
    """The same for an id however it is typed."""
    return half_width(unicodedata.normalize("NFKC", text)).strip().strip("\"'").casefold()


def seal(numbers: Mapping[str, str], students: Mapping[str, str], salt: str) -> str:
    """The table of each student's `numbers`. `students` says whose each id, login or e-mail is."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        keys = dict(zip(students, pool.map(lambda typed: _key(typed, salt), students), strict=True))
    entries = []
    for typed, student in students.items():
        if typed == folded(student):
            content = _NUMBERS + zlib.compress(numbers[student].encode())
        else:
            content = _POINTER + keys[folded(student)]
        entries.append(_label(keys[typed]) + base64.b64encode(_mask(content, keys[typed])).decode())
    return " ".join([salt, *sorted(entries)])


def my_numbers(student_id: object, assignment: str, table: str) -> str:
    """Print and return the code that sets a student's numbers, from the class's sealed table.

    >>> table = seal({"007": "a = 3"}, {"007": "007", "ada": "007"}, salt="1f")
    >>> exec(my_numbers("Ada", "hw1", table))
    Your numbers for hw1, as Ada:
    a = 3
    """
    if GRADING in os.environ:  # the grader has set the numbers of whoever handed this in
        return ""
    typed = "" if student_id is ... else str(student_id).strip()
    if not typed:
        raise UnknownIdError(
            _("Type your id between the quotes in the first cell, and run the notebook again.")
        )
    salt, *entries = table.split()
    content = _POINTER + _key(folded(typed), salt)
    while content.startswith(_POINTER):
        key, label = content[1:], _label(content[1:])
        entry = next((entry for entry in entries if entry.startswith(label)), None)
        if entry is None:
            raise UnknownIdError(
                _(
                    "The id {id} is not on the class list for {assignment}. Check the first cell, "
                    "and keep any leading zeros. If it is right, ask your lecturer to add you."
                ).format(id=repr(typed), assignment=assignment)
            )
        content = _mask(base64.b64decode(entry.removeprefix(label)), key)
    numbers = zlib.decompress(content[1:]).decode()
    opened[assignment] = typed, numbers
    print(_("Your numbers for {assignment}, as {id}:").format(assignment=assignment, id=typed))
    print(numbers)
    return numbers


def _key(typed: str, salt: str) -> bytes:
    return hashlib.scrypt(typed.encode(), salt=salt.encode(), n=2**13, r=8, p=1, dklen=16)


def _label(key: bytes) -> str:
    return base64.b64encode(hashlib.shake_256(b"label" + key).digest(9)).decode()


def _mask(content: bytes, key: bytes) -> bytes:
    """Its own inverse."""
    stream = hashlib.shake_256(b"mask" + key).digest(len(content))
    return bytes(one ^ other for one, other in zip(content, stream, strict=True))
