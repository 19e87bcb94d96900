"""How a lesson's notebook carries the checks of its exercises.

A check is a few lines of Python that end in an exercise, such as `Numbers(4, hint="Square it.")`.
The build packs them into the notebook's first cell, in base64 so that no answer is read by
accident. That keeps no secret: every lesson shows its solutions.

The build sets `__question__` and `__solution__` at the top of a check, so that an exercise can be
shown again with other numbers.

Students keep their notebooks, so the packed form must not change.
"""

import base64
import functools
import json
import re
from pathlib import Path

from .answer_cell import run_check
from .exercises import Exercise

Key = dict[str, str]  # the source of each exercise's check, by the exercise's name

_CALL = re.compile(r'^bv\.load_checks\(\s*"(.*?)"', re.MULTILINE)


def packed(key: Key) -> str:
    return base64.b64encode(json.dumps(key, ensure_ascii=False).encode()).decode()


def unpacked(text: str) -> Key:
    try:
        return dict(json.loads(base64.b64decode(text)))
    except (ValueError, TypeError):
        raise ValueError(
            "The long line that holds the checks has been changed. "
            "Undo that, or take this cell from a fresh copy of the lesson."
        ) from None


def key_in(notebook: Path) -> Key:
    """The key that a built notebook carries."""
    cells = json.loads(notebook.read_bytes())["cells"]
    call = _CALL.search("\n".join("".join(cell["source"]) for cell in cells))
    return unpacked(call[1]) if call else {}


@functools.cache
def exercise_in(source: str) -> Exercise:
    """Run a check's source, apart from the lesson's variables, which a student may have changed.

    >>> exercise_in("side = 3\\nNumbers(side**2)").expected
    9
    """
    return run_check(source)[0]
