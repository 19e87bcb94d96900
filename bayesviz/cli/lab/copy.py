"""A student's copy of the lessons, in which only what they have not touched is ever replaced."""

import hashlib
import json
import os
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

RECORD = ".bayesviz-copied.json"
# What Jupyter writes into a notebook that is only opened and read.
KERNEL_METADATA = {"kernelspec", "language_info", "jupytext"}
VIEW_METADATA = {"trusted", "collapsed", "scrolled", "jupyter"}


class Origin(NamedTuple):
    """The version that a file began as. Unless it was published, it may already have held work."""

    fingerprint: str
    published: bool


class Copy:
    """A folder of lessons, with a record of what each file in it began as."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            stored = json.loads((folder / RECORD).read_bytes())
            self.origins = {name: Origin(**origin) for name, origin in stored.items()}
        except (OSError, ValueError, TypeError, AttributeError):
            self.origins = {}  # with no record, every file may hold work
        self._stored = dict(self.origins)

    def lacks(self, name: str) -> bool:
        return not os.path.lexists(self.folder / name)

    def read(self, name: str) -> bytes | None:
        """None for anything but a file of the copy's own, such as a link to somewhere else."""
        path = self.folder / name
        return path.read_bytes() if path.is_file() and path.resolve() == path else None

    def fingerprint(self, name: str) -> str | None:
        content = self.read(name)
        return None if content is None else fingerprint(content)

    def write(self, name: str, content: bytes) -> None:
        """All of it or none, even if the disk fills or the power fails."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".bayesviz-{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def spare_name(self, name: str, content: bytes) -> str:
        """A name beside this one under which the content would replace nothing else."""
        path = Path(name)
        spares = (path.with_stem(f"{path.stem}-from-notebooks-{n}").as_posix() for n in count(1))
        return next(spare for spare in spares if self.lacks(spare) or self.read(spare) == content)

    def save_record(self) -> None:
        if self.origins != self._stored:
            record = {name: origin._asdict() for name, origin in sorted(self.origins.items())}
            self.write(RECORD, json.dumps(record, indent=1).encode())


def fingerprint(content: bytes) -> str:
    """The same after Jupyter opens and saves a notebook, but not after a cell is edited or run."""
    try:
        notebook = json.loads(content, parse_int=float)  # a browser saves 4.0 as 4
        cells = [_substance(cell) for cell in notebook["cells"]]
        metadata = _without(KERNEL_METADATA, notebook["metadata"])
        content = json.dumps([cells, metadata], sort_keys=True).encode()
    except (ValueError, TypeError, KeyError, AttributeError):
        pass  # not a notebook, so every byte counts
    return hashlib.sha256(content).hexdigest()


def _substance(cell: dict[str, Any]) -> dict[str, Any]:
    metadata = _without(VIEW_METADATA, cell["metadata"])
    return _without({"id"}, cell) | {"source": "".join(cell["source"]), "metadata": metadata}


def _without(keys: set[str], mapping: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}
