"""Sums, derivatives, integrals and expectations: the operations that bind a variable."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from .integrals import NotGaussian, closed_forms, normal_mean
from .notation import normal
from .symbols import oo
from .term import Term, as_term, dimensions_of
from .typeset import ATOM, PRODUCT, bracket
from .world import Value, World, each, entries_of, identity, symbols_for


def _operator(latex: str, evaluate: Callable[[World], Value], kind: str, *parts: Term) -> Term:
    return Term(latex, evaluate, kind, PRODUCT, dimensions_of(*parts), _closed=bracket(latex))


def _places(index: Term, world: World) -> list[World]:
    """A world for each value of an index."""
    if not (index._symbol and "upto" in index._symbol[1]):
        raise ValueError(f"{index.latex} is not an index. Make one with index('n', size('N')).")
    last = int(index._symbol[1]["upto"]._value(world))
    return [world.binding({index._key(world): sp.Integer(n)}) for n in range(1, last + 1)]


def _repeated(sign: str, fold: Callable[..., Value], formula: Any, index: Term) -> Term:
    term = as_term(formula)
    _places(index, World(1, trial=0))
    assert index._symbol
    limits = f"_{{{index.latex}=1}}^{{{index._symbol[1]['upto'].latex}}}"

    def evaluate(world: World) -> Value:
        return fold(term._value(place) for place in _places(index, world))

    return _operator(f"{sign}{limits} {term._at_least(PRODUCT)}", evaluate, term._kind, term, index)


def Sum(formula: Any, index: Term) -> Term:
    """The sum over an index.

    >>> from bayesviz.symbolic import index
    >>> k = index("k", 3)
    >>> Sum(k**2, k).explicit()
    14
    """
    return _repeated(r"\sum", sum, formula, index)


def Product(formula: Any, index: Term) -> Term:
    """The product of scalars over an index.

    >>> from bayesviz.symbolic import index
    >>> k = index("k", 4)
    >>> Product(k, k).explicit()
    24
    """
    if as_term(formula)._kind != "scalar":
        raise ValueError("Product multiplies scalars only.")
    return _repeated(r"\prod", math.prod, formula, index)


def _freed(variable: Term, world: World, signed: bool = False) -> tuple[World, Value]:
    """A world in which the variable is made of fresh sympy symbols, and those symbols."""
    if variable._components:
        fresh = []
        for component in variable._components:
            world, symbol = _freed(component, world, signed)
            fresh.append([symbol])
        return world, np.array(fresh)
    key = variable._key(world)
    assert variable._symbol
    facts = variable._symbol[1] if signed else {}
    symbols = symbols_for("t", variable._kind, world.d, facts, sp.Dummy)
    return world.binding({key: symbols}), symbols


def _derivatives(term: Term, freed: World, here: dict[Any, Any]) -> dict[Any, Value]:
    """The partial derivative by each fresh symbol, at the values `here`."""

    @cache
    def slope(part: sp.Expr, symbol: sp.Symbol) -> sp.Expr:
        # The sum, product and chain rules, since sympy's diff repeats work on shared parts.
        if not part.args:
            return sp.Integer(part == symbol)
        if part.is_Add:
            return sp.Add(*(slope(a, symbol) for a in part.args))
        if part.is_Mul:
            rates = [(k, rate) for k, a in enumerate(part.args) if (rate := slope(a, symbol)) != 0]
            return sp.Add(*(sp.Mul(*part.args[:k], r, *part.args[k + 1 :]) for k, r in rates))
        if part.is_Pow and part.exp.is_number:
            return part.exp * part.base ** (part.exp - 1) * slope(part.base, symbol)
        if isinstance(part, sp.log | sp.exp):
            return part.fdiff() * slope(part.args[0], symbol)
        return part.diff(symbol)

    body, values = term._value(freed), {s: value for s, value in here.items() if s != 0}
    return {s: each(lambda e, s=s: sp.S(slope(e, s).xreplace(values)), body) for s in values}


def _difference_quotients(term: Term, freed: World, here: dict[Any, Any]) -> dict[Any, Value]:
    """The same, much sooner, where all else is a number: a tiny step, in twice as many digits."""
    values = [entry for value in freed.bound.values() for entry in entries_of(value)]
    free = set().union(*(entry.free_symbols for entry in [*values, *here.values()]))
    if freed.trial is None or free - set(here):
        return {}
    digits = 2 * freed.digits + 10
    start = {s: sp.Float(value.evalf(digits), digits) for s, value in here.items() if s != 0}

    def value_at(point: dict[Any, Any]) -> Value:
        bound = {k: each(lambda e: point.get(e, e), v) for k, v in freed.bound.items()}
        return term._value(replace(freed, bound=bound, digits=digits, known={}))

    base = value_at(start)
    if any(entry.has(sp.Integral, sp.Sum) for entry in entries_of(base)):
        return {}
    steps = {
        s: (abs(value) or 1) * sp.Float(10, digits) ** -freed.digits for s, value in start.items()
    }
    return {
        s: each(lambda e, h=h: e.evalf(digits) / h, value_at(start | {s: start[s] + h}) - base)
        for s, h in steps.items()
    }


def diff(formula: Any, variable: Any, order: int = 1) -> Term:
    """The derivative with respect to a scalar, a vector (the gradient) or a matrix.

    A vector by a vector gives the Jacobian, so order 2 is the Hessian. For a covariance it is the
    symmetric G with df = tr(G dΣ). A list of scalars, such as `[mu, sigma]`, counts as a vector.

    >>> from bayesviz.symbolic import vector
    >>> x = vector("x")
    >>> diff(x.T * x, x).explicit(d=2).tolist()
    [[2*x_1], [2*x_2]]
    """
    term, by = as_term(formula), as_term(variable)
    if order not in (1, 2):
        raise ValueError("The order must be 1 or 2. Nest diff for more.")
    inner = diff(term, by) if order == 2 else term
    kinds = inner._kind, by._kind
    if "scalar" not in kinds and kinds != ("vector", "vector"):
        raise ValueError(f"Can't differentiate a {kinds[0]} with respect to a {kinds[1]}.")

    def evaluate(world: World) -> Value:
        freed, symbols = _freed(by, world, signed=True)
        flat = entries_of(symbols)
        here = dict(zip(flat, entries_of(by._value(world)), strict=True))
        slopes = _difference_quotients(inner, freed, here) or _derivatives(inner, freed, here)
        if by._kind == "scalar":
            return slopes[symbols]
        if inner._kind == "vector":
            return np.hstack([slopes[symbol] for symbol in flat])
        # An entry off a symmetric matrix's diagonal stands in two places.
        return each(lambda s: slopes[s] / flat.count(s) if s != 0 else sp.S.Zero, symbols)

    name = by.latex
    if by._components:
        name = bracket(", ".join(component.latex for component in by._components))
    top, bottom = r"\partial", rf"\partial {name}"
    if order == 2:
        top += "^{2}"
        bottom += "^{2}" if by._kind == "scalar" else rf"\, \partial {name}^{{\mathsf{{T}}}}"
    if by._kind == "vector" and order == 1 and term._kind == "scalar":
        latex = rf"\nabla_{{{name}}} {term._at_least(PRODUCT)}"
    elif term._level == ATOM and term._definition:
        latex = rf"\frac{{{top} {term.latex}}}{{{bottom}}}"
    else:
        latex = rf"\frac{{{top}}}{{{bottom}}} {term._at_least(PRODUCT)}"
    kind = "matrix" if "scalar" not in kinds else kinds[kinds[0] == "scalar"]
    return _operator(latex, evaluate, kind, term, by)


def integral(formula: Any, variable: Any, lower: Any = -oo, upper: Any = oo) -> Term:
    """The integral over a scalar between two limits, or over a vector through all of space.

    >>> from bayesviz.symbolic import exp, scalar
    >>> x = scalar("x")
    >>> integral(exp(-x**2), x).explicit()
    sqrt(pi)
    """
    term, over, lower, upper = map(as_term, (formula, variable, lower, upper))
    limits = f"_{{{lower.latex}}}^{{{upper.latex}}}"
    if over._kind != "scalar":
        if over._kind != "vector" or limits != r"_{-\infty}^{\infty}":
            raise ValueError("Integrate over a scalar, or over a vector with no limits.")
        limits = ""

    def evaluate(world: World) -> Value:
        freed, symbols = _freed(over, world)
        ranges = [(s, lower._value(world), upper._value(world)) for s in entries_of(symbols)]
        return each(lambda entry: closed_forms(sp.Integral(entry, *ranges)), term._value(freed))

    latex = rf"\int{limits} {term._at_least(PRODUCT)} \, \mathrm{{d}}{over.latex}"
    return replace(_operator(latex, evaluate, term._kind, term, over, lower, upper), _closed="")


def expectation(x: Any, mean: Any, variance: Any, *, label: str = "") -> Callable[[Any], Term]:
    """The operator E[·] for x ~ N(mean, variance). Members of a sample are independent.

    >>> from bayesviz.symbolic import scalar
    >>> x, mu, v = scalar("x mu v")
    >>> E = expectation(x, mu, v)
    >>> E(x**2).explicit()
    mu**2 + v
    """
    x, mean, variance = as_term(x), as_term(mean), as_term(variance)
    density = normal(x, mean, variance)
    index = x._symbol[2] if x._symbol else None

    def E(formula: Any) -> Term:
        term = as_term(formula)

        def evaluate(world: World) -> Value:
            fresh: dict[Any, Value] = {}
            members = _places(index, world) if index else [world]
            symbols: list[sp.Symbol] = []
            for member in members:
                freed, member_symbols = _freed(x, member)
                fresh |= {k: v for k, v in freed.bound.items() if v is not member.bound.get(k)}
                symbols += entries_of(member_symbols)
            means = np.resize(np.array(mean._value(world)), (len(symbols), 1))
            cov = np.kron(identity(len(members)), np.atleast_2d(variance._value(world)))
            body = term._value(world.binding(fresh))
            try:
                return each(lambda entry: normal_mean(entry, symbols, means, cov), body)
            except NotGaussian:
                if index:
                    raise ValueError("Over a sample, E takes polynomials only.") from None
                return integral(density * term, x)._value(world)

        name = r"\mathbb{E}" + (f"_{{{label}}}" if label else "")
        latex = name + bracket(term.latex, "[", "]")
        return Term(latex, evaluate, term._kind, ATOM, dimensions_of(term, x, mean, variance))

    return E
