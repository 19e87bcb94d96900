"""Fill a folder completely or not at all, and never over what it already holds."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from ...bad_input import InputError

_UNFINISHED = ".unfinished"
_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # which a file manager leaves


@contextlib.contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Give an empty scratch folder, whose contents go to `folder` if the block succeeds."""
    _require_empty(folder)
    scratch = folder / _UNFINISHED
    new_folders = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        scratch.mkdir(parents=True)  # of two runs at once, only one can
    except OSError as error:
        cause = f"{folder} can't be written: {error.strerror}."
        raise InputError(cause, "Give --out another folder.") from None
    moving: list[str] = []
    try:
        yield scratch
        for entry in sorted(scratch.iterdir()):
            moving.append(entry.name)
            entry.rename(folder / entry.name)
        scratch.rmdir()
    except BaseException:  # Ctrl+C too
        for name in moving:
            with contextlib.suppress(OSError):
                (folder / name).rename(scratch / name)
        shutil.rmtree(scratch, ignore_errors=True)
        for path in new_folders:
            with contextlib.suppress(OSError):
                path.rmdir()
        raise


def _require_empty(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file.", "Give --out a new folder.")
    names = {entry.name for entry in folder.iterdir()} - _CLUTTER
    if names == {_UNFINISHED}:
        raise InputError(
            f"Another run is writing to {folder}, or was killed there.",
            f"If it has ended, delete {folder / _UNFINISHED}.",
        )
    if names:
        raise InputError(
            f"{folder} is not empty, and an exam never replaces a key or your edits.",
            "Give --out a new folder, or delete this one first.",
        )
