"""The kinds of exercise. A lesson's source gives each of its exercises one of them.

Each may have a `hint`, and list `mistakes`: pairs of a plausible wrong answer and what to tell
the student who gives it. `fault(answer)` says what is wrong, or returns None. `judge(answer)`
gives the whole feedback, with how typed text was read.
"""

import contextlib
import copy
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from ..language import _
from ..phrases import is_wide, listed, sentence, sentences
from .compare import (
    THREE_FIGURES,
    as_numbers,
    has_three_figures,
    is_within,
    same_choice,
    same_numbers,
)
from .feedback import Feedback
from .form import Form
from .mistakes import formula_mistake, number_mistake
from .typed import Unclear, read_formula, read_numbers, without_variables

__all__ = ["Choice", "Formula", "Function", "Numbers", "Satisfies"]

_EXACT = 1e-9
# What may come before a choice: "it is", or a noun before a letter, as in "samples A and C".
_LEAD_IN = re.compile(
    r"(?i)^(it['’]?s|it is|the answer is) |^(?!except|neither|never|without)[a-z]{4,} (?=[a-z]\b)"
)


@dataclass(frozen=True)
class Exercise:
    expected: Any
    _: KW_ONLY
    hint: str = ""
    mistakes: Sequence[tuple[Any, str]] = ()
    # Those of its answer's cell. A student who has seen `rate` stand for λ may type that.
    variables: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def _difference(self, answer: Any, target: Any) -> str | None:
        raise NotImplementedError

    def _kind_of_mistake(self, answer: Any) -> str:
        """What more can be said of a wrong answer that is none of the listed mistakes."""
        return ""

    def _read(self, text: str) -> tuple[Any, str]:
        """What a text stands for, and the LaTeX that shows it."""
        return text, ""

    def form(self) -> Form:
        return Form("code")

    def verify(self) -> None:
        """Raise a `ValueError` if it is set so that a student could not answer it."""

    def judge(self, answer: Any, hints: int = 0) -> Feedback:
        """The feedback on an answer, but for the exercise's name.

        >>> Numbers(4).judge(4).status
        'correct'
        """
        reading = ""
        try:
            if isinstance(answer, str):
                answer, reading = self._read(answer)
            fault = self._fault(answer)
        except Unclear as question:
            return Feedback("", "unclear", str(question), reading=reading)
        if fault is None:
            return Feedback("", "correct", reading=reading)
        return Feedback("", "wrong", fault, self.hint, reading)

    def fault(self, answer: Any) -> str | None:
        """What is wrong with an answer, or None if it is right.

        >>> Numbers(4, hint="Square it.", mistakes=[(2, "That is σ, not σ².")]).fault(2)
        'That is σ, not σ².'
        """
        feedback = self.judge(answer)
        return None if feedback else feedback.message

    def clash(self) -> tuple[str, str | None] | None:
        """The first known mistake that is not told its own words: those, and what it is told.

        >>> Numbers(2 * 2, mistakes=[(2 + 2, "Multiply.")]).clash()
        ('Multiply.', None)
        """
        told = ((message, self.fault(mistake)) for mistake, message in self.mistakes)
        return next(((message, fault) for message, fault in told if fault != message), None)

    def _fault(self, answer: Any) -> str | None:
        difference = self._difference(answer, self.expected)
        if difference is not None:
            for mistake, message in self.mistakes:
                with contextlib.suppress(Unclear):
                    if self._difference(answer, mistake) is None:
                        return message
            return sentences(self._kind_of_mistake(answer), difference)
        return None


@dataclass(frozen=True, kw_only=True)
class Numbers(Exercise):
    """A number, vector or matrix, to three significant figures unless `tolerance` says otherwise.

    Python integers must be exact. `expected` may be a function of no arguments, if it is slow.
    A value that is read off a picture may instead be out by the distance `within`.

    >>> Numbers([1, 2]).fault(3)
    'The question asks for 2 numbers, and this is one number.'
    """

    tolerance: float | None = None
    within: float | None = None
    any_order: bool = False
    any_scale: bool = False

    def _shape(self) -> tuple[int, ...]:
        expected = self.expected() if callable(self.expected) else self.expected
        return as_numbers(expected).squeeze().shape

    def _read(self, text: str) -> tuple[Any, str]:
        return read_numbers(text, self._shape())

    def form(self) -> Form:
        # Where the order is free, how many there are may be a part of the question.
        return Form("numbers", shape=() if self.any_order else self._shape())

    def _is_rounded_rightly(self, answer: Any, target: Any) -> bool:
        if self.tolerance is not None or self.any_scale:
            return True
        got, want = as_numbers(answer).ravel(), as_numbers(target).ravel()
        if self.any_order:
            got, want = np.sort(got), np.sort(want)
        return has_three_figures(got, want)

    def _difference(self, answer: Any, target: Any) -> str | None:
        is_expected, tolerance = target is self.expected, self.tolerance
        target = target() if callable(target) else target
        if tolerance is None:
            tolerance = _EXACT if isinstance(target, int) else THREE_FIGURES

        loose = {"any_order": self.any_order, "any_scale": self.any_scale}
        if self.within is not None:
            if is_within(answer, target, self.within, self.any_order):
                return None
        elif same_numbers(answer, target, tolerance, **loose) and (
            not is_expected or self._is_rounded_rightly(answer, target)
        ):
            return None
        if mistake := number_mistake(answer, target, tolerance, **loose):
            return mistake
        typed = _brief(as_numbers(answer).squeeze()).removesuffix(".0")
        return _("{answer} is not the value.").format(answer=typed)


def _brief(value: Any) -> str:
    with np.printoptions(precision=4, threshold=8, legacy="1.25", formatter={"object": str}):
        text = " ".join(_as_text(value).split())
    return text if len(text) <= 80 else text[:79] + "…"


def _as_text(value: Any, depth: int = 2) -> str:
    """As `str`, which in a list or of a derivation would give a formula's LaTeX."""
    if isinstance(value, list | tuple) and depth:
        return "[" + ", ".join(_as_text(entry, depth - 1) for entry in value) + "]"
    return str(getattr(value, "result", value))


@dataclass(frozen=True, kw_only=True)
class Formula(Exercise):
    r"""A formula in any equivalent form, under the assumptions `given` (as in `derive`).

    A typed answer may use `symbols`, or else those of the formula, `mistakes` and `given`.

    >>> from sympy.abc import x
    >>> Formula(2 * x).fault(x + x), Formula(2 * x).fault(r"\frac{4x}{2}")
    (None, None)
    """

    given: Any = None
    symbols: Sequence[Any] | None = None

    def _symbols(self) -> list[Any]:
        from ..symbolic.answers import as_term, symbols_of  # sympy is slow to load

        if self.symbols is not None:
            return [*map(as_term, self.symbols)]
        mistaken = [mistake for mistake, _message in self.mistakes]
        return symbols_of(*map(as_term, [self.expected, *mistaken, *_formulas_in(self.given)]))

    def _read(self, text: str) -> tuple[Any, str]:
        from ..symbolic.answers import as_term

        symbols, is_relation = self._symbols(), as_term(self.expected).kind == "relation"
        return read_formula(without_variables(text, self.variables, symbols), symbols, is_relation)

    def form(self) -> Form:
        return Form("formula", symbols=tuple(symbol.latex for symbol in self._symbols()))

    def verify(self) -> None:
        from ..symbolic.answers import as_term, free_symbols

        offered = {name for symbol in self._symbols() for name in free_symbols(symbol)}
        if lacking := free_symbols(as_term(self.expected)).keys() - offered:
            raise ValueError(f"Its formula needs {listed(sorted(lacking))}. Add that to `symbols`.")

    def _difference(self, answer: Any, target: Any) -> str | None:
        from ..symbolic.answers import Undecided, difference

        try:
            fault = difference(answer, target, self.given)
        except Undecided as why:
            words = _("It can't be checked: {why}. Try writing it another way.")
            raise Unclear(words.format(why=why)) from None
        # A Chinese sentence may start with a symbol, and any sentence with a dotted name.
        if fault and not any(map(is_wide, fault)) and not re.match(r"\w+\.\w", fault):
            fault = fault[0].upper() + fault[1:]
        return fault and sentence(fault)

    def _kind_of_mistake(self, answer: Any) -> str:
        return formula_mistake(answer, self.expected, self.given)


def _formulas_in(given: Any) -> list[Any]:
    if isinstance(given, dict):
        return [*given, *given.values()]
    if isinstance(given, list | tuple | set):
        return [formula for part in given for formula in _formulas_in(part)]
    return [given] if _is_formula(given) else []


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """A word, letter or truth value, or a list of all that apply. `also` lists its synonyms.

    >>> Choice("b", options="abc").fault("z")
    'Choose from: a, b, c.'
    """

    options: Sequence[Any] = ()
    also: Sequence[Any] = ()

    def _read(self, text: str) -> tuple[Any, str]:
        is_known = any(same_choice(text, one) for one in (self.expected, *self.options, *self.also))
        return text if is_known else _LEAD_IN.sub("", text.strip()), ""

    def form(self) -> Form:
        options = tuple((str(option), _(str(option))) for option in self.options)
        return Form(
            "choice", options=options, several=isinstance(self.expected, list | tuple | set)
        )

    def _difference(self, answer: Any, target: Any) -> str | None:
        accepted = [target, *(self.also if target is self.expected else ())]
        if any(same_choice(answer, choice) for choice in accepted):
            return None
        if isinstance(target, list | tuple | set):
            return _("That is not the full set of right choices, and only those.")
        if self.options and not any(same_choice(answer, option) for option in self.options):
            return _("Choose from: {options}.").format(
                options=listed(_(str(option)) for option in self.options)
            )
        return _("It is not “{answer}”.").format(answer=_brief(answer))


@dataclass(frozen=True, kw_only=True)
class Function(Exercise):
    """A function that must agree with the expected one on `inputs`, a tuple of arguments each.

    Its results are compared as `Numbers` are: to three significant figures, or exactly if the
    expected ones are integers.

    >>> Function(abs, inputs=[(1,), (-2,)]).fault(lambda x: x)
    'Given -2, your function returns -2, not 2.'
    """

    inputs: Sequence[tuple[Any, ...]]
    tolerance: float | None = None

    def _difference(self, answer: Any, target: Any) -> str | None:
        if not callable(answer):
            return _("Expected a function. Pass its name, without calling it.")
        for arguments in self.inputs:
            shown = ", ".join(map(_brief, arguments))
            want = target(*copy.deepcopy(arguments))
            try:
                got = answer(*copy.deepcopy(arguments))
            except (Exception, SystemExit) as error:
                return _raised(shown, error)
            if got is ...:
                raise Unattempted
            if got is None:
                return _("Your function returns nothing. Is a return missing?")
            if _is_formula(got):
                with contextlib.suppress(Exception):  # it holds a symbol, or an array in sp.exp
                    got = as_numbers(got)
            if (mistake := self._mistake(got, want)) is not None:
                words = _("Given {shown}, your function returns {got}, not {wanted}.")
                return sentences(
                    words.format(shown=shown, got=_brief(got), wanted=_brief(want)), mistake
                )
        return None

    def _mistake(self, got: Any, want: Any) -> str | None:
        """None if a result is right, or else the kind of its mistake, which may be unknown."""
        kind = np.asarray(want).dtype.kind
        if kind in "US":
            return None if np.array_equal(got, want) else ""
        is_whole, tolerance = kind in "biu", self.tolerance
        if tolerance is None:
            tolerance = _EXACT if is_whole else THREE_FIGURES
        if _is_formula(got):
            return _(
                "That is a formula with no real value. Use numpy's functions on the arguments, "
                "such as np.exp, and none of the lesson's symbols: len for d, and np.eye for I."
            )
        if same_numbers(got, want, tolerance):
            return None
        return "" if is_whole else number_mistake(got, want, tolerance)


def _is_formula(value: Any) -> bool:
    if isinstance(value, np.ndarray) and value.dtype == object:
        return any(map(_is_formula, value.flat))
    return type(value).__module__.startswith(("sympy.", "bayesviz.symbolic."))


def _raised(shown: str, error: BaseException) -> str:
    """What to say of a function that fails, with the remedy if it has misused a formula."""
    words = " ".join(str(error).split())
    if "sympy" in sys.modules:  # it is slow to load
        from ..symbolic.answers import remedy

        words = remedy(error) or words
    return _("Given {shown}, your function raises {fault}: {error}").format(
        shown=shown, fault=type(error).__name__, error=words
    )


class Unattempted(Exception):
    """The answer is still the placeholder."""


class Satisfies(Exercise):
    """Anything, such as a model, that meets each condition: a test, and what to say if it fails.

    With a `shape`, such as (2, 2), or () for one, it asks for numbers, which may be typed.

    >>> Satisfies((lambda n: n % 2 == 0, "It is odd."), shape=()).fault("6/2")
    'It is odd.'
    """

    def __init__(
        self,
        *conditions: tuple[Callable[[Any], Any], str],
        hint: str = "",
        shape: tuple[int, ...] | None = None,
    ) -> None:
        super().__init__(conditions, hint=hint)
        self.shape = shape

    def _read(self, text: str) -> tuple[Any, str]:
        if self.shape is None:
            return super()._read(text)
        return read_numbers(text, self.shape)

    def form(self) -> Form:
        return Form("code") if self.shape is None else Form("numbers", shape=self.shape)

    def _difference(self, answer: Any, target: Any) -> str | None:
        return next((message for holds, message in target if not holds(answer)), None)
