"""A formula as plain text, much as it was typed, for messages: they can't typeset LaTeX."""

import re

import sympy as sp

from .tree import Node

_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # how tightly a formula holds together
_OPERATORS = {
    "add": (" + ", _SUM),
    "subtract": (" - ", _SUM),
    "multiply": ("*", _PRODUCT),
    "divide": ("/", _PRODUCT),
    "power": ("**", _POWER),
}


def without_latex(words: str) -> str:
    r"""A name, or a message that holds names, without the LaTeX that they may have been given in.

    >>> without_latex(r"With \hat{\boldsymbol\Sigma}_{1} = 2, pass given={d: 2}.")
    'With hat Sigma_1 = 2, pass given={d: 2}.'
    """
    return re.sub(r"\S*\\\S*", lambda name: _unmarked(name[0]), words.replace(r"\mid", "|"))


def _unmarked(name: str) -> str:
    name = re.sub(r"\\(math[a-z]+|boldsymbol|operatorname|text)\b|[{}$]", "", name)
    return re.sub(r"(?<=[A-Za-z])\\", " ", name).replace("\\", "")


def text(node: Node) -> str:
    """The formula in Python's operators and our functions' names.

    >>> from bayesviz.symbolic import covariance, det, vector
    >>> x, S = vector("x"), covariance("Sigma")
    >>> text(x.T * S**-1 * (x + x) / det(S))
    'x.T*Sigma**(-1)*(x + x)/det(Sigma)'
    """
    parts = node.parts
    match node.op:
        case "number":
            return node.label or str(node.data)
        case "symbol":
            return "_".join([without_latex(node.label), *map(text, parts)])
        case "define" if node.data:
            return f"{without_latex(node.label)}({_listed(node.data)})"
        case "define" | "identity" | "cholesky" | "eigen":
            return without_latex(node.label)
        case op if op in _OPERATORS:
            sign, level = _OPERATORS[op]
            left = _at_least(_ATOM if op == "power" else level, parts[0])
            return left + sign + _at_least(level + 1, parts[1])
        case "negative":
            return "-" + _at_least(_PRODUCT, parts[0])
        case "transpose":
            return _at_least(_ATOM, parts[0]) + ".T"
        case "entry":
            return f"{_at_least(_ATOM, parts[0])}[{_listed(parts[1:])}]"
        case "relation" | "join":
            return f" {node.label} ".join(map(text, parts))
        case "group":
            return f"({text(parts[0])})"
        case "array":
            width = node.data[1]
            rows = (f"[{_listed(parts[k : k + width])}]" for k in range(0, len(parts), width))
            return f"[{', '.join(rows)}]"
        case "call" if isinstance(node.data, sp.Lambda):
            return str(node.data(*(sp.Symbol(_at_least(_ATOM, part)) for part in parts)))
        case "call":
            return f"{node.label or node.data.__name__}({_listed(parts)})"
    return f"{node.op}({_listed(parts)})"


def _listed(nodes: tuple[Node, ...]) -> str:
    return ", ".join(map(text, nodes))


def _at_least(level: int, node: Node) -> str:
    own = _OPERATORS[node.op][1] if node.op in _OPERATORS else _ATOM
    if node.op == "negative" or (node.op == "number" and re.search("[-/]", text(node))):
        own = _PRODUCT
    return text(node) if own >= level else f"({text(node)})"
