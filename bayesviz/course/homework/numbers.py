"""A student's numbers, from the id that they type into the class's notebook.

The notebook holds a pool of tested variants and nothing of the class list. Any id picks one.
"""

import base64
import hashlib
import json
import lzma
import os
import unicodedata
import zlib
from collections.abc import Sequence

from ...language import _
from ...phrases import half_width
from .checking import GRADING

opened: dict[str, tuple[str, str]] = {}  # by assignment, the id last typed here and its numbers


class UnknownIdError(ValueError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


def folded(text: str) -> str:
    """The same for an id however it is typed."""
    return half_width(unicodedata.normalize("NFKC", text)).strip().strip("\"'").casefold()


def pick(pool: Sequence[str], student_id: str, assignment: str) -> str:
    """The variant that an id gets. Leading zeros don't matter, since they are easily lost."""
    key = f"{assignment}/{folded(student_id).lstrip('0')}".encode(errors="replace")
    return pool[int.from_bytes(hashlib.sha256(key).digest()) % len(pool)]


def packed(pool: Sequence[str]) -> str:
    """A pool as one word."""
    return base64.b64encode(lzma.compress(json.dumps(pool).encode())).decode()


def my_numbers(student_id: object, assignment: str, table: str) -> str:
    """Print and return the code that sets a student's numbers.

    >>> exec(my_numbers("Ada", "hw1", packed(["a = 3"])))
    Your numbers for hw1, as Ada:
    a = 3
    """
    if GRADING in os.environ:  # the grader has set the numbers already
        return ""
    typed = "" if student_id is ... else str(student_id).strip()
    if not typed:
        raise UnknownIdError(
            _("Type your id between the quotes in the first cell, and run the notebook again.")
        )
    if " " not in table:
        numbers = pick(json.loads(lzma.decompress(base64.b64decode(table))), typed, assignment)
    elif (sealed := unseal(table, typed)) is not None:
        numbers = sealed
    else:
        raise UnknownIdError(
            _(
                "The id {id} is not on the class list for {assignment}. Check the first cell, "
                "and keep any leading zeros. If it is right, ask your lecturer to add you."
            ).format(id=repr(typed), assignment=assignment)
        )
    _earlier, before = opened.get(assignment, ("", numbers))
    opened[assignment] = typed, numbers
    print(_("Your numbers for {assignment}, as {id}:").format(assignment=assignment, id=typed))
    print(numbers)
    if before != numbers:
        print(
            _("Your id has changed, and so have your numbers. Work out again any that you typed.")
        )
    return numbers


def unseal(table: str, typed: str) -> str | None:
    """An id's numbers in a notebook of course format 1, which has an entry for each student."""
    salt, *entries = table.split()
    key = hashlib.scrypt(folded(typed).encode(), salt=salt.encode(), n=2**13, r=8, p=1, dklen=16)
    for _hop in range(2):  # a login's or e-mail's entry holds the key of the id's
        label = base64.b64encode(hashlib.shake_256(b"label" + key).digest(9)).decode()
        entry = next((entry for entry in entries if entry.startswith(label)), None)
        if entry is None:
            break
        masked = base64.b64decode(entry.removeprefix(label))
        mask = hashlib.shake_256(b"mask" + key).digest(len(masked))
        content = bytes(one ^ other for one, other in zip(masked, mask, strict=True))
        if content.startswith(b"N"):
            return zlib.decompressobj().decompress(content[1:], 2**24).decode()
        key = content[1:]
    return None
