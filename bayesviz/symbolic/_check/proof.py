"""Prove that two scalar expressions are equal, or that one is positive.

Logarithms, roots and exponentials are written in terms of factors that are known to be positive,
which leaves a rational identity. Where a factor's sign is unknown, both cases are proved.
"""

from collections.abc import Callable
from functools import cache, lru_cache, reduce
from math import prod
from typing import Any

import sympy as sp

from .._evaluate.precise import Converges
from .rational import arithmetic_parts, is_zero, unknowns, with_generators

_MOST_CASES = 4  # unknown signs, one inside another
_MOST_TO_FACTOR, _MOST_TO_SIMPLIFY = 80, 40  # parts; operations


class Undecided(ArithmeticError):
    """The sign of this expression is needed, and unknown."""


@lru_cache(maxsize=1024)
def factored(e: sp.Expr) -> sp.Expr:
    if len(parts := arithmetic_parts(e)) > _MOST_TO_FACTOR:
        return e
    polynomial, back = with_generators(e)
    hidden = {part: sp.Dummy() for part in sp.ordered(p for p in parts if p.is_Function)}
    back |= {dummy: part for part, dummy in hidden.items()}
    return sp.factor(polynomial.xreplace(hidden)).xreplace(back).xreplace(back)


def _within(values: sp.Interval) -> sp.Expr:
    """An expression that runs over the interval as a new symbol runs from 0 upwards."""
    low, high = values.start, values.end
    u = sp.Dummy(positive=True) if values.is_open else sp.Dummy(nonnegative=True)
    if low.is_finite and high.is_finite:
        v = sp.Dummy(**u.assumptions0)
        return (low * v + high * u) / (u + v)
    return low + u if low.is_finite else high - u


class Prover:
    """`fine` also multiplies out exponents, which finds more and takes longer."""

    def __init__(
        self, ranges: dict[Any, sp.Interval], positives: list[Any], fine: bool = False
    ) -> None:
        self._ranges, self._known, self._fine = ranges, positives, fine
        plain = (sp.S.Reals, sp.Interval.open(0, sp.oo))
        inside = {s: _within(values) for s, values in ranges.items() if values not in plain}
        self._shifts = [inside]  # changes of variable under which sympy can see more signs
        for known in positives:
            for s in sp.ordered(known.free_symbols) if len(arithmetic_parts(known)) < 8 else ():
                if not known.has(sp.Function) and (slope := known.diff(s)).is_Rational and slope:
                    moved = s + (sp.Dummy(positive=True) - known) / slope
                    self._shifts.append(inside | {s: moved.expand().xreplace(inside)})
        self.positive = cache(self._positive)
        self.tidy = cache(self._tidy)

    def is_real(self, e: sp.Expr) -> bool:
        roots = [p.base for p in e.atoms(sp.Pow) if not p.exp.is_integer]
        inside = roots + [log.args[0] for log in e.atoms(sp.log)]
        partial = e.has(sp.I, sp.asin, sp.acos, sp.acosh, sp.atanh, sp.LambertW)
        return not partial and all(self.positive(argument, True) for argument in inside)

    def _positive(self, e: sp.Expr, or_zero: bool = False) -> bool:
        if e in self._known or (e.is_nonnegative if or_zero else e.is_positive):
            return True
        if e.is_Mul and not (-e).is_Mul:
            if (-e).is_Pow:
                return bool((-e).exp.is_odd) and self.positive(-(-e).base, or_zero)
        elif e.is_Mul:
            down = [factor for factor in e.args if not self.positive(factor, or_zero)]
            return len(down) % 2 == 0 and all(self.positive(-factor, or_zero) for factor in down)
        if isinstance(e, sp.exp | sp.erfc):
            return self.is_real(e.args[0])
        if e.is_Pow:
            even = e.exp.is_even and (self.positive(-e.base) or (or_zero and self.is_real(e.base)))
            return bool(even or (self.positive(e.base, or_zero) and self.is_real(e.exp)))
        if isinstance(e, sp.gamma | sp.beta | sp.Min):
            return all(self.positive(argument) for argument in e.args)

        if isinstance(e, sp.Sum | sp.Product) and all(k[1] == 1 for k in e.limits):
            return self.positive(e.function, or_zero)
        if e.is_Add and all(self.positive(term, True) for term in e.args):
            return or_zero or any(map(self.positive, e.args))
        logs = [term.as_coeff_Mul() for term in sp.Add.make_args(e)]
        if all(
            isinstance(f, sp.log) and k.is_Integer and self.positive(f.args[0]) for k, f in logs
        ):
            return self.positive(prod(f.args[0] ** k for k, f in logs) - 1, or_zero)
        if not (e.is_Add or e.is_Symbol or (-e).is_Symbol):
            return False
        if (product := factored(e)) != e and not product.is_Add and self.positive(product, or_zero):
            return True
        return self._positive_when_shifted(e, or_zero)

    def _positive_when_shifted(self, e: sp.Expr, or_zero: bool) -> bool:
        if len(arithmetic_parts(e)) > _MOST_TO_FACTOR / 4:
            return False
        others = [part for part in unknowns(e) if not part.is_Atom]
        if not all(self.positive(part) for part in others):
            return False
        e = e.xreplace({part: sp.Dummy(positive=True) for part in others})
        for shift in self._shifts:
            if not e.has(*shift):
                continue
            top, bottom = e.xreplace(shift).as_numer_denom()
            top = top.expand() * sp.sign(bottom.expand())
            if top.is_nonnegative if or_zero else top.is_positive:
                return True
        return False

    def _signed(self, e: sp.Expr) -> tuple[int, list[tuple[sp.Expr, sp.Expr]]]:
        """A sign, and positive bases with their exponents, whose product is the expression."""
        if e.is_Mul:
            signs, powers = zip(*map(self._signed, e.args), strict=True)
            return (-1) ** signs.count(-1), [power for some in powers for power in some]
        if e.is_Pow or isinstance(e, sp.exp):
            sign, found = self._signed(e.base)
            if not (e.exp.is_Integer or (sign > 0 and self.is_real(e.exp))):
                raise ArithmeticError("not a real number")
            odd = sign < 0 and e.exp.is_odd
            return -1 if odd else 1, [(base, k * self.tidy(e.exp)) for base, k in found]
        if e.is_Rational and 0 < abs(e.p * e.q) < 10**12:
            primes = sp.factorrat(abs(e)).items()
            return int(sp.sign(e)), [(sp.S(prime), sp.S(k)) for prime, k in primes]
        e = self.tidy(e)
        e = factored(e) if e.is_Add else e
        if e.is_Mul or e.is_Pow or isinstance(e, sp.exp):
            return self._signed(e)
        for sign in (1, -1):
            if self.positive(sign * e, True):
                return sign, [(sign * e, sp.S.One)]
        raise Undecided(e) if self.is_real(e) else ArithmeticError("not a real number")

    def _tidy(self, e: sp.Expr) -> sp.Expr:
        if e.is_Atom or isinstance(e, sp.Integral | sp.Limit | sp.Piecewise | sp.Indexed):
            return e
        if isinstance(e, sp.Sum | sp.Product):
            return self._tidy_sum(e)
        if isinstance(e, sp.log):
            sign, powers = self._signed(e.args[0])
            return sp.log(sign) + sp.Add(*(k * sp.log(base) for base, k in powers))
        if isinstance(e, sp.exp) and self._fine:
            terms = sp.Add.make_args(sp.expand_mul(sp.expand_multinomial(self.tidy(e.exp))))
            return sp.Mul(*(sp.exp(sp.factor(term)) for term in terms))
        if e.is_Pow and not e.exp.is_Integer:
            powers = self._signed(e)[1]
            roots = sp.Mul(*(base**k for base, k in powers if k.is_Rational))
            rest = sp.Add(*(k * sp.log(base) for base, k in powers if not k.is_Rational))
            return roots * self.tidy(sp.exp(rest, evaluate=False))
        if isinstance(e, sp.Abs):
            return self._signed(e.args[0])[0] * self.tidy(e.args[0])
        if isinstance(e, sp.Min | sp.Max):
            wanted = 1 if isinstance(e, sp.Max) else -1
            return self.tidy(
                reduce(lambda a, b: a if self._signed(a - b)[0] == wanted else b, e.args)
            )
        if isinstance(e, Converges):
            return sp.S.One if self.positive(e.args[0]) else e
        if isinstance(e, sp.beta | sp.factorial | sp.binomial):
            return self.tidy(e.rewrite(sp.gamma))
        parts = [self.tidy(part) for part in e.args]
        if isinstance(e, sp.gamma):
            return sp.expand_func(sp.gamma(parts[0].expand()))
        if isinstance(e, sp.erf | sp.erfc):
            value = sp.erf(factored(parts[0]))
            return value if isinstance(e, sp.erf) else 1 - value
        return e.func(*parts)

    def _tidy_sum(self, e: Any) -> sp.Expr:
        """Split a finite sum into its terms, and take the constant factors out of each."""
        *inner, (k, first, last) = e.limits
        body = e.func(e.function, *inner) if inner else e.function
        if (last - first).is_infinite or not self.positive(last - first + 1, True):
            return e
        if isinstance(e, sp.Product):
            logs = sp.Sum(sp.log(body), (k, first, last))
            return self.tidy(sp.exp(logs, evaluate=False)) if self.positive(body) else e
        try:
            terms = sp.Add.make_args(sp.expand(self.tidy(body), log=False))
        except Undecided:  # the sign may change from term to term
            return e
        total = sp.S.Zero
        for term in terms:
            varying = sp.Mul(*(f for f in sp.Mul.make_args(term) if k in f.free_symbols))
            part = sp.Sum(varying, (k, first, last))
            total += term / varying * (part.as_dummy() if part.has(sp.Indexed) else part.doit())
        return total

    def finer(self) -> "Prover":
        return Prover(self._ranges, self._known, fine=True)

    def in_every_case(self, claim: Callable[["Prover"], bool], depth: int = _MOST_CASES) -> bool:
        try:
            return claim(self)
        except Undecided as undecided:
            cases = ([*self._known, sign * undecided.args[0]] for sign in (1, -1))
            provers = (Prover(self._ranges, known, self._fine) for known in cases)
            return depth > 0 and all(case.in_every_case(claim, depth - 1) for case in provers)
        except ArithmeticError:
            return False

    def equal(self, a: sp.Expr, b: sp.Expr) -> bool:
        def by_logarithms(case: Prover) -> bool:
            return is_zero(case.tidy(sp.log(a / b, evaluate=False)))

        def directly(case: Prover) -> bool:
            return is_zero(case.tidy(a) - case.tidy(b))

        if a == b and a.is_infinite and a is not sp.zoo:
            return True
        if any(side.has(sp.nan, sp.zoo) for side in (a, b)):
            return False
        if all(part.is_Symbol for part in unknowns(a - b)):
            return is_zero(a - b)
        products = not (a.is_Add or b.is_Add or a == 0 or b == 0) and (a / b).has(sp.exp)
        return (
            is_zero(a - b)
            or (products and self.in_every_case(by_logarithms))
            or self.in_every_case(directly)
            or ((a - b).has(sp.exp, sp.Pow) and self.finer().in_every_case(directly))
            or self._by_sympy(a - b)
        )

    def _by_sympy(self, gap: sp.Expr) -> bool:
        if gap.has(sp.Indexed):
            return False
        if gap.has(sp.Integral, sp.Limit, sp.Sum):
            done = gap.doit()
            return not done.has(sp.Integral, sp.Limit, sp.Sum) and self.equal(done, sp.S.Zero)
        return sp.count_ops(gap) <= _MOST_TO_SIMPLIFY and sp.simplify(gap) == 0

    def at_most(self, a: sp.Expr, b: sp.Expr) -> bool:
        def claim(case: Prover) -> bool:
            gap = case.tidy(b) - case.tidy(a)
            if case.positive(gap, True) or is_zero(gap):
                return True
            logs = (
                case.positive(a) and case.positive(b) and case.tidy(sp.log(b / a, evaluate=False))
            )
            return logs is not False and case.positive(factored(logs), True)

        return self.in_every_case(claim)
