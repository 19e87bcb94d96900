"""Put a covariance in terms of its factor, so that a proof needs no roots.

A step that uses the Cholesky factor L of Σ holds for every Σ if it holds for every triangular L,
with L Lᵀ written for Σ. Likewise Σ is U Λ Uᵀ beside its eigenvectors, and R² beside its root.

>>> from bayesviz.symbolic import covariance
>>> from bayesviz.symbolic._check.given import Given
>>> S = covariance("S")
>>> print(*in_factors(Setting([S ** (1 / 2), S], Given()), "power").lines, sep="\\n")
covariance factor of S**1
covariance factor of S**2
"""

from dataclasses import replace
from functools import partial

import sympy as sp

from .._formula.algebra import rewritten
from .._formula.tree import Facts, Key
from ..term import Term
from .setting import Setting

Ways = dict[Key, str]  # for a covariance, the operation that decides how it is factored

_ROLES = {None: "triangular", 0: "diagonal", 1: "orthogonal"}  # by a cholesky or eigen node's data


def in_factors(setting: Setting, *ops: str) -> Setting:
    """The setting, with factors for each covariance that one of these operations takes apart."""
    ways = _ways(setting, ops)
    rule = partial(_in_its_factors, ways)
    values = {key: rewritten(term, rule) for key, term in setting.given.values.items()}
    given = replace(setting.given, values=values, conditions=()).declaring(*values.values())
    return Setting([rewritten(line, rule) for line in setting.lines], given) if ways else setting


def _ways(setting: Setting, ops: tuple[str, ...]) -> Ways:
    varied = {variable.key for node in setting.nodes for variable in node.variables}
    fixed = {*varied, *setting.given.values}
    ways: Ways = {}
    for node in setting.nodes:
        if node.op not in ops:
            continue
        symbol, exponent = _source(node)
        plain = symbol.op == "symbol" and symbol.data.role == "covariance" and not symbol.parts
        wanted = exponent.q == 2 if node.op == "power" and exponent.is_Rational else exponent == 1
        if plain and wanted and symbol.key not in fixed:
            ways.setdefault(symbol.key, node.op)
    return ways


def _in_its_factors(ways: Ways, node: Term) -> Term | None:
    symbol, exponent = _source(node)
    way = ways.get(symbol.key) if symbol.op == "symbol" else None
    if way and node.op in ("symbol", "power"):
        return _raised(way, symbol, exponent)
    if way == node.op and exponent == 1:
        return _factor(_ROLES[node.data], symbol)
    return None


def _source(node: Term) -> tuple[Term, sp.Expr]:
    """What a node is a power of, or a factor of a power of; and the exponent."""
    return _as_power(node.parts[0] if node.op in ("cholesky", "eigen") else node)


def _as_power(node: Term) -> tuple[Term, sp.Expr]:
    if node.op == "power" and node.parts[1].op == "number":
        base, exponent = _as_power(node.parts[0])
        return base, exponent * node.parts[1].data
    return _as_power(node.parts[0]) if node.op in ("define", "group") else (node, sp.S.One)


def _factor(role: str, symbol: Term) -> Term:
    facts = Facts(role=role, sizes=symbol.data.sizes)
    return Term("symbol", (), "matrix", f"{role} factor of {symbol.label}", facts)


def _raised(way: str, symbol: Term, exponent: sp.Expr) -> Term:
    if way == "power":
        return _factor("covariance", symbol) ** (2 * exponent)
    if way == "eigen":
        U = _factor("orthogonal", symbol)
        return U * _factor("diagonal", symbol) ** exponent * U.T
    return (_factor("triangular", symbol) * _factor("triangular", symbol).T) ** exponent
