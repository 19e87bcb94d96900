"""Tell our summary of a student's marks from what a lecturer wrote in the same cell."""

import html
import re
from collections.abc import Collection

_SPACE = r"(?:\s|&nbsp;)+"
_POINTS = r"-?\d+(?:\.\d+)?"
_QUESTION = r"[A-Za-z][A-Za-z0-9_]*"
_LATENESS = (
    rf"(?: (?:Late(?: by \d+ days?)?\.(?: Points taken off: {_POINTS}\.)?"
    rf"|迟交(?: \d+ 天)?。(?:扣 {_POINTS} 分。)?))?"
)


def renewed(cell: str, text: str, earlier: Collection[str]) -> str:
    """The cell with `text` in place of our last summary. One without a summary stays as it is.

    >>> renewed("<p>q1 0/2. Late.</p><p>See me.</p>", "q1 2/2.", [])
    '<p>q1 2/2.</p><p>See me.</p>'
    """
    if not html.unescape(re.sub(r"</?(p|br|div)\b[^>]*>", "", cell)).strip():
        return text
    score = f" {_POINTS}/{_POINTS}"
    # A lecturer may write "q2 1/3." too, so the shape counts only if it is a sentence that lists
    # the same questions, or lists several and opens the cell.
    shapes = [rf"^(?:<[^>]+>|\s)*({_QUESTION}{score}(?:, {_QUESTION}{score})+\.{_LATENESS})"]
    if questions := re.findall(f"({_QUESTION}){score}", text):
        same = ", ".join(question + score for question in questions)
        shapes.append(rf"(?:^|[\n>.!?。！？])\s*({same}\.{_LATENESS})")
    patterns = [shape.replace(" ", _SPACE) for shape in shapes]
    for old in filter(str.strip, earlier):
        words = _SPACE.join(map(re.escape, old.split()))
        patterns.append(rf"(?<![A-Za-z0-9_])({words})")
    spans = [found.span(1) for pattern in patterns if (found := re.search(pattern, cell))]
    if not spans:
        return cell
    start, end = max(spans, key=lambda span: span[1] - span[0])
    return cell[:start] + text + cell[end:]
