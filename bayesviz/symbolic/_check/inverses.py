"""What a step takes for granted of its matrices: that one is square, or has an inverse.

A covariance always has an inverse, and so has Σ + XᵀX. A general matrix may have none, and XᵀX has
none when X is wide. The verdict says so, and sizes at which an inverse is missing are not tried.

>>> from bayesviz.symbolic import I, derive, matrix
>>> A = matrix("A")
>>> print(derive(A * A**-1, I).verdicts[0])
proved for every d, where A is square and invertible
"""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from ...language import _, pgettext
from .._evaluate.budget import attempt
from .._evaluate.matrices import Value, are_numbers
from .._evaluate.world import World
from .._formula.printer import latex
from .._formula.tree import Node, Unverifiable, walk
from .case import Case
from .letters import General
from .point import Point, random_points
from .prover import prover_for
from .setting import Setting

_SECONDS_FOR_A_SIGN = 0.05
_SEE_THROUGH = ("define", "group")


class _Singular(ZeroDivisionError):
    pass


class _Wary(World):
    """Numbers that refuse to invert a matrix which only rounding keeps from being singular."""

    def power(self, node: Node) -> Value:
        base, exponent = self._values(node)
        if node.kind == "matrix" and are_numbers(base, exponent) and exponent.real < 0:
            for axis in (0, 1):  # so that units don't matter
                largest = np.abs(base).max(axis=axis, keepdims=True)
                base = base / np.where(largest == 0, 1, largest)
            if np.linalg.matrix_rank(base.astype(complex)) < len(base):
                raise _Singular
        return super().power(node)


class Inverses:
    """The matrices that a setting's lines invert."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        powers = [node for node in setting.nodes if node.op == "power" and node.kind == "matrix"]
        inverted = [node.parts[0] for node in powers if not self._is_positive(node.parts[1])]
        factors = [factor for base in inverted for factor in self._invertible_if(base)]
        self._doubtful = [node for node in factors if not self._is_invertible(node)]
        measured = [node.parts[0] for node in setting.nodes if node.op == "det"]
        self._square = self._square_names(*inverted, *measured)
        self._kept: list[Case] = []
        self._any_dropped = False

    def missing(self, case: Case) -> tuple[Point | None, list[bool]]:
        """A random point, and for each line whether it needs an inverse that these sizes lack."""
        point = next(random_points(case, 1), None) if self._doubtful else None
        return point, [
            bool(point is not None and _is_singular(point, line)) for line in case.setting.lines
        ]

    def exist(self, case: Case) -> bool:
        return not any(self.missing(case)[1])

    def among(self, cases: list[Case]) -> list[Case]:
        """The usual cases in which every inverse exists. Raises if they are only special ones."""
        if not self._doubtful:
            return cases
        cases = [case for case in cases if next(random_points(case, 1), None) is not None]
        self._kept = list(filter(self.exist, cases))
        self._any_dropped = len(self._kept) < len(cases)
        if not self._kept or (self._any_dropped and all(case.d == 1 for case in self._kept)):
            raise Unverifiable(
                _("a matrix that is inverted is singular, except perhaps at special sizes")
            )
        return self._kept

    def proviso(self, solving: bool = False) -> str:
        """For the verdict. `solving` a system inverts its matrices, with no inverse written."""
        named = self._square_names(*(node for node in self._doubtful if node.op == "symbol"))
        square = self._square_names(*self._setting.lines) if solving else self._square
        clauses = [_("{name} is square and invertible").format(name=name) for name in named]
        clauses += [_("{name} is square").format(name=name) for name in square if name not in named]
        if solving and not named:
            clauses.append(_("the matrices are invertible"))
        elif any(node.op != "symbol" for node in self._doubtful):
            clauses.append(_("the inverses exist"))
        clauses += self._orders()
        listed = pgettext("conditions", " and ").join(clauses)
        return _("where {conditions}").format(conditions=listed) if clauses else ""

    def has_square(self) -> bool:
        """Whether the lines hold a general matrix that is square."""
        return bool(self._square_names(*self._setting.lines))

    def _orders(self) -> Iterator[str]:
        """Such as N ≥ d, if the inverses exist only then."""
        names = ["d", *self._setting.axes] if self._any_dropped else []
        for more, fewer in permutations(names, 2):
            if all(case.world.count(more) > case.world.count(fewer) for case in self._kept):
                yield f"{more} ≥ {fewer}"

    def _meaning(self, node: Node) -> Node:
        """What an abbreviation, or a symbol with a given value, stands for."""
        if node.op in _SEE_THROUGH:
            return self._meaning(node.parts[0])
        value = self._setting.given.values.get(node.key) if node.op == "symbol" else None
        if value is None or any(part.key == node.key for part in walk(value)):
            return node
        return value.parts[0] if value.op in _SEE_THROUGH else value

    def _arrays(self, *nodes: Node) -> list[Node]:
        """The vectors' and matrices' symbols in some formulas, with what is given written in."""
        meanings = (self._meaning(node) for node in walk(*nodes) if node.op == "symbol")
        return [node for node in walk(*meanings) if node.op == "symbol" and node.kind != "scalar"]

    def _role(self, symbol: Node) -> str:
        return self._setting.given.facts[symbol.key].role

    def _square_names(self, *nodes: Node) -> list[str]:
        general = [n for n in self._arrays(*nodes) if n.kind == "matrix" and not self._role(n)]
        return list(dict.fromkeys(n.label for n in general if n.extent[0] == n.extent[1]))

    def _factors(self, node: Node) -> list[Node]:
        node = self._meaning(node)
        if node.op == "multiply" and node.kind != "scalar":
            return [factor for part in node.parts for factor in self._factors(part)]
        if node.op == "divide" and node.kind != "scalar":
            return [*self._factors(node.parts[0]), node.parts[1]]
        return [node]

    def _invertible_if(self, node: Node) -> list[Node]:
        """The matrices that must be invertible for this one to be. A scalar's 0 is a mere pole."""
        factors = [factor for factor in self._factors(node) if factor.kind != "scalar"]
        if any(factor.extent[0] != factor.extent[1] for factor in factors):
            return [self._meaning(node)]
        found = []
        for factor in factors:
            inner = factor.op in ("transpose", "power", "negative")
            found += self._invertible_if(factor.parts[0]) if inner else [factor]
        return found

    def _is_invertible(self, node: Node) -> bool:
        if node.op == "symbol" and self._role(node):
            return True
        if node.op in ("cholesky", "eigen"):
            return self._is_definite(node.parts[0])
        is_written_out = not self._arrays(node)  # then its determinant is a scalar divisor
        return is_written_out or self._is_definite(node)

    def _is_definite(self, node: Node, or_semi: bool = False) -> bool:
        """Whether its form shows it to be positive definite."""
        node = self._meaning(node)
        if node.op == "symbol":
            return self._role(node) in ("covariance", "diagonal")
        if node.op == "add":
            return all(self._is_definite(part, True) for part in node.parts) and (
                or_semi or any(map(self._is_definite, node.parts))
            )
        if node.op in ("power", "transpose", "diag", "sum") and node.parts[0].kind == "matrix":
            return self._is_definite(node.parts[0], or_semi)
        if node.op not in ("multiply", "divide"):
            return node.op == "identity"
        factors = self._factors(node)
        chain = [factor for factor in factors if factor.kind != "scalar"]
        while or_semi and len(chain) > 1 and self._are_mirrored(chain[0], chain[-1]):
            chain = chain[1:-1]
        scalars = (factor for factor in factors if factor.kind == "scalar")
        return (
            len(chain) <= 1
            and all(self._is_definite(middle, or_semi) for middle in chain)
            and all(map(self._is_positive, scalars))
        )

    def _are_mirrored(self, left: Node, right: Node) -> bool:
        return any(
            one.op == "transpose" and latex(self._meaning(one.parts[0])) == latex(other)
            for one, other in ((left, right), (right, left))
        )

    def _is_positive(self, scalar: Node) -> bool:
        if scalar.op == "number":
            return bool(scalar.data.is_positive)
        given = self._setting.given
        world = General(given.d, given.facts, given.values)

        def is_positive() -> bool:
            value = world.value(scalar)
            return prover_for(world, given.conditions).positive(value)

        return bool(attempt(_SECONDS_FOR_A_SIGN, is_positive))


def _is_singular(point: Point, line: Node) -> bool:
    try:
        point.value_of(line, _Wary)
    except _Singular:
        return True
    except (ZeroDivisionError, OverflowError, FloatingPointError, Unverifiable):
        pass  # another fault, which the comparison will meet
    return False
