"""The learning platforms, a file each: how one names downloads, lists a class and takes marks."""

from ..people import People
from . import blackboard, canvas, moodle
from .common import Platform, Sender

# Canvas comes last, since its names have the loosest form.
PLATFORMS: tuple[Platform, ...] = (moodle, blackboard, canvas)


def sender(piece: str, people: People) -> Sender | None:
    """Who sent the file or folder of this name, if a platform named it."""
    return next(filter(None, (platform.sender(piece, people) for platform in PLATFORMS)), None)
