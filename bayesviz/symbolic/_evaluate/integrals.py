"""Gaussian, Gamma and Beta integrals in closed form, with the conditions for them to converge.

sympy's `integrate` takes seconds over a Gaussian in one dimension and rarely ends in three.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
import sympy as sp

from ...language import _
from .._formula.functions import exponentials, logarithm, standard_normal_cdf
from .._formula.tree import Unverifiable
from .matrices import Value, determinant, inverse
from .precise import Converges

Polynomial = dict[tuple[int, ...], sp.Expr]  # a monomial lists its variables: x₀²x₁ is (0, 0, 1)


class NoClosedForm(Exception):
    """The closed form doesn't apply."""


def _polynomial(expression: sp.Expr, variables: Sequence[sp.Symbol]) -> Polynomial:
    """Collect powers of the variables, leaving the coefficients unexpanded."""
    if expression.free_symbols.isdisjoint(variables):
        return {(): expression}
    if expression.is_Symbol:
        return {(variables.index(expression),): sp.S.One}
    if expression.is_Add:
        return _collect([t for a in expression.args for t in _polynomial(a, variables).items()])
    if expression.is_Mul:
        factors = [_polynomial(factor, variables) for factor in expression.args]
    elif expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        factors = [_polynomial(expression.base, variables)] * int(expression.exp)
    else:
        raise NoClosedForm
    result = factors[0]
    for factor in factors[1:]:
        pairs = product(result.items(), factor.items())
        result = _collect([(tuple(sorted(m + n)), a * b) for (m, a), (n, b) in pairs])
    return result


def _collect(terms: list[tuple[tuple[int, ...], sp.Expr]]) -> Polynomial:
    like: dict[tuple[int, ...], list[sp.Expr]] = {}
    for monomial, coefficient in terms:
        like.setdefault(monomial, []).append(coefficient)
    return {monomial: sp.Add(*coefficients) for monomial, coefficients in like.items()}


def _open_logs(expression: sp.Expr) -> sp.Expr:
    return expression.replace(sp.log, logarithm)


def normal_mean(
    expression: sp.Expr, variables: list[sp.Symbol], mean: Value, cov: Value
) -> sp.Expr:
    """E[polynomial] for x ~ N(mean, cov), from E[xₖ f] = μₖ E[f] + Σⱼ Σₖⱼ E[∂f/∂xⱼ]."""

    @cache
    def moment(monomial: tuple[int, ...]) -> sp.Expr:
        if not monomial:
            return sp.S.One
        k, rest = monomial[0], monomial[1:]
        paired = (cov[k, j] * moment(rest[:n] + rest[n + 1 :]) for n, j in enumerate(rest))
        return mean[k, 0] * moment(rest) + sp.Add(*paired)

    terms = _polynomial(_open_logs(expression), variables)
    return sp.Add(*(coefficient * moment(monomial) for monomial, coefficient in terms.items()))


def _gaussian(factor: sp.Expr, exponent: Polynomial, variables: list[sp.Symbol]) -> sp.Expr:
    """∫ f(x) exp(c + bᵀx − ½xᵀAx) dx = exp(c + ½bᵀA⁻¹b) (2π)^(d/2) |A|^(−1/2) E[f]."""
    d = len(variables)
    A = np.full((d, d), sp.S.Zero)
    for j, k in np.ndindex(d, d):
        A[j, k] -= exponent.get((min(j, k), max(j, k)), 0) * (2 if j == k else 1)
    minors = [determinant(A[:k, :k]) for k in range(1, d + 1)]
    if any(minor.is_positive is False for minor in minors):
        raise Unverifiable(_("an integral diverges"))
    b, cov = np.array([[exponent.get((k,), sp.S.Zero)] for k in range(d)]), inverse(A)
    peak = sp.exp(exponent.get((), 0) + (b.T @ cov @ b)[0, 0] / 2)
    mass = peak * sp.sqrt(2 * sp.pi) ** d / sp.sqrt(minors[-1]) * sp.Mul(*map(Converges, minors))
    return mass * normal_mean(factor, variables, cov @ b, cov)


def _part_of_gaussian(factor: sp.Expr, exponent: Polynomial, limits: sp.Tuple) -> sp.Expr:
    """The same between limits, lowering each power of t by parts."""
    t, low, high = limits
    c, b, A = exponent.get((), 0), exponent.get((0,), 0), -2 * exponent[0, 0]
    if not A.is_positive:
        raise NoClosedForm

    def edge(k: int, end: sp.Expr) -> sp.Expr:
        return sp.S.Zero if end.is_infinite else end**k * sp.exp(c + b * end - A * end**2 / 2)

    def below(end: sp.Expr) -> sp.Expr:
        return standard_normal_cdf(end if end.is_infinite else (end - b / A) * sp.sqrt(A))

    @cache
    def moment(k: int) -> sp.Expr:
        if k <= 0:
            return _gaussian(sp.S.One, exponent, [t]) * (below(high) - below(low))
        ends = edge(k - 1, high) - edge(k - 1, low)
        return (b * moment(k - 1) + (k - 1) * moment(k - 2) - ends) / A

    return sp.Add(*(a * moment(len(power)) for power, a in _polynomial(factor, [t]).items()))


def _with_powers(
    factor: sp.Expr, t: sp.Symbol, *bases: sp.Expr
) -> tuple[Polynomial, list[sp.Expr]]:
    """Write a product as a polynomial in t times powers of the bases, and give their exponents."""
    exponents, rest = dict.fromkeys(bases, sp.S.Zero), sp.S.One
    for part in sp.Mul.make_args(sp.expand_power_base(factor)):
        base, power = part.as_base_exp()
        found = next((known for known in bases if (base - known).is_zero), None)
        if found is not None and not power.has(t):
            exponents[found] += power
        else:
            rest *= part
    return _polynomial(rest, [t]), list(exponents.values())


def _term(factor: sp.Expr, exponent: sp.Expr, limits: tuple[sp.Tuple, ...]) -> sp.Expr:
    variables, (t, low, high) = [limit[0] for limit in limits], limits[0]
    powers = _polynomial(exponent, variables)
    degree, constant = max(map(len, powers)), sp.exp(powers.get((), 0))
    if degree == 2 and all(limit[1:] == (-sp.oo, sp.oo) for limit in limits):
        return _gaussian(factor, powers, variables)
    if len(limits) > 1 or degree > 2:
        raise NoClosedForm
    if degree == 2:
        return _part_of_gaussian(factor, powers, limits[0])
    if degree == 1 and (low, high) == (0, sp.oo):
        rate, (terms, (p,)) = -powers[0,], _with_powers(factor, t, t)
        values = [sp.gamma(p + len(k) + 1) / rate ** (p + len(k) + 1) for k in terms]
        conditions = [rate, p + min(map(len, terms)) + 1]
    elif degree == 0 and (low, high) == (0, 1):
        terms, (p, q) = _with_powers(factor, t, t, 1 - t)
        values = [sp.beta(p + len(k) + 1, q + 1).rewrite(sp.gamma) for k in terms]
        conditions = [q + 1, p + min(map(len, terms)) + 1]
    elif degree == 0 and not (low.is_infinite or high.is_infinite):
        terms, conditions = _polynomial(factor, [t]), []
        values = [(high ** (len(k) + 1) - low ** (len(k) + 1)) / (len(k) + 1) for k in terms]
    else:
        raise NoClosedForm
    if any(condition.is_positive is False for condition in conditions):
        raise NoClosedForm  # another term may cancel what diverges in this one
    total = sp.Add(*(a * value for a, value in zip(terms.values(), values, strict=True)))
    return constant * total * sp.Mul(*map(Converges, conditions))


def integrated(integrand: sp.Expr, *limits: sp.Tuple) -> sp.Expr:
    """The integral in closed form, or left standing if it has none of these."""
    if integrand.is_Number and integrand.is_zero:
        return sp.S.Zero
    try:
        return sp.Add(*(_term(*term, limits) for term in exponentials(_open_logs(integrand))))
    except NoClosedForm:
        return sp.Integral(integrand, *limits)
