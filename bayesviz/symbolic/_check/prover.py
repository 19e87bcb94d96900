"""Prove that two scalar expressions are equal, or that one is at most the other.

Logarithms, roots and exponentials are written in terms of factors that are known to be positive,
which leaves a rational identity. Where a factor's sign is unknown, both cases are proved.

>>> a, b = sp.symbols("a b", real=True)
>>> prover = Prover({}, positives=[])
>>> prover.equal(sp.Min(a, b), (a + b - abs(a - b)) / 2)  # once for a > b, and once for a < b
True
>>> Prover({}, positives=[a, b]).tidy(sp.log(a**2 * b))
2*log(a) + log(b)
"""

from collections.abc import Callable
from functools import cache, reduce
from itertools import product

import numpy as np
import sympy as sp

from .._evaluate.matrices import determinant
from .._evaluate.precise import Converges
from .._evaluate.world import World
from ..term import Term
from .rational import is_zero, unknowns
from .signs import Ranges, Signs, factored

Powers = list[tuple[sp.Expr, sp.Expr]]  # positive bases, each with its exponent

_MOST_CASES = 4  # unknown signs, one inside another
_MOST_TO_SIMPLIFY = 40  # operations
_MOST_INTO_PRIMES = 10**12


class Undecided(ArithmeticError):
    """The sign of this expression is needed, and unknown."""


class Prover(Signs):
    """`fine` also multiplies out exponents, which finds more and takes longer."""

    def __init__(self, ranges: Ranges, positives: list[sp.Expr], fine: bool = False) -> None:
        super().__init__(ranges, positives)
        self._fine = fine
        self.tidy = cache(self._tidy)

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
            if not (case.positive(a) and case.positive(b)):
                return False
            return case.positive(factored(case.tidy(sp.log(b / a, evaluate=False))), True)

        return self.in_every_case(claim)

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

    def _signed(self, e: sp.Expr) -> tuple[int, Powers]:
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
        if e.is_Rational and 0 < abs(e.p * e.q) < _MOST_INTO_PRIMES:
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
        """The same expression, in a form in which equal ones differ only by arithmetic."""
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
            return self._tidy_root(e)
        if isinstance(e, sp.Abs):
            return self._signed(e.args[0])[0] * self.tidy(e.args[0])
        if isinstance(e, sp.Min | sp.Max):
            return self.tidy(self._chosen(e))
        return self._tidy_function(e)

    def _tidy_root(self, e: sp.Pow) -> sp.Expr:
        powers = self._signed(e)[1]
        roots = sp.Mul(*(base**k for base, k in powers if k.is_Rational))
        rest = sp.Add(*(k * sp.log(base) for base, k in powers if not k.is_Rational))
        return roots * self.tidy(sp.exp(rest, evaluate=False))

    def _chosen(self, e: sp.Min | sp.Max) -> sp.Expr:
        wanted = 1 if isinstance(e, sp.Max) else -1
        return reduce(lambda a, b: a if self._signed(a - b)[0] == wanted else b, e.args)

    def _tidy_function(self, e: sp.Expr) -> sp.Expr:
        """Factorials and their kin become gamma, and erfc becomes erf."""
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

    def _tidy_sum(self, e: sp.Sum | sp.Product) -> sp.Expr:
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


def prover_for(world: World, conditions: tuple[Term, ...]) -> Prover:
    """A prover that knows the ranges of the symbols that this world has met."""
    positives = []
    for condition in conditions:
        if condition.label in ("<", ">"):
            left, right = map(world.value, condition.parts)
            positives.append(sp.expand(left - right if condition.label == ">" else right - left))
    ranges = {}
    for key, symbols in world.used.items():
        facts = world.facts[key[:2]]
        if isinstance(symbols, sp.Symbol):
            ranges[symbols] = facts.range
        elif facts.role == "covariance" and isinstance(symbols, np.ndarray):
            chosen = [np.flatnonzero(keep) for keep in product([0, 1], repeat=len(symbols))]
            minors = [determinant(symbols[np.ix_(k, k)]) for k in chosen if len(k) > 1]
            positives += [*minors, *map(sp.expand, minors)]
    return Prover(ranges, positives)
