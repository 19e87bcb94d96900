"""Read code that was typed with a Chinese input method still switched on."""

import ast
import re

from IPython.core.getipython import get_ipython

from ...phrases import half_width

_PIECE = re.compile(
    "|".join(
        [
            r"(?P<kept>#.*|(?P<quote>'{3}|\"{3}|'|\")(?:\\.|[^\\])*?(?P=quote))",
            '[“”‘’＂＇](?P<text>.*?)[“”‘’＂＇"]',
            r"[^\0-\x7f]",
        ]
    )
)


def as_python(source: str) -> str:
    """Code with its digits and punctuation in ASCII. Strings and comments stay as they are.

    >>> as_python("ends ＝ 【１。５，“甲，乙”】  # 好。")
    'ends = [1.5,"甲，乙"]  # 好。'
    """
    if half_width(source) == source or parses(source):
        return source

    def mend(piece: re.Match) -> str:
        if piece["text"] is not None:
            return f'"{piece["text"]}"'
        return piece["kept"] or half_width(piece[0])

    return _PIECE.sub(mend, source)


def accept_full_width() -> None:
    """Have this notebook read full-width digits and punctuation in code, as the grader does.

    >>> accept_full_width()
    """
    if (shell := get_ipython()) and _mend_lines not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(_mend_lines)


def _mend_lines(lines: list[str]) -> list[str]:
    return as_python("".join(lines)).splitlines(keepends=True)


def parses(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
