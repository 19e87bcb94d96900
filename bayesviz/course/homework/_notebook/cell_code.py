"""A cell's text as Python, whatever keyboard it was typed on and whether or not it parses."""

import ast
import re

from ....phrases import half_width

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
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


def parses(source: str) -> bool:
    try:
        ast.parse(source)
    except _UNPARSABLE:
        return False
    return True


def statements(source: str) -> dict[str, ast.stmt]:
    """A cell's statements by their plain text, with IPython's magic lines passed over.

    >>> list(statements("%time\\nx=（1）  # one")), statements("No Python at all.")
    (['x = 1'], {})
    """
    lines = ["" if line.startswith(("%", "!")) else line for line in as_python(source).split("\n")]
    try:
        return {ast.unparse(statement): statement for statement in ast.parse("\n".join(lines)).body}
    except _UNPARSABLE:
        return {}
