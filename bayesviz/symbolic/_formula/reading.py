"""Python's numbers and sympy's own expressions, turned into terms."""

import math
from fractions import Fraction
from functools import lru_cache, reduce
from numbers import Integral, Real
from operator import mul
from typing import Any

import numpy as np
import sympy as sp

from ...language import _
from ..errors import FormulaError
from ..term import Term, as_term, relation, substituted
from .remedies import unsupported
from .stand_ins import Sealed, Whole, refuse_varied_entries
from .tree import COUNT, Facts

_MOST_TYPED_DIGITS = 12  # a longer decimal is one that Python has rounded, such as np.log(2)
_NAMED = {sp.log: "ln", sp.exp: "exp", sp.Abs: "abs", sp.Min: "min", sp.Max: "max"}
_NAMED |= {sp.gamma: "Gamma", sp.beta: "Beta", sp.KroneckerDelta: "delta"}


def from_plain(thing: Any) -> Term:
    if isinstance(thing, sp.MatrixBase | np.ndarray | list | tuple):
        return _array(np.array(thing, dtype=object))
    if isinstance(thing, Whole):
        return thing.term
    if isinstance(thing, sp.Expr | sp.Rel | sp.And | sp.Or):
        return _expression(thing)
    if isinstance(thing, Real) and not isinstance(thing, bool):
        return _number(thing)
    if isinstance(thing, complex):
        return _expression(sp.sympify(thing))
    sentences = [
        _("Expected a formula or a number, but got a {type}.").format(type=type(thing).__name__)
    ]
    if isinstance(thing, str):
        sentences.append(_("Write it with symbols, and without quotes."))
    if isinstance(thing, bool):
        sentences.append(_("An equation is written equation(left, right), not with ==."))
    raise FormulaError(" ".join(sentences))


def _number(number: Any) -> Term:
    """Python turns 1/3 into a float before we see it: turn it back."""
    if isinstance(number, Integral | Fraction) or not math.isfinite(number):
        return Term("number", data=sp.sympify(number))
    text, fraction = repr(float(number)), Fraction(float(number)).limit_denominator(1000)
    if float(fraction) == float(number):
        return Term("number", label=text * (fraction.denominator > 16), data=sp.Rational(fraction))
    digits = text.partition("e")[0].replace(".", "").strip("-0")
    value = sp.Float(text) if len(digits) > _MOST_TYPED_DIGITS else sp.Rational(text)
    return Term("number", label=text, data=value)


def _array(entries: np.ndarray) -> Term:
    entries = entries.reshape(*entries.shape[:1], -1) if entries.size else np.empty((0, 2))
    parts = tuple(map(as_term, entries.flat))
    if any(part.kind != "scalar" for part in parts) or len({*entries.shape} - {1}) > 1:
        raise FormulaError(_("Write out a vector or a square matrix, with a scalar in each place."))
    if len(parts) == 1:
        return parts[0]
    kind = "vector" if entries.shape[1] == 1 else "row" if len(entries) == 1 else "matrix"
    return Term("array", parts, kind, data=entries.shape)


def _symbol(symbol: sp.Symbol, *over: Term) -> Term:
    low = 0 if symbol.is_nonnegative else -sp.oo
    high = 0 if symbol.is_nonpositive else sp.oo
    values = sp.Interval(low, high, bool(symbol.is_positive), bool(symbol.is_negative))
    names = ("integer", "even", "odd", "nonzero")
    facts = Facts(values, frozenset(n for n in names if getattr(symbol, f"is_{n}")), origin=symbol)
    if symbol == sp.Symbol("d", integer=True, positive=True):  # as we hand d to sympy
        facts = Facts(COUNT.range, COUNT.traits, "dimension")
    name = f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name
    return Term("symbol", over, label=name, data=facts)


@lru_cache(maxsize=4096, typed=True)
def _expression(e: Any) -> Term:
    if isinstance(e, Sealed):
        return e.opened()
    refuse_varied_entries(e)
    if any(isinstance(part, Whole) for part in e.args):
        return _of_whole(e)
    if e.is_Matrix or isinstance(e, sp.matrices.expressions.matexpr.MatrixElement):
        raise FormulaError(
            _(
                "For vectors and matrices, use bayesviz.symbolic's own symbols, "
                "or write out a sympy Matrix."
            )
        )
    if isinstance(e, sp.Symbol):
        return _symbol(e)
    if isinstance(e, sp.Indexed) and len(e.indices) == 1:
        return _symbol(sp.Symbol(e.base.name, **e.base.assumptions0), _expression(e.indices[0]))
    if e.is_Atom:
        return _number(float(e)) if e.is_Float else Term("number", data=e)
    if isinstance(e, sp.Rel):
        return relation(e.lhs, e.rel_op, e.rhs)
    if isinstance(e, sp.And | sp.Or):
        return Term("join", tuple(map(_expression, e.args)), "relation", type(e).__name__.lower())
    if e.is_Add:
        first, *rest = e.as_ordered_terms()
        total = _expression(first)
        for term in rest:
            total = total - (-term) if term.as_coeff_Mul()[0].is_negative else total + term
        return total
    if e.is_Mul or e.is_Pow:
        return _product(e)
    if isinstance(e, sp.Integral | sp.Sum | sp.Product) and all(len(k) == 3 for k in e.limits):
        term = _expression(e.function)
        for limits in e.limits:
            term = Term(type(e).__name__.lower(), (term, *map(_expression, limits)))
        return term
    if isinstance(e, sp.Derivative) and all(variable.is_Symbol for variable in e.variables):
        parts = map(_expression, (e.expr, *e.variables))
        return reduce(lambda body, by: Term("derivative", (body, by)), parts)
    if isinstance(e, sp.Limit):
        return Term("limit", tuple(map(_expression, e.args[:3])), label=str(e.args[3]))
    if all(isinstance(part, sp.Expr) for part in e.args) and not isinstance(e, sp.Order):
        parts = map(_expression, e.args)
        return Term("call", tuple(parts), label=_NAMED.get(e.func, ""), data=e.func)
    if sealed := list(sp.ordered(e.atoms(Sealed))):
        places = [sp.Dummy(real=True) for part in sealed]
        inner = _expression(e.xreplace(dict(zip(sealed, places, strict=True))))
        return substituted(inner, dict(zip(places, sealed, strict=True)))
    symbols = tuple(sp.ordered(e.free_symbols))  # Piecewise, for one
    return Term("call", tuple(map(_expression, symbols)), data=sp.Lambda(symbols, e))


def _of_whole(e: sp.Expr) -> Term:
    """What sympy has left undone to a vector or matrix of any size, as in sp.Trace(Sigma)."""
    methods = {sp.Trace: Whole.trace, sp.Determinant: Whole.det}
    methods |= {sp.Inverse: Whole.inv, sp.Transpose: Whole.transpose}
    if type(e) not in methods:
        raise FormulaError(unsupported(f"sp.{type(e).__name__}"))
    return methods[type(e)](e.args[0])


def _product(e: sp.Expr) -> Term:
    if e.as_coeff_Mul()[0].is_negative:
        return -_expression(sp.Mul(-e.args[0], *e.args[1:]))
    above, below = [], []
    for factor in e.as_ordered_factors():
        if factor.is_Rational:
            above += [_number(factor.p)] * (factor.p != 1)
            below += [_number(factor.q)] * (factor.q != 1)
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(_expression(sp.Pow(factor.base, -factor.exp)))
        elif factor.is_Pow and factor.exp is sp.S.Half:
            above.append(Term("call", (_expression(factor.base),), label="sqrt", data=sp.sqrt))
        elif factor.is_Pow:
            above.append(_expression(factor.base) ** factor.exp)
        else:
            above.append(_expression(factor))
    top = reduce(mul, above or [_number(1)])
    return top / reduce(mul, below) if below else top
