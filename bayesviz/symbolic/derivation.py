"""A chain of steps, checked one by one and shown as aligned equations."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ..language import N_, _, pgettext
from ..phrases import columns
from ._check.claims import Counterexample, Verdict, verify, verify_proportional
from ._check.given import Given
from ._check.solutions import verify_equivalent
from ._evaluate.budget import TooLong, within
from ._evaluate.world import NeedsSize, World
from ._formula.lettering import lines_of, portable_latex, text_latex, width
from ._formula.printer import latex, pieces
from ._formula.shapes import sizes_in, stretched
from ._formula.text import without_latex
from ._formula.tree import Node, Unverifiable, dimensions
from .errors import StepError
from .steps import Step, on_each_side
from .term import Term, as_term

_COLUMN = 90  # letters of a formula that fit a notebook 900 pixels wide
_LETTERS_OF_TEXT = 1.2  # that fit in the room of one letter of a formula
_SECONDS_A_STEP = 12  # of work, which stops at 30 s of CPU time
_FAILURES = {
    "wrong": N_("{step} is wrong: {why}."),
    "can't be checked": N_("{step} can't be checked: {why}."),
}
_SIGNS = {"==": "=", "<=": r"\le", ">=": r"\ge", "proportional": r"\propto"}


@dataclass(frozen=True)
class Row:
    sign: str
    line: Term
    reason: str


@dataclass(frozen=True, repr=False)
class Derivation:
    """What `derive` returns. `verdicts` has one for each step, and `checked` sums them up.

    >>> derive(1 + 1, (2, "count")).checked
    'Checked with sympy: proved symbolically.'
    """

    verdicts: tuple[Verdict, ...]
    _start: Term
    _rows: tuple[Row, ...]

    @property
    def result(self) -> Any:
        """The last line; of an equation, its right side; of several solutions, a list of those."""
        return _result(self._rows[-1].line)

    @property
    def checked(self) -> str:
        if set(self.verdicts) == {Verdict("proved")}:
            return _("Checked with sympy: proved symbolically.")
        findings = []
        for verdict in dict.fromkeys(self.verdicts):
            numbers = [str(n) for n, other in enumerate(self.verdicts, 1) if other == verdict]
            words = str(verdict)
            if verdict.status == "tested":
                words = _("{verdict}, not proved").format(verdict=words)
            if len(numbers) < len(self.verdicts):
                steps = _("steps {n} {verdict}") if numbers[1:] else _("step {n} {verdict}")
                words = steps.format(n=pgettext("steps", ", ").join(numbers), verdict=words)
            findings.append(words)
        text = pgettext("verdicts", "; ").join(findings)
        if all(verdict.status == "proved" for verdict in self.verdicts):
            return _("Checked with sympy: {verdicts}.").format(verdicts=text)
        return _("{verdicts}.").format(verdicts=text[0].upper() + text[1:])

    def up_to(self, steps: int) -> "Derivation":
        """The same derivation, with only its first steps.

        >>> derive(1 + 1, (2, "count"), (4 / 2, "double, and halve")).up_to(1).result
        2
        """
        if not 1 <= steps <= len(self._rows):
            raise ValueError(f"Choose a number of steps from 1 to {len(self._rows)}.")
        return Derivation(self.verdicts[:steps], self._start, self._rows[:steps])

    def function(self, *symbols: Any) -> Callable[..., Any]:
        """The result as a numeric function of the symbols.

        >>> from bayesviz.symbolic import scalar
        >>> x = scalar("x")
        >>> derive(x + x, (2 * x, "collect")).function(x)(4)
        8.0
        """
        return as_term(self.result).function(*symbols)

    def __repr__(self) -> str:
        lines = [f"  {row.sign} {row.line.latex}    [{row.reason}]" for row in self._rows]
        return "\n".join([self._start.latex, *lines, self.checked])

    @property
    def latex(self) -> str:
        """The chain as an `aligned` block, for a document that uses amsmath."""
        return portable_latex(self._chain(lambda words: text_latex(words, portable=True)))

    def _chain(self, note: Callable[[str], str]) -> str:
        start = self._start.latex
        hanging = width(start) <= 18 and self._start.kind != "relation"  # beside the first step
        room = _COLUMN - (width(start) if hanging else 0) - 3
        widest = max(width(row.line.latex) for row in self._rows)
        longest = max(columns(row.reason) for row in self._rows) / _LETTERS_OF_TEXT
        beside = max(widest, 0 if hanging else width(start)) + longest + 9 <= room
        rows = [] if hanging else [r" \\ ".join(f"& {p}" for p in _wrapped(self._start, room))]
        for row in self._rows:
            text = rf"&{row.sign} " + r" \\ &\qquad {} ".join(_wrapped(row.line, room - 4))
            if beside:
                text += rf" && {note(row.reason)}"
            else:
                for words in lines_of(row.reason, int((room - 4) * _LETTERS_OF_TEXT)):
                    text += rf" \\ &\qquad {note(words)}"
            rows.append(text if rows else f"{start} {text}")
        return _aligned(rows)

    def _repr_latex_(self) -> str:
        tick = "✓ " * all(verdict.status == "proved" for verdict in self.verdicts)
        notes = [rf"{{\small {_note(words)}}}" for words in lines_of(tick + self.checked, 105)]
        return _left_aligned([self._chain(_note), *notes])


def _result(line: Any) -> Any:
    if line.op == "join":
        return [_result(part) for part in line.parts]
    if line.op != "relation":
        return line
    return line.parts[1]


def _aligned(rows: list[str]) -> str:
    return r"\begin{aligned} " + r" \\[6pt] ".join(rows) + r" \end{aligned}"


def _left_aligned(rows: list[str]) -> str:
    body = r" \\[6pt] ".join(rf"\displaystyle {row}" for row in rows)
    return rf"$\begin{{array}}{{l}} {body} \end{{array}}$"


def _note(words: str) -> str:
    return rf"{{\color{{gray}} {text_latex(words)}}}"


def _wrapped(line: Node, room: float) -> list[str]:
    first, *rest = pieces(line)
    lines = [first]
    for piece in rest:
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

    @property
    def latex(self) -> str:
        rows = []
        for term in self.terms:
            name, body = (
                (f"{term.latex} &= ", term.parts[0]) if term.op == "define" else ("& ", term)
            )
            rows.append(name + r" \\ &\qquad {} ".join(_wrapped(body, _COLUMN - width(name) - 4)))
        return portable_latex(_aligned(rows))

    def _repr_latex_(self) -> str:
        return _left_aligned([self.latex])


def show(*formulas: Any) -> _Formulas:
    """Show definitions or formulas, one under another. Nothing is claimed, so nothing is checked.

    >>> from bayesviz.symbolic import define
    >>> show(define("a", 1), define("b", 2))
    a = 1
    b = 2
    """
    return _Formulas(tuple(map(as_term, formulas)))


def derive(start: Any, *steps: Any, given: Any = None, unknown: Any = None) -> Derivation:
    """Check that each line follows from the one above it, and show the chain.

    A step is `(formula, "reason")`, or an operation such as `expand()` or `(sp.factor, "reason")`.
    `given={Sigma: sigma**2 * I}` or `given=[a < 3]` assumes something throughout; as a step's third
    item, it assumes it from that step on. Lines may instead be equations or inequalities in an
    `unknown`. Raises `StepError` at the first step that is wrong or can't be checked.

    >>> from bayesviz.symbolic import norm, vector
    >>> x, mu = vector("x mu")
    >>> derive(norm(x - mu)**2, (x.T * x - 2 * mu.T * x + mu.T * mu, "multiply out")).checked
    'Checked with sympy: proved for every d.'
    """
    if not steps:
        raise ValueError('Give at least one step: derive(start, (next line, "reason"), ...).')
    first = above = as_term(start)
    assumed = Given().declaring(first).assuming(given)
    rows, verdicts = [], []
    for number, step in enumerate(map(_step, steps), 1):
        assumed = assumed.assuming(step.given)
        unknowns = _unknowns(unknown if step.unknown is None else step.unknown)
        try:
            row, verdict = within(_SECONDS_A_STEP, _take, step, above, assumed, unknowns)
        except (Counterexample, Unverifiable, TooLong, RecursionError) as fault:
            status = "wrong" if isinstance(fault, Counterexample) else "can't be checked"
            name = _("Step {n} ({reason})") if step.reason else _("Step {n}")
            name = name.format(n=number, reason=step.reason)
            why = _("it is nested too deeply") if isinstance(fault, RecursionError) else fault
            error = StepError(_(_FAILURES[status]).format(step=name, why=without_latex(str(why))))
            error.step, error.status = number, status
            raise error from None
        rows.append(row)
        verdicts.append(verdict)
        above, assumed = row.line, assumed.declaring(row.line)
    return Derivation(tuple(verdicts), first, tuple(rows))


def _unknowns(unknown: Any) -> list[Term]:
    several = unknown if isinstance(unknown, list | tuple) else [] if unknown is None else [unknown]
    for term in (terms := list(map(as_term, several))):
        if term.op != "symbol":
            raise ValueError(f"unknown must be a single symbol or a list of them, not {term}.")
    return terms


def _step(step: Any) -> Step:
    if isinstance(step, list) and any(isinstance(part, tuple | Step) for part in step):
        raise ValueError("Give the steps one by one: derive(start, *steps).")
    reasoned = isinstance(step, list) and any(isinstance(part, str) for part in step)
    line, *rest = step if (isinstance(step, tuple) and step) or reasoned else (step,)
    if isinstance(line, str):
        raise ValueError('Put a step and its reason in brackets: (formula, "reason").')
    if len(rest) > 2 or not all(isinstance(reason, str) for reason in rest[:1]):
        raise ValueError('Write each step as (formula, "reason").')
    if not isinstance(line, Step):
        is_function = callable(line) and not hasattr(line, "free_symbols")  # as a Symbol is
        line = Step(on_each_side(line) if is_function else as_term(line))
    return replace(line, **dict(zip(("reason", "given"), rest, strict=False)))


def _take(step: Step, above: Term, given: Given, unknowns: list[Term]) -> tuple[Row, Verdict]:
    line = step.line if isinstance(step.line, Term) else _carry_out(step, above, given)
    start = step.start(above) if step.start else above
    if line is not step.line and line.op == "array" and sizes_in([start]):
        raise Unverifiable(_("sympy can write out a vector or matrix only if its size is d"))
    # A plain I gets its size here, and keeps it down the chain.
    line = stretched(line, stretched(start, line.extent).extent)
    sign = _SIGNS[step.sign]
    if (start.kind == "relation") != (line.kind == "relation"):
        raise Unverifiable(_("a formula and an equation or inequality can't follow each other"))
    if line.kind == "relation":
        verdict = verify_equivalent(start, line, unknowns, given)
        sign = r"\Leftrightarrow\quad" if start is above else r"= 0 \quad\Leftrightarrow\quad"
    elif step.sign == "proportional":
        verdict = verify_proportional(start, line, unknowns, given)
    else:
        verdict = verify(start, line, given, step.sign)
    if start is not above and start.op == "derivative":
        sign = rf"\xrightarrow{{\partial / \partial {latex(start.parts[1])}}}"
    return Row(sign, line, step.reason), verdict


def _carry_out(step: Step, above: Term, given: Given) -> Term:
    possible = (given.d,) if given.d else dimensions([above, *given.values.values()])
    world = World(possible[0] if len(possible) == 1 else None, given=given.values)
    try:
        return as_term(step.line(above, lambda formula: world.as_sympy(as_term(formula))))
    except NeedsSize:
        raise Unverifiable(
            _("sympy works on entries, so fix their number with given={d: 2}")
        ) from None
    except NotImplementedError:
        raise Unverifiable(_("sympy can't carry it out")) from None
