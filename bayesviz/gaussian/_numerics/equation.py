"""Write a quadric's equation as text or LaTeX, and a model's arrays as text."""

from itertools import combinations_with_replacement

from .arrays import Array

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MOST_TERMS = 15  # all of a quadric in four dimensions
MOST_ENTRIES = 48  # a larger array is shown by its shape


def write(A: Array, b: Array, c: float, point: Array, latex: bool) -> str:
    """uᵀAu + bᵀu + c = 0 with u = x − point, to four significant digits."""
    u = [_variable(k, point, latex) for k in range(len(b))]
    squared = "^2" if latex else "²"
    quadratic = [
        (A[i, i], u[i] + squared) if i == j else (2 * A[i, j], u[i] + u[j])
        for i, j in combinations_with_replacement(range(len(b)), 2)
    ]
    terms = [*quadratic, *zip(b, u, strict=True), (c, "")]
    parts = [_term(value, name, latex) for value, name in terms if value]
    if len(parts) > MOST_TERMS:
        parts[MOST_TERMS - 3 : -2] = [r"+ \dots" if latex else "+ …"]
    text = " ".join(parts) or "+ 0"
    text = ("-" if text[0] == "-" else "") + text[2:] + " = 0"
    return text if latex else text.replace("-", "−")


def _term(value: float, name: str, latex: bool) -> str:
    sign, size = "-" if value < 0 else "+", _number(abs(value), latex)
    if name and size == "1":
        return f"{sign} {name}"
    if name and "×" in size:
        return f"{sign} {size}·{name}"
    return f"{sign} {size}{name}"


def _variable(k: int, point: Array, latex: bool) -> str:
    index = f"_{{{k + 1}}}" if latex else str(k + 1).translate(SUBSCRIPTS)
    name = "x" + (index if len(point) > 1 else "")
    if point[k] == 0:
        return name
    return f"({name} {'-' if point[k] > 0 else '+'} {_number(abs(point[k]), latex, digits=15)})"


def _number(size: float, latex: bool, digits: int = 4) -> str:
    if size == float("inf"):
        return r"\infty" if latex else "∞"
    mantissa, _, exponent = f"{size:.{digits}g}".partition("e")
    if not exponent:
        return mantissa
    if latex:
        return rf"{mantissa} \times 10^{{{int(exponent)}}}\,"
    return f"{mantissa}×10{str(int(exponent)).translate(SUPERSCRIPTS)}"


def brief(array: Array) -> str:
    """Nested lists of numbers, to six significant digits."""
    if array.size > MOST_ENTRIES:
        return f"<{'×'.join(map(str, array.shape))} array>"
    return f"[{', '.join(map(brief, array))}]" if array.ndim else f"{array:.6g}"
