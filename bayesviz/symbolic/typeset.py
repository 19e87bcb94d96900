"""LaTeX for names and for words, and an estimate of how wide a formula will be."""

import re
import unicodedata

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi "
    "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell"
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
