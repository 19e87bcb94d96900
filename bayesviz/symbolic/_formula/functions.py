"""Nodes for the named functions: what each one takes, and what it means to sympy."""

from itertools import product

import sympy as sp

from ...language import _
from ..errors import FormulaError
from .algebra import AnyFormula, FormulaLike, as_symbol
from .tree import kind_in_words


def logarithm(argument: sp.Expr) -> sp.Expr:
    """ln(c·exp(q)) is written ln c + q, which is a polynomial when q is."""
    (factor, exponent), *others = exponentials(argument)
    if others or exponent.has(sp.I):  # ln exp(it) is not it once t passes π
        return sp.log(argument)
    return sp.log(factor) + exponent


def standard_normal_cdf(z: sp.Expr) -> sp.Expr:
    return sp.erfc(-z / sp.sqrt(2)) / 2


def exponentials(expression: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
    """Write an expression as a sum of terms factor · exp(exponent)."""
    if isinstance(expression, sp.exp):
        return [(sp.S.One, expression.exp)]
    if expression.has(sp.exp):
        if expression.is_Add:
            return [term for part in expression.args for term in exponentials(part)]
        if expression.is_Mul:
            choices = product(*map(exponentials, expression.args))
            return [(sp.Mul(*(f for f, _ in c)), sp.Add(*(e for _, e in c))) for c in choices]
        splits = expression.is_Pow and (expression.exp.is_integer or not expression.base.has(sp.I))
        if splits and len(base := exponentials(expression.base)) == 1:
            return [(base[0][0] ** expression.exp, base[0][1] * expression.exp)]
    return [(expression, sp.S.Zero)]


SCALAR_FUNCTIONS = {
    "ln": logarithm,
    "exp": sp.exp,
    "sqrt": sp.sqrt,
    "Phi": standard_normal_cdf,
    "Gamma": sp.gamma,
    "Beta": sp.beta,
    "min": sp.Min,
    "max": sp.Max,
    "delta": sp.KroneckerDelta,
}


def expect(kind: str, function: str, term: AnyFormula) -> AnyFormula:
    """The argument of a function, if it is of the kind that the function takes."""
    if term.kind != kind:
        message = _("{function} takes a {0}, but {formula} is a {1}.")
        kinds = map(kind_in_words, (kind, term.kind))
        raise FormulaError(message.format(*kinds, function=function, formula=term))
    return term


def call(name: str, first: AnyFormula, *others: AnyFormula) -> AnyFormula:
    """One of the `SCALAR_FUNCTIONS`."""
    parts = tuple(expect("scalar", name, term) for term in (first, *others))
    return type(first)("call", parts, label=name, data=SCALAR_FUNCTIONS[name])


def det(term: AnyFormula) -> AnyFormula:
    return type(term)("det", (expect("matrix", "det", term),))


def trace(term: AnyFormula) -> AnyFormula:
    if term.kind != "scalar":
        expect("matrix", "trace", term)
    return type(term)("trace", (term,))


def norm(term: AnyFormula) -> AnyFormula:
    return type(term)("norm", (expect("vector", "norm", term),))


def length(term: AnyFormula) -> AnyFormula:
    """The norm as numpy and sympy have it, of a row as well as a column."""
    return norm(term.T if term.kind == "row" else term)


def cholesky(term: AnyFormula, name: str = "L") -> AnyFormula:
    return type(term)("cholesky", (expect("matrix", "cholesky", term),), "matrix", name)


def derivative(term: AnyFormula, variable: FormulaLike, order: int = 1) -> AnyFormula:
    by = term.of(variable)
    if order not in (1, 2):
        raise ValueError("The order must be 1 or 2. Nest diff for more.")
    for symbol in by.parts if by.op == "array" else [by]:
        as_symbol(symbol)
    inner = derivative(term, by) if order == 2 else term
    kinds = inner.kind, by.kind
    if kinds == ("vector", "vector"):
        kind = "matrix"
    elif "scalar" in kinds and "relation" not in kinds:
        kind = by.kind if inner.kind == "scalar" else inner.kind
    else:
        raise ValueError(f"Can't differentiate a {inner.kind} with respect to a {by.kind}.")
    return type(term)("derivative", (inner, by), kind, "second" if order == 2 else "")
