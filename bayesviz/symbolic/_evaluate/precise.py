"""The value of a sympy expression, to mpmath's current precision.

With `noisy`, each operation's result is disturbed in its last digits. A value that survives that
was not made by rounding, which is how a counter-example is confirmed.

>>> t = sp.Symbol("t")
>>> with mpmath.workdps(25):
...     print(number(sp.sqrt(t), {t: mpmath.mpf(2)}))
1.414213562373095048801689
"""

import operator
import random
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import mpmath
import sympy as sp

from ...language import _, pgettext
from .._formula.tree import Unverifiable
from .budget import TooLong, within
from .rough import cuts, quadrature

Number: TypeAlias = mpmath.mpf | mpmath.mpc
Numbers = dict[sp.Basic, Number]  # for symbols, and for the parts already worked out

_SECONDS_FOR_A_FUNCTION = 0.2  # that mpmath lacks, and sympy must work out
_SECONDS_FOR_CALCULUS = 1.5  # for sympy to do an integral, a sum or a limit
_NOISY_BITS = 20  # the last of each result, which noise disturbs
_MOST_BITS = 100  # in the whole part of an argument: exp of far more takes mpmath minutes
_FUNCTIONS = {
    sp.Abs: abs,
    sp.Min: min,
    sp.Max: max,
    sp.KroneckerDelta: lambda j, k: mpmath.mpf(mpmath.almosteq(j, k, 1e-15)),
    sp.Heaviside: lambda x, at_zero: at_zero if x == 0 else mpmath.mpf(x > 0),
    sp.ceiling: mpmath.ceil,
    sp.And: lambda *truths: all(truths),
    sp.Or: lambda *truths: any(truths),
    sp.Not: operator.not_,
    sp.Eq: operator.eq,
    sp.Ne: operator.ne,
    sp.Lt: operator.lt,
    sp.Le: operator.le,
    sp.Gt: operator.gt,
    sp.Ge: operator.ge,
} | {
    getattr(sp, name): getattr(mpmath, name)
    for name in "exp log erf erfc gamma beta factorial sin cos tan atan tanh sign floor".split()  # noqa: SIM905
}


class Converges(sp.Function):
    """A factor of 1 on an integral's closed form, which holds only if the argument is positive."""

    is_positive = True

    @classmethod
    def eval(cls, argument: sp.Expr) -> sp.Expr | None:
        return sp.S.One if argument.is_positive else None

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.S.Zero


class Rounded(sp.Function):
    """A positive float that stands for some nearby number, as 0.6931471805599453 does for ln 2."""

    is_positive = True

    def _eval_evalf(self, precision: int) -> sp.Expr:
        return self.args[0].evalf(mpmath.libmp.prec_to_dps(precision))


class Diverges(Unverifiable):
    """An integral, sum or limit has no value here."""


def unmarked(expression: sp.Expr) -> sp.Expr:
    """Plain sympy, without those two marks."""
    return expression.replace(Converges, lambda _: sp.S.One).replace(Rounded, sp.Float)


def is_real(number: Number) -> bool:
    return not number.imag or abs(number.imag) < 1e-15 * abs(number.real)


noise = random.Random(0)


def disturbed(number: Number) -> Number:
    """A product, because a sum would turn an integral's infinite limit into ∞ − ∞."""
    return number * (1 + mpmath.ldexp(noise.uniform(-1, 1), _NOISY_BITS - mpmath.mp.prec))


def power(base: Number, exponent: Number) -> Number:
    if mpmath.mag(exponent) > _MOST_BITS or (base and abs(mpmath.mag(base)) > 2**_MOST_BITS):
        raise OverflowError
    return base**exponent


def number(expression: sp.Basic, values: Numbers | None = None, noisy: bool = False) -> Number:
    """An mpmath number. A pole raises `ArithmeticError`, as do numbers too large to work with."""
    return _Evaluation(dict(values or {}), noisy).value(expression)


@dataclass
class _Evaluation:
    """Not two closures, whose cycle would keep `known` alive: `within` collects no garbage."""

    known: Numbers
    noisy: bool

    def value(self, e: sp.Basic) -> Number:
        known = self.known
        if e not in known:
            known[e] = _atom(e, mpmath.mp.prec) if e.is_Atom else self._work_out(e)
            if self.noisy and not e.is_Atom and not isinstance(known[e], bool):
                known[e] = disturbed(known[e])
        return known[e]

    def _work_out(self, e: sp.Basic) -> Number:
        value = self.value
        if isinstance(e, sp.Piecewise):
            return next((value(piece) for piece, holds in e.args if value(holds)), mpmath.nan)
        if isinstance(e, sp.Integral | sp.Sum | sp.Product | sp.Limit):
            return _binding(e, {s: value(s) for s in e.free_symbols}, self.noisy)
        if isinstance(e, sp.Derivative | sp.Subs | sp.Order | sp.AccumBounds):
            raise Unverifiable(_("sympy can't reduce {formula} to a number").format(formula=e))
        arguments = [value(part) for part in e.args]
        if e.is_Add or e.is_Mul:
            return (mpmath.fsum if e.is_Add else mpmath.fprod)(arguments)
        if e.is_Pow:
            return power(*arguments)
        if isinstance(e, Rounded):
            error = random.Random(e.args[0].p).gauss(0, 1e-13) if self.noisy else 0
            return arguments[0] * (1 + mpmath.mpf(error))
        if isinstance(e, Converges):
            if not arguments[0].real > 0:
                raise Diverges(_("an integral diverges"))
            return mpmath.mpf(1)
        return _function(e.func, arguments)


@lru_cache(maxsize=4096, typed=True)
def _atom(e: sp.Basic, precision: int) -> Number:
    if e.is_Rational:
        return mpmath.mpf(e.p) / e.q
    if isinstance(e, sp.logic.boolalg.BooleanAtom):
        return bool(e)
    if e in (sp.oo, -sp.oo):
        return mpmath.inf * int(sp.sign(e))
    if not e.is_number:
        raise Unverifiable(_("{name} has no value").format(name=e))
    if e in (sp.zoo, sp.nan):
        raise ZeroDivisionError
    real, imaginary = (mpmath.mpf(sp.Float(x)) for x in e.evalf(mpmath.mp.dps + 3).as_real_imag())
    return mpmath.mpc(real, imaginary) if imaginary else real


def _function(function: sp.FunctionClass, arguments: list[Number]) -> Number:
    tame = function in (sp.log, sp.Abs, sp.Min, sp.Max, sp.sign)
    if not tame and any(_MOST_BITS < mpmath.mag(x) < mpmath.inf for x in arguments):
        raise OverflowError
    if function in _FUNCTIONS:
        try:
            return _FUNCTIONS[function](*arguments)
        except (TypeError, ValueError):  # the least of two complex numbers; a pole of gamma
            raise ZeroDivisionError from None
    value = within(
        _SECONDS_FOR_A_FUNCTION, lambda: function(*map(sp.sympify, arguments)).evalf(mpmath.mp.dps)
    )
    if not all(part.is_Number for part in value.as_real_imag()) and value is not sp.zoo:
        raise Unverifiable(
            _("sympy can't reduce {formula} to a number").format(formula=f"{function.__name__}(…)")
        )
    return number(value)


def _in_words(operation: sp.Expr) -> str:
    return {
        sp.Integral: pgettext("operation", "integral"),
        sp.Sum: pgettext("operation", "sum"),
        sp.Product: pgettext("operation", "product"),
        sp.Limit: pgettext("operation", "limit"),
    }[type(operation)]


def _binding(e: sp.Basic, values: Numbers, noisy: bool) -> Number:
    if isinstance(e, sp.Integral):
        if not all(map(is_real, values.values())):
            raise ZeroDivisionError
        total = _integral(e, values, noisy)
        if total is not None:
            return total
    exact = {s: sp.Rational(mpmath.nstr(value, 25)) for s, value in values.items()}
    done, name = _done(e.xreplace(exact)), _in_words(e)
    if done is None and isinstance(e, sp.Limit):
        raise FloatingPointError("sympy gave up at this point")
    if done is None or done.has(sp.Integral, sp.Sum, sp.Product, sp.Limit, sp.AccumBounds, sp.nan):
        raise Diverges(
            _("sympy finds no value for the {name}, which may diverge").format(name=name)
        )
    if done.has(sp.zoo) or (done.is_infinite and not isinstance(e, sp.Limit)):
        raise Diverges(_("the {name} diverges").format(name=name))
    return number(done, noisy=noisy)


@lru_cache(maxsize=256)
def _done(expression: sp.Expr) -> sp.Expr | None:
    try:
        return within(_SECONDS_FOR_CALCULUS, expression.doit)
    except (TooLong, NotImplementedError, ValueError, sp.PoleError):
        return None


def _integral(e: sp.Integral, values: Numbers, noisy: bool) -> Number | None:
    """By quadrature in floats or, for a second opinion, by mpmath's. None if it doesn't settle."""
    *inner, (t, low, high) = e.limits
    integrand = sp.Integral(e.function, *inner) if inner else e.function
    if integrand.has(sp.Integral, sp.Sum, sp.Limit):
        integrand = _done(integrand)
        if integrand is None or integrand.has(sp.Integral, sp.Sum, sp.Limit):
            return None
    floats = {symbol: float(value.real) for symbol, value in values.items()}
    ends = [number(end, values).real for end in (low, high)]
    points = cuts(integrand, t, floats, float(min(ends)), float(max(ends)))
    settled = quadrature(integrand, t, floats, points)
    if settled is None:
        return None
    total, scale = map(mpmath.mpf, settled)
    if noisy:
        with mpmath.workdps(15):
            total = mpmath.quad(lambda x: number(integrand, values | {t: x}), points, maxdegree=5)
        total += scale * noise.gauss(0, 1e-12)
    return total if ends[0] <= ends[1] else -total
