"""Tell the lecturer something."""

import sys

_LONGEST_LINE = 2000


def say(text: str) -> None:
    print(_printable(text))


def warn(text: str) -> None:
    print("  " + _printable(text), file=sys.stderr)


def _printable(text: str) -> str:
    """File names and ids come from students, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text[:_LONGEST_LINE])
