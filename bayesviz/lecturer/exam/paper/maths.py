"""LaTeX as Typst's mathematics, by way of the MathML that our feedback pages use.

The direct converters drop some brackets in silence, which an exam can't risk. This walk keeps
every symbol of the tree, or refuses the formula.
"""

import functools
import re
import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element, fromstring

from ....bad_input import InputError
from ...hand_back.markup import formula

_CLOSING = {"(": ")", "[": "]", "{": "}"}
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t"}
_SCRIPTS["munderover"] = "bt"
_OVER = {"^": "hat", "~": "tilde", "¯": "macron", "―": "overline", "→": "arrow", "˙": "dot"}
_OVER |= {"¨": "dot.double", "⏞": "overbrace"}
_UNDER = {"―": "underline", "⏟": "underbrace"}
_SIGNS = {"−": "-", "·": "dot", "*": "ast", r"\{": "{", r"\}": "}", r"\|": "‖", r"\arg": "arg"}
_OPERATORS = {"ln", "log", "exp", "max", "min", "arg", "det", "lim", "sin", "cos", "tan", "tr"}
_STYLES = {
    "BOLD ITALIC": "bold({})",
    "BOLD": "bold(upright({}))",
    "SANS-SERIF": "sans(upright({}))",
}
_SPACES = {"0.167em": "thin", "0.222em": "med", "0.278em": "thick", "1em": "quad", "2em": "wide"}
# Typst prints a space that is typed beside a bar or a text.
_TIGHT_START, _TIGHT_END = (r"\|", "‖", '"'), ("|", "‖", '"')


class _Unknown(Exception):
    """A part of a formula that we can't set."""


def quoted(text: str) -> str:
    r"""A Typst string, in which nothing is markup.

    >>> print(quoted('a "b" \\ #c'))
    "a \"b\" \\ #c"
    """
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", text.replace("\r\n", "\n"))
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", r"\n") + '"'


@functools.lru_cache(maxsize=512)  # most formulas are the same in every version
def maths(latex: str, is_argument: bool = False) -> str:
    r"""What goes between Typst's dollar signs, or into a call there.

    >>> maths(r"\frac{\sigma^2}{2} \ln x_1")
    'frac(σ^2, 2) ln x_1'
    """
    # The converter forgets that a letter is upright if it stands alone.
    tree = fromstring(formula(re.sub(r"\\mathrm\s*\{(\w)\}", r"\\text{\1}", latex)))
    try:
        if tree.tag == "code":
            raise _Unknown("it is not valid LaTeX")
        for node in tree.iter():
            node.tag = node.tag.rpartition("}")[2]
        return _row(tree[0], is_argument) if len(tree) else ""
    except _Unknown as why:
        cause = f"The formula ${latex.strip()}$ can't be typeset: {why}."
        raise InputError(cause, "Write it in plainer LaTeX.") from None


def _row(nodes: Element | Sequence[Element], is_argument: bool = True) -> str:
    """Symbols side by side. No bracket or comma may end the Typst call that holds them."""
    signs = [_sign(node) for node in nodes]
    is_paired, depth, row = _pair_up(signs), 0, ""
    for node, sign in zip(nodes, signs, strict=True):
        piece = _node(node)
        if sign in (*_CLOSING, *_CLOSING.values()):
            if is_paired:
                depth += 1 if sign in _CLOSING else -1
                piece = piece.removeprefix("\\")
        elif sign in (",", ";") and (depth or not is_argument):
            piece = piece.removeprefix("\\")
        if piece == "thin" and row.rpartition(" ")[2] in _OPERATORS:
            continue  # Typst leaves this space itself
        row += piece if _touches(row, piece) else " " + piece
    return row


def _touches(left: str, right: str) -> bool:
    if not left or not right or left.endswith(_TIGHT_END) or right.startswith(_TIGHT_START):
        return True
    return left.endswith(("(", "[")) or right.startswith((")", "]", ","))


def _sign(node: Element) -> str:
    """The one symbol that a node is, apart from its scripts."""
    if node.tag in ("msub", "msup", "msubsup"):
        node = node[0]
    text = (node.text or "") if node.tag in ("mo", "mi") else ""
    return _SIGNS.get(text, text)


def _pair_up(signs: list[str]) -> bool:
    expected = []
    for sign in signs:
        if sign in _CLOSING:
            expected.append(_CLOSING[sign])
        elif sign in _CLOSING.values() and (not expected or expected.pop() != sign):
            return False
    return not expected


def _argument(node: Element) -> str:
    return _node(node) or '""'


def _node(node: Element) -> str:
    match node.tag:
        case "mi" | "mo" | "mn":
            return _symbol(node)
        case "mtext":
            return quoted(re.sub(r"\\([%&#$_{} ])", r"\1", node.text or ""))
        case "mspace":
            width = node.get("width", "")
            return _SPACES.get(width, "thick" if re.match(r"[\d.]", width) else "")
        case "mrow" if _is_matrix(node):
            return _table(node[1], delimiter=quoted(_sign(node[0]).replace("∣", "|")))
        case "mrow" if _is_fenced(node):
            left, right = _node(node[0]), _node(node[-1])
            return f"lr({left} {_row(node[1:-1])} {right})"
        case "mrow" if [child.tag for child in node] == ["mo", "mtable"]:  # cases
            return f"lr({_row(node)})"
        case "mrow" if [child.text for child in node] == [","]:  # as in 1{,}000
            return '","'
        case "mstyle" if node.get("displaystyle") and len(node) == 1:
            return f"{'display' if node.get('displaystyle') == 'true' else 'inline'}({_row(node)})"
        case "mrow" | "mstyle" | "mpadded":
            return _row(node)
        case "mphantom":
            return f"std.hide({_row(node)})"
        case "menclose" if node.get("notation") == "box":
            return f"#box(stroke: 0.5pt, inset: 3pt, baseline: 3pt, ${_row(node)}$);"
        case "mfrac" if node.get("linethickness") == "0":
            return f"mat(delim: #none, {'; '.join(map(_argument, node))})"
        case "mfrac":
            return f"frac({', '.join(map(_argument, node))})"
        case "msqrt":
            return f"sqrt({_row(node) or quoted('')})"
        case "mroot":
            return f"root({_argument(node[1])}, {_argument(node[0])})"
        case "mover" if node[1].text in _OVER:
            return f"{_OVER[node[1].text]}({_argument(node[0])})"
        case "munder" if node[1].text in _UNDER:
            return f"{_UNDER[node[1].text]}({_argument(node[0])})"
        case "mtable":
            return _table(node)
        case tag if tag in _SCRIPTS:
            return _scripted(node)
    raise _Unknown(f"Typst has nothing for its <{node.tag}>")


def _is_matrix(row: Element) -> bool:
    if [node.tag for node in row] != ["mo", "mtable", "mo"] or row[1].get("displaystyle"):
        return False
    return _sign(row[0]) + _sign(row[2]) in ("()", "[]", "{}", "||", "∣∣", "‖‖")


def _is_fenced(row: Element) -> bool:
    r"""By \left and \right."""
    return len(row) > 1 and (row[0].get("form"), row[-1].get("form")) == ("prefix", "postfix")


def _symbol(node: Element) -> str:
    text = _sign(node) or node.text or ""
    if text.startswith("\\") and len(text) > 1:
        raise _Unknown(f"{text} is unknown")
    if text in _OPERATORS or text in ("dot", "ast"):
        return text
    if len(text) > 1 and node.tag != "mn":
        return (
            f"op({quoted(text)})" if any(map(str.isalpha, text)) else " ".join(map(_letter, text))
        )
    if node.get("mathvariant") == "normal" and text.isalpha():
        return f"upright({text})"
    return text if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else " ".join(map(_letter, text))


def _letter(letter: str) -> str:
    """Bold is spelled out, so that the source can be edited from any keyboard."""
    name = unicodedata.name(letter, "")
    style = re.match(f"MATHEMATICAL ({'|'.join(_STYLES)}) (CAPITAL|SMALL|DIGIT)", name)
    if style:
        return _STYLES[style[1]].format(unicodedata.normalize("NFKC", letter))
    is_syntax = letter in "\\/_^&#$\"'`@~|,;()[]{}√∛∜"
    return "\\" + letter if is_syntax else letter


def _scripted(node: Element) -> str:
    base, places = _argument(node[0]), _SCRIPTS[node.tag]
    scripts = dict(zip(places, map(_argument, node[1:]), strict=True))
    if not node.tag.startswith("msu"):
        base = f"limits({base})"
    elif len(node[0]) and ("^" in base or "_" in base) and not _is_fenced(node[0]):
        attached = ", ".join(f"{place}: {script}" for place, script in scripts.items())
        return f"attach({base}, {attached})"  # x^2^3 would raise the 2
    for place, script in scripts.items():
        is_short = len(script) == 1 and script.isalnum()
        base += ("_" if place == "b" else "^") + (script if is_short else f"({script})")
    return base


def _table(table: Element, delimiter: str = "#none") -> str:
    if table.get("displaystyle") == "true":  # equations, one under another
        return r" \ ".join(" & ".join(map(_row, row)) for row in table)
    rows = "; ".join(", ".join(_row(cell) or '""' for cell in row) for row in table)
    is_cases = all(cell.get("columnalign") == "left" for cell in table.iter("mtd"))
    return f"mat(delim: {delimiter}, {'align: #left, ' if is_cases else ''}{rows})"
