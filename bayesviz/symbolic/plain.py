"""Python's numbers and sympy's own expressions, made ready to be terms."""

from collections.abc import Callable
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np
import sympy as sp

from .integrals import closed_forms
from .world import Value, World


def as_expression(thing: Any) -> sp.Expr:
    """A scalar sympy expression with no floats in it."""
    if isinstance(thing, sp.Expr):
        if thing.is_Matrix or not all(isinstance(s, sp.Symbol) for s in thing.free_symbols):
            raise ValueError(
                "For vectors, matrices and samples, use bayesviz.symbolic's own symbols, "
                "or write out a sympy Matrix."
            )
        return thing.xreplace({number: _exact(number) for number in thing.atoms(sp.Float)})
    if isinstance(thing, Real):
        return _exact(thing)
    remedy = " Write it with symbols, and without quotes." if isinstance(thing, str) else ""
    raise ValueError(f"Expected a formula or a number, but got a {type(thing).__name__}.{remedy}")


def _exact(number: Any) -> sp.Expr:
    """Python turns 1/3 into a float before we see it: turn it back."""
    if isinstance(number, Integral) or not np.isfinite(float(number)):
        return sp.sympify(number)
    fraction = Fraction(float(number)).limit_denominator(1000)
    return sp.Rational(fraction if float(fraction) == float(number) else repr(float(number)))


def evaluator(expression: sp.Expr) -> Callable[[World], Value]:
    """The way to an expression's value in any world."""
    symbols = sorted(expression.free_symbols, key=str)
    # Differentiate before numbers take the symbols' places.
    worked = expression.replace(
        lambda e: isinstance(e, sp.Derivative), lambda e: e.doit(deep=False)
    )
    worked = worked.replace(lambda e: isinstance(e, sp.Integral | sp.Sum), _own_variables)

    def evaluate(world: World) -> Value:
        values = {s: world.value((s.name, "scalar", None), s.assumptions0) for s in symbols}
        return closed_forms(sp.S(worked.xreplace(values)))

    return evaluate


def _own_variables(operation: Any) -> sp.Expr:
    """Rename the variables of a definite integral or sum, which may be in use outside it too."""
    body = operation.function
    limits: list[sp.Tuple] = []
    for variable, *ends in operation.limits:
        own = sp.Dummy(variable.name, **({"real": True} | variable.assumptions0))
        renamed = {variable: own} if ends else {}
        body, limits = body.xreplace(renamed), [limit.xreplace(renamed) for limit in limits]
        limits.append(sp.Tuple(own if ends else variable, *ends))
    return operation.func(body, *limits)
