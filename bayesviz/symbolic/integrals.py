"""Integrals: a polynomial times a Gaussian in closed form, and the rest by quadrature.

sympy's `integrate` takes seconds over a Gaussian in one dimension and rarely ends in three.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product

import mpmath
import numpy as np
import sympy as sp

from .world import Unverifiable, Value, determinant, inverse

Polynomial = dict[tuple[int, ...], sp.Expr]  # a monomial lists its variables: x₀²x₁ is (0, 0, 1)


class NotGaussian(Exception):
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
        raise NotGaussian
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


def logarithm(argument: sp.Expr) -> sp.Expr:
    """ln(c·exp(q)) is written ln c + q, which is a polynomial when q is."""
    (factor, exponent), *others = _exponentials(argument)
    return sp.log(argument) if others else sp.log(factor) + exponent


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


def _exponentials(expression: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
    """Write an expression as a sum of terms factor · exp(exponent)."""
    if isinstance(expression, sp.exp):
        return [(sp.S.One, expression.exp)]
    if expression.has(sp.exp):
        if expression.is_Add:
            return [term for part in expression.args for term in _exponentials(part)]
        if expression.is_Mul:
            choices = product(*map(_exponentials, expression.args))
            return [(sp.Mul(*(f for f, _ in c)), sp.Add(*(e for _, e in c))) for c in choices]
        if expression.is_Pow and len(base := _exponentials(expression.base)) == 1:
            return [(base[0][0] ** expression.exp, base[0][1] * expression.exp)]
    return [(expression, sp.S.Zero)]


def _gaussian_integral(integrand: sp.Expr, variables: list[sp.Symbol]) -> sp.Expr:
    """∫ f(x) exp(c + bᵀx − ½xᵀAx) dx = exp(c + ½bᵀA⁻¹b) (2π)^(d/2) |A|^(−1/2) E[f]."""
    d, total = len(variables), sp.S.Zero
    for factor, exponent in _exponentials(_open_logs(integrand)):
        terms = _polynomial(exponent, variables)
        if max(map(len, terms)) != 2:
            raise NotGaussian
        A = np.full((d, d), sp.S.Zero)
        for j, k in np.ndindex(d, d):
            A[j, k] -= terms.get((min(j, k), max(j, k)), 0) * (2 if j == k else 1)
        if any(determinant(A[:k, :k]).is_positive is False for k in range(1, d + 1)):
            raise Unverifiable("an integral diverges")
        b, cov = np.array([[terms.get((k,), sp.S.Zero)] for k in range(d)]), inverse(A)
        mass = sp.exp(terms.get((), 0) + (b.T @ cov @ b)[0, 0] / 2) / sp.sqrt(determinant(A))
        total += mass * sp.sqrt(2 * sp.pi) ** d * normal_mean(factor, variables, cov @ b, cov)
    return total


def closed_forms(expression: sp.Expr) -> sp.Expr:
    """Do the Gaussian integrals over all of space, and leave the others standing."""

    def attempt(integrand: sp.Expr, *limits: sp.Tuple) -> sp.Expr:
        if integrand.is_Number and integrand.is_zero:
            return sp.S.Zero
        if all(limit[1:] == (-sp.oo, sp.oo) for limit in limits):
            try:
                return _gaussian_integral(integrand, [limit[0] for limit in limits])
            except NotGaussian:
                pass
        return sp.Integral(integrand, *limits)

    return expression.replace(sp.Integral, attempt)


def to_number(expression: sp.Expr, digits: int) -> sp.Expr:
    if expression.has(sp.Sum, sp.Product, sp.Limit, sp.Subs):
        expression = expression.doit(integrals=False)
    integrals = [i for i in expression.atoms(sp.Integral) if not i.free_symbols]
    expression = expression.xreplace({i: _quadrature(i, digits) for i in integrals})
    if expression.has(sp.Integral, sp.Sum, sp.Limit) or not expression.is_number:
        raise Unverifiable(f"sympy could not reduce {expression.evalf(4)} to a number")
    return expression.evalf(digits)


def _quadrature(integral: sp.Integral, digits: int) -> sp.Expr:
    *inner, (variable, *ends) = integral.limits
    integrand = sp.Integral(integral.function, *inner) if inner else integral.function
    if integrand.has(sp.Integral):
        integrand = integrand.doit()
    if len(ends) != 2 or integrand.has(sp.Integral):
        raise Unverifiable("an integral has no limits, or sympy could not do its inner part")
    function = sp.lambdify(variable, integrand.evalf(digits), "mpmath", docstring_limit=0)
    with mpmath.workdps(digits * 2 // 3):
        start, stop = (mpmath.mpf(str(to_number(end, digits)).replace("oo", "inf")) for end in ends)
        # Symbols are drawn near 1, so this is where an integrand has its bulk.
        cuts = [cut for cut in (-12, -3, 0, 3, 12) if min(start, stop) < cut < max(start, stop)]
        points = [start, *(cuts if start < stop else cuts[::-1]), stop]
        pieces = [mpmath.quad(function, ends, error=True) for ends in pairwise(points)]
        scale = sum(abs(value) for value, _ in pieces)
        if not sum(error for _, error in pieces) <= scale * 10.0 ** (-digits * 2 // 5):
            raise Unverifiable("an integral diverges or has a kink (split it there)")
        return sp.sympify(sum(value for value, _ in pieces))
