"""The learning platforms, a file each: how one names downloads, lists a class and takes marks."""

from pathlib import Path

from ..people import People
from ..sheet import Download, read_download
from . import blackboard, canvas, moodle
from .common import Platform, Sender

# Canvas comes last, since its names have the loosest form.
PLATFORMS: tuple[Platform, ...] = (moodle, blackboard, canvas)


def read_marks_sheet(path: Path, encoding: str | None = None) -> tuple[Download, Platform]:
    """A sheet in which a platform takes marks back, and that platform."""
    sheet = read_download(path, lambda s: any(p.takes_marks(s) for p in PLATFORMS), encoding)
    return sheet, next(one for one in PLATFORMS if one.takes_marks(sheet))


def sender(piece: str, people: People) -> Sender | None:
    """Who sent the file or folder of this name, if a platform named it."""
    return next(filter(None, (platform.sender(piece, people) for platform in PLATFORMS)), None)
