"""The pool of tested numbers that the class's notebook holds, and the variant that an id gets."""

import base64
import hashlib
import json
import lzma
import unicodedata
import zlib
from collections.abc import Sequence

from ....phrases import half_width

_MAX_UNSEALED = 2**24  # bytes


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


def unpacked(table: str) -> list[str]:
    return list(json.loads(lzma.decompress(base64.b64decode(table))))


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
            return zlib.decompressobj().decompress(content[1:], _MAX_UNSEALED).decode()
        key = content[1:]
    return None
