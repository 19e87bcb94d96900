"""The printer: it walks a formula's tree and sets it in LaTeX, in the order that it was written."""

from dataclasses import replace

import sympy as sp

from ...language import pgettext
from .lettering import name_latex
from .tree import Node

# How tightly a formula holds together, which decides where brackets go.
_SUM, _NEGATIVE, _PRODUCT, _FRACTION, _POWER, _ATOM = range(6)
_OPEN_ENDED = ("sum", "product", "derivative", "limit")  # they would swallow a following factor
_TALL = ("divide", "array", "at", "integral", *_OPEN_ENDED)
_SIGNS = {"==": "=", ">": r"\gt", "<": r"\lt", ">=": r"\ge", "<=": r"\le", "!=": r"\ne"}
_FENCES = {"abs": (r"\lvert", r"\rvert"), "norm": (r"\lVert", r"\rVert"), "group": ("[", "]")}
_FENCES["det"] = _FENCES["abs"]
_OPERATORS = {"trace": r"\operatorname{tr}", "diag": r"\operatorname{diag}", "Beta": r"\mathrm{B}"}


def latex(node: Node) -> str:
    parts, bold = node.parts, node.kind != "scalar"
    match node.op:
        case "number":
            sign, size = ("-", _unsigned(node)) if _level(node) == _NEGATIVE else ("", node)
            return sign + (size.label or sp.latex(size.data))
        case "symbol" if parts:
            name = name_latex(node.label, bold)
            return (f"{{{name}}}" if "_" in node.label else name) + f"_{{{latex(parts[0])}}}"
        case "define" if node.data:
            first = r";\, " if node.label == r"\mathcal{N}" else ", "
            return name_latex(node.label, bold) + _bracket(*node.data, first=first)
        case "symbol" | "define" | "identity" | "cholesky" | "eigen":
            return name_latex(node.label, bold)
        case "add" | "subtract" | "relation" | "join":
            return " ".join(pieces(node))
        case "negative":
            return "-" + _at_least(_PRODUCT, parts[0])
        case "multiply":
            return _before_factor(parts[0]) + _gap(*parts) + _at_least(_PRODUCT, parts[1])
        case "divide":
            sign, top = ("-", _unsigned(parts[0])) if _level(node) == _NEGATIVE else ("", parts[0])
            return rf"{sign}\frac{{{latex(top)}}}{{{latex(parts[1])}}}"
        case "power":
            return f"{_at_least(_ATOM, parts[0])}^{{{_inline(parts[1]) or latex(parts[1])}}}"
        case "transpose":
            return _at_least(_ATOM, parts[0]) + r"^{\mathsf{T}}"
        case "entry":
            whole = parts[0]
            named = whole.op in ("symbol", "define", "eigen", "cholesky")
            plain = named and not {"_", "^"} & set(whole.label) and not _has_arguments(whole)
            base = name_latex(whole.label) if plain else _bracket(whole)
            return f"{base}_{{{''.join(map(latex, parts[1:]))}}}"
        case "array":
            width = node.data[1]
            rows = [
                " & ".join(map(latex, parts[k : k + width])) for k in range(0, len(parts), width)
            ]
            return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
        case "at":
            pairs = zip(parts[1::2], parts[2::2], strict=True)
            where = r",\, ".join(f"{latex(symbol)} = {latex(value)}" for symbol, value in pairs)
            return rf"\left. {_at_least(_PRODUCT, parts[0])} \right|_{{{where}}}"
        case "sum" | "product":
            index, first, last = map(latex, parts[1:])
            sign = r"\sum" if node.op == "sum" else r"\prod"
            return f"{sign}_{{{index}={first}}}^{{{last}}} {_at_least(_PRODUCT, parts[0])}"
        case "integral":
            variable, low, high = map(latex, parts[1:])
            ends = f"_{{{low}}}^{{{high}}}" if parts[1].kind == "scalar" else ""
            return rf"\int{ends} {_at_least(_PRODUCT, parts[0])} \, \mathrm{{d}}{variable}"
        case "limit":
            side = "" if node.label == "+-" or _is_infinite(parts[2]) else f"^{node.label}"
            target = rf"{latex(parts[1])} \to {latex(parts[2])}{side}"
            return rf"\lim_{{{target}}} {_at_least(_PRODUCT, parts[0])}"
        case "expectation":
            subscript = f"_{{{node.label}}}" if node.label else ""
            return r"\mathbb{E}" + subscript + _bracket(parts[0], fence=_FENCES["group"])
        case "derivative":
            return _derivative(node)
    return _function(node)


def _function(node: Node) -> str:
    name, parts = node.label or node.op, node.parts
    if name in _FENCES:
        return _bracket(*parts, fence=_FENCES[name])
    if name == "sqrt":
        return rf"\sqrt{{{latex(parts[0])}}}"
    if name == "delta":
        return rf"\delta_{{{' '.join(map(latex, parts))}}}"
    if name == "ln" and _level(parts[0]) >= _FRACTION:
        return rf"\ln {latex(parts[0])}"
    if name == "call":  # any other function of sympy's, in sympy's notation
        places = sp.symbols(f"place:{len(parts)}")
        written = [_at_least(_NEGATIVE, part) for part in parts]
        whole = node.data(*places)
        if isinstance(whole, sp.Function) and not isinstance(whole, sp.factorial | sp.Piecewise):
            written = list(map(latex, parts))
        return sp.latex(whole, symbol_names=dict(zip(places, written, strict=True)))
    return _OPERATORS.get(name, "\\" + name) + _bracket(*parts)


def _derivative(node: Node) -> str:
    body, by = node.parts
    name = _bracket(*by.parts) if by.op == "array" else latex(by)
    top, bottom = r"\partial", rf"\partial {name}"
    if node.label == "second":
        body, top = body.parts[0], top + "^{2}"
        bottom += "^{2}" if by.kind == "scalar" else rf"\, \partial {name}^{{\mathsf{{T}}}}"
    elif by.kind == "vector" and body.kind == "scalar":
        return rf"\nabla_{{{name}}} {_at_least(_PRODUCT, body)}"
    if body.op == "define" and _level(body) == _ATOM:
        return rf"\frac{{{top} {latex(body)}}}{{{bottom}}}"
    return rf"\frac{{{top}}}{{{bottom}}} {_at_least(_PRODUCT, body)}"


def pieces(node: Node) -> list[str]:
    """The formula, cut where a long line may break: before a +, a − or a relation's sign."""
    if node.op == "subtract":
        return [*pieces(node.parts[0]), "- " + _at_least(_PRODUCT, node.parts[1])]
    if node.op not in ("add", "relation", "join"):
        return [latex(node)]
    word = pgettext("formulas", "or") if node.label == "or" else pgettext("formulas", "and")
    sign = _SIGNS.get(node.label, rf"\quad\text{{{word}}}\quad") + " "
    if node.op == "add":
        sign = "" if _level(_first(node.parts[1], "add", "subtract")) == _NEGATIVE else "+ "
    cut = pieces(node.parts[0])
    for first, *rest in map(pieces, node.parts[1:]):
        cut += [sign + first, *rest]
    return cut


def _level(node: Node) -> int:
    match node.op:
        case "add" | "subtract" | "relation" | "join":
            return _SUM
        case "negative":
            return _NEGATIVE
        case "number" if node.data.is_extended_negative:
            return _NEGATIVE
        case "multiply" | "divide" if _level(node.parts[0]) == _NEGATIVE:
            return _NEGATIVE
        case "call":
            levels = {"ln": _PRODUCT, "exp": _POWER, "sqrt": _POWER, "": _POWER}
            return levels.get(node.label, _ATOM)
        case "symbol" | "define" if "^" in node.label and not _has_arguments(node):
            return _POWER
        case "power" | "transpose":
            return _POWER
    if _is_fraction(node):
        return _FRACTION
    return _PRODUCT if node.op in ("multiply", "at", "integral", *_OPEN_ENDED) else _ATOM


def _has_arguments(node: Node) -> bool:
    return bool(node.data if node.op == "define" else node.op == "symbol" and node.parts)


def _is_infinite(node: Node) -> bool:
    return (size := _unsigned(node)).op == "number" and size.data is sp.oo


def _is_fraction(node: Node) -> bool:
    if node.op == "number":
        return node.data.is_Rational and not node.data.is_Integer and not node.label
    return node.op == "divide"


def _is_tall(node: Node) -> bool:
    if node.op == "power" and _inline(node.parts[1]):
        return _is_tall(node.parts[0])
    shown = {"define": node.data, "expectation": node.parts[:1], "cholesky": (), "eigen": ()}
    parts = shown.get(node.op, node.parts)
    return node.op in _TALL or _is_fraction(node) or any(map(_is_tall, parts))


def _first(node: Node, *ops: str) -> Node:
    """What is set first, within these operations."""
    return _first(node.parts[0], *ops) if node.op in ops else node


def _unsigned(node: Node) -> Node:
    """Without its leading minus."""
    if _level(node) != _NEGATIVE:
        return node
    if node.op == "number":
        return replace(node, label=node.label.removeprefix("-"), data=-node.data)
    if node.op == "negative":
        return node.parts[0]
    return replace(node, parts=(_unsigned(node.parts[0]), node.parts[1]))


def _inline(exponent: Node) -> str:
    """In an exponent, a simple fraction is written d/2."""
    size = _unsigned(exponent)
    if not _is_fraction(size):
        return ""
    sign = "" if size is exponent else "-"
    if size.op == "number":
        return f"{sign}{size.data}"
    simple = all(part.op in ("symbol", "number") and _level(part) == _ATOM for part in size.parts)
    return sign + "/".join(map(latex, size.parts)) if simple else ""


def _at_least(level: int, node: Node) -> str:
    return latex(node) if _level(node) >= level else _bracket(node)


def _bracket(*nodes: Node, fence: tuple[str, str] = ("(", ")"), first: str = ", ") -> str:
    """Brackets that grow only round something tall."""
    (left, right), inside = fence, latex(nodes[0])
    if nodes[1:]:
        inside += first + ", ".join(map(latex, nodes[1:]))
    if any(map(_is_tall, nodes)):
        return rf"\left{left} {inside} \right{right}"
    return f"{left}{inside}{right}" if left in "([" else f"{left} {inside} {right}"


def _before_factor(node: Node, level: int = _NEGATIVE) -> str:
    """A left factor, closed so that a final ln or ∑ doesn't seem to take in what follows."""
    if node.op == "multiply" and _level(node) >= level:
        left, right = node.parts
        return _before_factor(left) + _gap(left, right) + _before_factor(right, _PRODUCT)
    if node.op == "negative" and level == _NEGATIVE:
        return "-" + _before_factor(node.parts[0], _PRODUCT)
    if node.op == "call" and node.label == "ln":
        return r"\ln" + _bracket(*node.parts)
    return _bracket(node) if node.op in _OPEN_ENDED else _at_least(level, node)


def _gap(left: Node, right: Node) -> str:
    """The dot or the space that must part two factors."""
    if _level(right) < _PRODUCT:
        return " "
    while left.op in ("multiply", "negative"):
        left = left.parts[-1]
    right = _first(right, "multiply")
    base = _first(right, "power")
    digit = base.op == "number" and base.data.is_Number and _level(base) == _ATOM
    if digit or (left.op == "number" and not _is_fraction(left) and _is_fraction(right)):
        return r" \cdot "
    wordy = right.op == "call" and right.label in ("ln", "exp")
    return r" \, " if wordy and _level(left) != _SUM else " "  # MathJax may leave no gap
