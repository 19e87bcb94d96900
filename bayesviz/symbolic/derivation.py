"""A chain of steps, checked one by one and shown as aligned equations."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from .term import Term, as_term
from .typeset import text_latex, width
from .verify import (
    AGREED_DIGITS,
    Counterexample,
    Given,
    Verdict,
    assumptions,
    verify_at_most,
    verify_equal,
    verify_equivalent,
)
from .world import Unverifiable

_COLUMN = 90  # letters of a formula that fit a notebook 900 pixels wide
_LETTERS_OF_TEXT = 1.2  # that fit in the room of one letter of a formula


class StepError(ValueError):
    """A step is wrong, or could not be verified. `.step` is its number, from 1.

    >>> try:
    ...     derive(1, (2, "wishful thinking"))
    ... except StepError as error:
    ...     print(error)
    Step 1 (wishful thinking) is wrong: it is 2, not 1.
    """

    step = 0

    def _render_traceback_(self) -> list[str]:
        """In a notebook, show the message without this package's stack frames."""
        return [f"StepError: {self}"]


@dataclass(frozen=True)
class Relation:
    left: Term
    sign: str
    right: Term

    @property
    def latex(self) -> str:
        return f"{self.left.latex} {self.sign} {self.right.latex}"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"


def _relation(left: Any, sign: str, right: Any) -> Relation:
    relation = Relation(as_term(left), sign, as_term(right))
    if {relation.left._kind, relation.right._kind} != {"scalar"}:
        raise ValueError("Both sides must be scalars. Check a vector solution with .at({...}).")
    return relation


def equation(left: Any, right: Any) -> Relation:
    """An equation between scalars, as a line of a derivation that solves for an unknown.

    >>> from bayesviz.symbolic import scalar
    >>> x = scalar("x")
    >>> derive(equation(2 * x, 6), (equation(x, 3), "halve"), unknown=x).result
    3
    """
    return _relation(left, "=", right)


def greater(left: Any, right: Any) -> Relation:
    r"""The inequality left > right, as a line of a derivation that solves for an unknown.

    >>> print(greater(2, 1).latex)
    2 \gt 1
    """
    return _relation(left, r"\gt", right)


@dataclass(frozen=True)
class _Step:
    line: Any
    reason: str = ""
    given: dict[Any, Any] = field(default_factory=dict)
    sign: str = "="


def at_most(formula: Any, reason: str) -> _Step:
    """A step that bounds the line above from above. It is tested at random points, not proved.

    >>> from bayesviz.symbolic import minimum, scalar
    >>> a, b = scalar("a b")
    >>> derive(minimum(a, b), at_most(a, "the least is at most either")).result
    a
    """
    return _Step(formula, reason, sign=r"\le")


@dataclass(frozen=True, repr=False)
class Derivation:
    """What `derive` returns. `result` is its last line, and `checked` says how it was checked.

    >>> derive(1 + 1, (2, "count")).checked
    'Checked with sympy: proved symbolically.'
    """

    result: Term
    checked: str
    _start: Term | Relation
    _steps: tuple[_Step, ...]

    def function(self, *symbols: Any) -> Callable[..., Any]:
        """The last line as a numeric function of the symbols.

        >>> from bayesviz.symbolic import scalar
        >>> x = scalar("x")
        >>> derive(x + x, (2 * x, "collect")).function(x)(4)
        8.0
        """
        return self.result.function(*symbols)

    def __repr__(self) -> str:
        lines = [f"  {step.sign} {step.line.latex}    [{step.reason}]" for step in self._steps]
        return "\n".join([self._start.latex, *lines, self.checked])

    def _repr_latex_(self) -> str:
        start = self._start.latex
        hanging = width(start) <= 18 and isinstance(self._start, Term)  # beside the first step
        room = _COLUMN - (width(start) if hanging else 0) - 3
        widest = max(width(step.line.latex) for step in self._steps)
        longest = max(len(step.reason) for step in self._steps) / _LETTERS_OF_TEXT
        beside = max(widest, 0 if hanging else width(start)) + longest + 4 <= room
        rows = [] if hanging else [r" \\ ".join(f"& {p}" for p in _wrapped(self._start, room))]
        for step in self._steps:
            row = rf"&{step.sign} " + r" \\ &\qquad {} ".join(_wrapped(step.line, room - 4))
            if beside:
                row += rf" && {_note(step.reason)}"
            else:
                for words in textwrap.wrap(step.reason, int((room - 4) * _LETTERS_OF_TEXT)):
                    row += rf" \\ &\qquad {_note(words)}"
            rows.append(row if rows else f"{start} {row}")
        chain = r"\begin{aligned} " + r" \\[6pt] ".join(rows) + r" \end{aligned}"
        notes = [rf"{{\small {_note(words)}}}" for words in textwrap.wrap(f"✓ {self.checked}", 105)]
        return _left_aligned([chain, *notes])


def _left_aligned(rows: list[str]) -> str:
    body = r" \\[6pt] ".join(rf"\displaystyle {row}" for row in rows)
    return rf"$\begin{{array}}{{l}} {body} \end{{array}}$"


def _note(words: str) -> str:
    return rf"{{\color{{gray}} {text_latex(words)}}}"


def _wrapped(line: Term | Relation, room: float) -> list[str]:
    """Break a long line before a +, a − or its relation sign."""
    if isinstance(line, Relation):
        first, *rest = line.right._summands or (line.right.latex,)
        pieces = [*(line.left._summands or (line.left.latex,)), f"{line.sign} {first}", *rest]
    else:
        pieces = list(line._summands or (line.latex,))
    lines = pieces[:1]
    for piece in pieces[1:]:
        if width(f"{lines[-1]} {piece}") > room:
            lines.append(piece)
        else:
            lines[-1] += f" {piece}"
    return lines


@dataclass(frozen=True, repr=False)
class _Formulas:
    terms: tuple[Term, ...]

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.terms))

    def _repr_latex_(self) -> str:
        rows = []
        for term in self.terms:
            name = f"{term.latex} &= " if term._definition else "& "
            lines = _wrapped(term._definition or term, _COLUMN - width(name) - 4)
            rows.append(name + r" \\ &\qquad {} ".join(lines))
        return _left_aligned([r"\begin{aligned} " + r" \\[6pt] ".join(rows) + r" \end{aligned}"])


def show(*formulas: Any) -> _Formulas:
    """Show definitions or formulas, one under another. Nothing is claimed, so nothing is checked.

    >>> from bayesviz.symbolic import define
    >>> show(define("a", 1), define("b", 2))
    a = 1
    b = 2
    """
    return _Formulas(tuple(map(as_term, formulas)))


def derive(start: Any, *steps: Any, given: Any = None, unknown: Any = None) -> Derivation:
    """Check that each line equals the one above it, and show the chain.

    A step is `(formula, "reason")`. `given={Sigma: sigma**2 * I}` assumes something throughout;
    such a dictionary as a step's third item assumes it from that step on. Lines may instead all be
    `equation`s, or all `greater`s, in an `unknown`. Raises `StepError` at the first step that is
    wrong or can't be verified.

    >>> from bayesviz.symbolic import norm, vector
    >>> x, mu = vector("x mu")
    >>> derive(norm(x - mu)**2, (x.T * x - 2 * mu.T * x + mu.T * mu, "multiply out")).checked
    'Checked with sympy for d = 1, 2, 3: proved symbolically.'
    """
    if not steps:
        raise ValueError('Give at least one step: derive(start, (next line, "reason"), ...).')
    first = above = _line(start)
    assumed = assumptions(given or {})
    checked, verdicts = [], []
    for number, step in enumerate(map(_step, steps), 1):
        line = _line(step.line)
        assumed = assumed | assumptions(step.given)
        try:
            verdicts.append(_verify(above, line, step.sign, assumed, unknown))
        except (Counterexample, Unverifiable) as fault:
            finding = "is wrong" if isinstance(fault, Counterexample) else "could not be verified"
            label = f" ({step.reason})" if step.reason else ""
            error = StepError(f"Step {number}{label} {finding}: {fault}.")
            error.step = number
            raise error from None
        sign = r"\Leftrightarrow\quad" if isinstance(line, Relation) else step.sign
        checked.append(_Step(line, step.reason, sign=sign))
        above = line
    result = above.right if isinstance(above, Relation) else above
    return Derivation(result, _summary(verdicts, checked), first, tuple(checked))


def _line(line: Any) -> Term | Relation:
    if isinstance(line, sp.Equality):
        return equation(line.lhs, line.rhs)
    if isinstance(line, sp.StrictGreaterThan | sp.StrictLessThan):
        return greater(line.gts, line.lts)
    return line if isinstance(line, Relation) else as_term(line)


def _step(step: Any) -> _Step:
    if isinstance(step, _Step):
        return step
    if isinstance(step, list) and any(isinstance(part, tuple) for part in step):
        raise ValueError("Give the steps one by one: derive(start, *steps).")
    reasoned = isinstance(step, list) and any(isinstance(part, str) for part in step)
    parts = step if isinstance(step, tuple) or reasoned else (step,)
    if not 1 <= len(parts) <= 3 or not all(map(isinstance, parts[1:], (str, dict))):
        raise ValueError('Write each step as (formula, "reason").')
    if isinstance(parts[0], str):
        raise ValueError('Put a step and its reason in brackets: (formula, "reason").')
    return _Step(*parts)


def _verify(above: Any, line: Any, sign: str, given: Given, unknown: Any) -> Verdict:
    if isinstance(above, Term) and isinstance(line, Term):
        return (verify_equal if sign == "=" else verify_at_most)(above, line, given)
    if getattr(above, "sign", None) != getattr(line, "sign", None):
        raise Unverifiable("the lines must be all formulas, all equations or all inequalities")
    if unknown is None:
        raise Unverifiable("say which symbol the equations are in, with unknown=x")
    sides = (above.left, above.right), (line.left, line.right)
    return verify_equivalent(*sides, as_term(unknown), given, ordered=line.sign != "=")


def _summary(verdicts: list[Verdict], steps: list[_Step]) -> str:
    def listed(numbers: Any) -> str:
        return ", ".join(map(str, numbers))

    sizes = [set(verdict.dimensions) for verdict in verdicts if verdict.dimensions]
    dimensions = sorted(set.intersection(*sizes)) if sizes else []
    methods: dict[str, list[int]] = {}
    for number, (verdict, step) in enumerate(zip(verdicts, steps, strict=True), 1):
        if step.sign == r"\le":
            method = "tested at random points, not proved"
        elif verdict.proved == (verdict.dimensions or (1,)):
            method = "proved symbolically"
        else:
            method = f"confirmed to {AGREED_DIGITS} digits at random points"
        methods.setdefault(method, []).append(number)
    findings = [
        method if len(methods) == 1 else f"step{'s' * (len(ns) > 1)} {listed(ns)} {method}"
        for method, ns in methods.items()
    ]
    scope = f" for d = {listed(dimensions)}" if dimensions else ""
    return f"Checked with sympy{scope}: {'; '.join(findings)}."
