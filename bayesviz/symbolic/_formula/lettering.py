"""LaTeX for names and for words."""

import re
import unicodedata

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
_SIGNS = r"- \| \surd \infty \le \ge \ne \approx \propto \partial \nabla \sum \int \pm \times \to '"
_COMMANDS = dict(zip("−‖√∞≤≥≠≈∝∂∇∑∫±×→′", _SIGNS.split(), strict=True)) | {
    unicodedata.lookup(
        f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {spelled}"
    ): f"\\{name}"
    for name in _GREEK.split()
    if name != "ell" and not name.startswith("var")
    for spelled in [name.upper().replace("LAMBDA", "LAMDA")]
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


def text_latex(words: str, portable: bool = False) -> str:
    """Words, set as typed. MathJax's text font lacks Greek and raised or lowered characters.

    `portable` sets all Greek and mathematical signs outside the text, for `portable_latex`.
    """
    alone = re.escape("".join([*_SPECIAL, *_COMMANDS] if portable else _SPECIAL))
    pattern = f"([{alone}α-ω]|[{_RAISED}]+|[{_LOWERED}]+)"
    return "".join(_piece_of_text(piece, portable) for piece in re.split(pattern, words) if piece)


def portable_latex(latex: str) -> str:
    """Without the characters and commands that only MathJax knows."""
    return re.sub(r"\\([lg])t(?![A-Za-z])", lambda m: "<" if m[1] == "l" else ">", latex).translate(
        {ord(character): f"{{{command}}}" for character, command in _COMMANDS.items()}
    )


def _piece_of_text(piece: str, portable: bool) -> str:
    if piece[0] in _RAISED + _LOWERED:
        script = "^" if piece[0] in _RAISED else "_"
        return f"{{}}{script}{{{unicodedata.normalize('NFKC', piece)}}}"
    if "α" <= piece[0] <= "ω" or (portable and piece in _COMMANDS):
        return piece
    return _SPECIAL.get(piece, rf"\text{{{piece}}}")
