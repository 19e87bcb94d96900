"""What the LaTeX around a place in a formula makes of a value that is put there."""

import re

_LETTER = (
    r"\\(?i:(?:var)?(?:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi"
    r"|pi|rho|sigma|tau|upsilon|phi|chi|psi|omega)|ell|rangle|rvert|rfloor|rceil)"
)
_SIGN = (
    r"\\(?:cdot|times|div|pm|mp|[lgn]eq?|[lg]t|approx|sim|simeq|equiv|propto|in|to|mid|q?quad"
    r"|ln|log|exp|[lc]?dots)"
)
_TOKEN = r"\s*(?:\\[A-Za-z]+(?![A-Za-z])|[^\s\\{}])"
_TAKES_TWO = r"\\(?:[cdt]?frac|[dt]?binom|overset|underset|stackrel|textcolor)(?![A-Za-z])"
_AWAITS_ARGUMENT = re.compile(
    rf"(?:[_^]|{_TAKES_TWO}{_TOKEN}|\\sqrt\[[^]]*\]|(?!(?:{_LETTER}|{_SIGN})\s*$)\\[A-Za-z]+)\s*$"
)
_SCRIPTS_AND_GAPS = re.compile(rf"(?:[_^]{_TOKEN}|\\[,!]|\s)+$")
_FACTOR = re.compile(rf"(?:[\d)\]□!'%]|(?<![\\A-Za-z])[A-Za-z]+|{_LETTER}|\\right\\?\|)$")
_NO_FACTOR = re.compile(
    r"(?:\\(?:begin□?|text\w*|mbox|operatorname|[hv]space|color|label|tag)□|\\\\\[[^]]*\])$"
)
_IN_INDEX_OR_WORDS = re.compile(r"(?:_|\\text\w*|\\mbox|\\mathrm)\s*\{[^{]*$")
_NUMBER_NEXT = re.compile(r"(?:\\[,!]|\s)*(?:\d|\\[dt]?frac)")


def is_argument(before: str) -> bool:
    r"""Whether braces after this text hold a script or a command's argument.

    >>> [is_argument(text) for text in ("x^", r"\frac{a_{1}}", r"\frac{a}{b}", r"x \le ")]
    [True, True, False, False]
    """
    return bool(_AWAITS_ARGUMENT.search(_outline(before)))


def runs_together(before: str, after: str) -> bool:
    r"""Whether a number between these texts would stand against another factor, with no sign.

    >>> runs_together("2", ""), runs_together("x = ", "5"), runs_together(r"\frac1", "")
    (True, True, False)
    """
    outline = _outline(before)
    if is_argument(before) or _IN_INDEX_OR_WORDS.search(outline):
        return False
    base = _SCRIPTS_AND_GAPS.sub("", outline)
    return bool(_NUMBER_NEXT.match(after) or (_FACTOR.search(base) and not _NO_FACTOR.search(base)))


def _outline(latex: str) -> str:
    """The formula so far, with □ for each group that is closed."""
    latex, count = re.split(r"(?<!\\)\$", latex)[-1].replace(r"\{", "(").replace(r"\}", ")"), 1
    while count:
        latex, count = re.subn(r"\{[^{}]*\}", "□", latex)
    return latex
