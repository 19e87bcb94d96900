"""LaTeX for names and for words, and an estimate of how wide a formula will be."""

import re
import unicodedata

import sympy as sp

# How tightly a formula holds together, which decides where brackets go.
SUM, NEGATIVE, PRODUCT, FRACTION, POWER, ATOM = range(6)

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi "
    "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell "
    "iota upsilon varepsilon vartheta varphi"
)
_LETTER = re.compile(rf"(?<![A-Za-z\\])({_GREEK.replace(' ', '|')})(?![A-Za-z])")
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵀˢᵈ", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ"
# MathJax's versions disagree on escapes inside \text, so these are set outside it.
_SPECIAL = {character: "\\" + character for character in "{}_#%&$"} | {
    "\\": r"\backslash ",
    "^": r"\hat{\ }",
    "~": r"{\sim}",
    "<": r"{\lt}",
    ">": r"{\gt}",
}


def name_latex(name: str, bold: bool = False) -> str:
    """Typeset `mu_i`, `w_i0`, `mu_hat`, `Delta^2` or `P(omega_i)`. LaTeX is kept as it is."""
    if "\\" in name:
        return name
    match = re.fullmatch(r"([A-Za-z]+)(?:_(hat|bar|tilde))?(.*)", name)
    if not match:
        return name
    stem, accent, rest = match.groups()
    if _LETTER.fullmatch(stem):
        stem = rf"\boldsymbol{{\{stem}}}" if bold else rf"\{stem}"
    elif bold or len(stem) > 1:
        stem = rf"\mathbf{{{stem}}}" if bold else rf"\mathrm{{{stem}}}"
    if accent:
        stem = rf"\{accent}{{{stem}}}"
    rest = re.sub(r"([_^])([A-Za-z0-9]+)", r"\1{\2}", rest).replace("|", r" \mid ")
    return stem + _LETTER.sub(r"\\\1", rest)


def text_latex(words: str) -> str:
    """Words, set as typed. MathJax's text font lacks Greek and raised or lowered characters."""
    pattern = f"([{re.escape(''.join(_SPECIAL))}α-ω]|[{_RAISED}]+|[{_LOWERED}]+)"
    return "".join(map(_piece_of_text, filter(None, re.split(pattern, words))))


def _piece_of_text(piece: str) -> str:
    if piece[0] in _RAISED + _LOWERED:
        script = "^" if piece[0] in _RAISED else "_"
        return f"{{}}{script}{{{unicodedata.normalize('NFKC', piece)}}}"
    return piece if "α" <= piece[0] <= "ω" else _SPECIAL.get(piece, rf"\text{{{piece}}}")


def bracket(latex: str, left: str = "(", right: str = ")") -> str:
    """Brackets that grow only round something tall."""
    if re.search(r"\\(frac|sum|prod|int|begin|left)", latex):
        return rf"\left{left} {latex} \right{right}"
    return f"{left} {latex} {right}" if left.startswith("\\") else f"{left}{latex}{right}"


def width(latex: str) -> float:
    """Roughly how many letters wide a formula is."""
    latex = re.sub(r"\\begin\{bmatrix\}(.*?)\\\\.*?\\end\{bmatrix\}", r"[ \1 ]", latex)
    latex = re.sub(r"\\(left|right|boldsymbol|math[a-z]+|operatorname|hat|bar|tilde|,)", "", latex)
    latex = re.sub(r"\\(ln|exp|min|max|sum|int|prod)", "xx", latex).replace(r"\frac", "÷")
    latex = re.sub(r"\\[A-Za-z]+", "x", latex).replace(" ", "")
    latex = re.sub(r"[-+=&]", "xx", latex)
    for _ in range(latex.count("{")):
        latex = re.sub(r"[_^]\{([^{}]*)\}", lambda m: "x" * round(0.6 * len(m[1])), latex)
        latex = re.sub(
            r"÷\{([^{}]*)\}\{([^{}]*)\}", lambda m: max(m.groups(), key=len) + "x", latex
        )
        latex = re.sub(r"(?<![÷}_^])\{([^{}]*)\}", r"\1", latex)
    return len(re.sub(r"[{}]", "", latex))


def inline(latex: str) -> str:
    """In an exponent, write a simple fraction as d/2."""
    sign, found, rest = latex.partition(r"\frac{")
    top, _, bottom = rest[:-1].partition("}{")
    simple = found and sign in ("", "-") and top.isalnum() and bottom.isalnum()
    return f"{sign}{top}/{bottom}" if simple and latex.endswith("}") else latex


def side_by_side(left: str, right: str) -> str:
    """The left factor of a product, with the dot or the gap that must part it from the right."""
    mixed_number = left[-1].isdigit() and right.startswith(r"\frac")
    left += r" \cdot " if right[0].isdigit() or mixed_number else " "
    if right.startswith((r"\ln", r"\exp")) and left.endswith("} "):
        left += r"\, "  # MathJax leaves no gap after a fraction
    return left


def sympy_latex(expression: sp.Expr) -> tuple[str, int]:
    """A plain sympy expression's LaTeX, and how tightly it holds together."""
    latex = sp.latex(expression, ln_notation=True)
    if expression.is_Add:
        return latex, SUM
    if latex.startswith("-"):
        return "-" + latex[1:].lstrip(), NEGATIVE
    if expression.is_Rational and not expression.is_Integer:
        return latex, FRACTION
    return latex, ATOM if expression.is_Atom and "^" not in latex else PRODUCT
