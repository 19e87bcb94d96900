"""Whether an answer is equivalent to the expected one. Exercises and homework share these."""

import dis
import inspect
import re
from typing import Any

import numpy as np

from ..language import _, in_every_language
from ..phrases import half_width
from .typed import read_numbers

THREE_FIGURES = 5e-3  # the most that rounding to three significant figures changes a number by
_ROUNDING = 1e-9
_IMAGINARY_NOISE = 1e-7  # beside the real part: a double root loses half of a float's digits
_ZERO_NOISE = 1e-12
_GAP = re.compile(r"[\[,]\s*\.\.\.\s*[\],]")  # an entry of a list, unlike the dots of 0.333...
_DRESSING = re.compile(r"\\(text\w*|math\w+|[,; (){}]|left|right)|[${}]|\b(?i:options?)\b|选项?")
_TRUTHS = dict.fromkeys(["yes", "是", "是的", "对", "真", "正确"], "true")
_TRUTHS |= dict.fromkeys(["no", "否", "不是", "不对", "错", "假", "错误"], "false")


class NotRealError(ValueError):
    """A number has an imaginary part that is more than rounding noise."""


def is_blank(answer: Any) -> bool:
    """Whether there is no answer, or a `...` is still to be filled in.

    >>> is_blank([[1, 0], [0, ...]]), is_blank(lambda x: ...), is_blank([1, None])
    (True, True, False)
    """
    if isinstance(answer, list | tuple):
        return _has_gap(answer, depth=4)  # a list can contain itself
    if isinstance(answer, str):
        text = half_width(answer).replace("…", "...").strip()
        return not text.strip(". \t\n") or (text.startswith("[") and bool(_GAP.search(text)))
    if inspect.isfunction(answer):
        steps = [s for s in dis.get_instructions(answer) if s.opname not in ("RESUME", "NOP")]
        return all(step.argval is None or step.argval is ... for step in steps)
    return answer is None or answer is ...


def _has_gap(value: Any, depth: int) -> bool:
    if depth and isinstance(value, list | tuple):
        return any(_has_gap(entry, depth - 1) for entry in value)
    return value is ...


def as_numbers(answer: Any) -> np.ndarray:
    """Numbers from a number, list, array, table, constant formula, or text such as "1/3" or "5%".

    A complex number counts if its imaginary part is only rounding noise.

    >>> as_numbers(["1/4", "50%", 2 + 0j])
    array([0.25, 0.5 , 2.  ])
    """
    if isinstance(answer, str):
        return read_numbers(answer)[0]
    if isinstance(answer, list | tuple | set | frozenset):
        return np.array([as_numbers(item) for item in answer])
    if hasattr(answer, "function") and hasattr(getattr(answer, "result", answer), "latex"):
        answer = answer.function()()
    if answer is None:
        raise ValueError("Expected real numbers.")
    numbers = np.asarray(answer, dtype=complex)
    is_real = (numbers.imag == 0) | (abs(numbers.imag) <= _IMAGINARY_NOISE * abs(numbers.real))
    is_zero = abs(numbers) <= _ZERO_NOISE * abs(numbers[np.isfinite(numbers)]).max(initial=1)
    if not (is_real | is_zero).all():
        raise NotRealError("Expected real numbers.")
    return np.where(is_real, numbers.real, 0)


def amount(numbers: np.ndarray) -> str:
    """How many numbers there are, in words.

    >>> amount(np.eye(2))
    'a 2 × 2 array'
    """
    if numbers.ndim > 1:
        return _("a {shape} array").format(shape=" × ".join(map(str, numbers.shape)))
    return _("{count} numbers").format(count=numbers.size) if numbers.ndim else _("one number")


def same_numbers(
    answer: Any,
    expected: Any,
    tolerance: float = THREE_FIGURES,
    *,
    any_order: bool = False,
    any_scale: bool = False,
) -> bool:
    """Whether each entry agrees to a relative tolerance. A row, a column and a list are alike.

    `any_order` compares them as sets; `any_scale` accepts any non-zero multiple (a direction).

    >>> same_numbers([0.333, 0], [1 / 3, 0]), same_numbers("a third", 1 / 3)
    (True, False)
    """
    if (pair := _lined_up(answer, expected, any_order)) is None:
        return False
    got, want = pair
    if any_scale and want.any():
        largest = np.abs(want).argmax()
        if got.flat[largest] == 0:
            return False
        got, tolerance = got / got.flat[largest] * want.flat[largest], 2 * tolerance
    # An expected 0 has no size of its own: allow rounding error, relative to its neighbours.
    sizes = np.abs(want)
    noise = _ROUNDING * (sizes[np.isfinite(sizes)].max(initial=0) or 1)
    return bool(np.isclose(got, want, tolerance, np.where(sizes <= noise, noise, 0)).all())


def _lined_up(answer: Any, expected: Any, any_order: bool) -> tuple[np.ndarray, np.ndarray] | None:
    """Both as arrays to compare entry by entry, or None if they can't agree."""
    want = as_numbers(expected).squeeze()
    try:
        got = as_numbers(answer).squeeze()
    except (TypeError, ValueError, ArithmeticError):
        return None
    if got.shape != want.shape or not np.array_equal(np.isfinite(got), np.isfinite(want)):
        return None
    if any_order and got.ndim:
        got, want = (np.array(sorted(numbers.tolist())) for numbers in (got, want))
    return got, want


def is_within(answer: Any, expected: Any, distance: float, any_order: bool = False) -> bool:
    """Whether each entry is at most that far from the expected one.

    >>> is_within(0.1, 0, 0.1), is_within([1, 2.2], [1, 2], 0.1)
    (True, False)
    """
    pair = _lined_up(answer, expected, any_order)
    return pair is not None and np.allclose(*pair, rtol=0, atol=distance + _ROUNDING)


def has_three_figures(answer: Any, expected: Any) -> bool:
    """Whether each decimal is within half a unit of the expected number's third figure.

    A value of many figures was worked out, perhaps from rounded numbers, and is passed over.

    >>> has_three_figures([1.92, 1.925, 58 / 30], [1.9227] * 3), has_three_figures(1.93, 1.9227)
    (True, False)
    """
    for got, want in zip(as_numbers(answer).flat, as_numbers(expected).flat, strict=True):
        is_decimal = float(f"{got:.6g}") == float(f"{got:.12g}")
        if is_decimal and got and want and np.isfinite(want):
            third_figure = 10 ** (np.floor(np.log10(abs(want))) - 2)
            if abs(got - want) > third_figure / 2 + _ROUNDING * abs(want):
                return False
    return True


def is_rounding(answer: Any, expected: Any, tolerance: float) -> bool:
    """Whether each entry is the expected one, rounded to three significant figures or more.

    >>> is_rounding([0.3333, 2], [1 / 3, 2], 1e-6), is_rounding(0.3334, 1 / 3, 1e-6)
    (True, False)
    """
    if not same_numbers(answer, expected):
        return False
    for got, want in zip(as_numbers(answer).flat, as_numbers(expected).flat, strict=True):
        if got and np.isfinite(got):
            digits, power = f"{abs(got):.11e}".split("e")  # short of a float's own noise
            decimals = max(2, len(digits.rstrip("0")) - 2)
            if abs(got - want) > 10.0 ** (int(power) - decimals) / 2 + tolerance * abs(want):
                return False
    return True


def formula_fault(answer: Any, expected: Any, given: Any = None) -> str | None:
    """How a formula differs from the expected one, or None if they are equal.

    >>> formula_fault(2, 1)
    'it is 2, not 1'
    """
    from ..symbolic.answers import fault  # sympy is slow to load, and most answers are numbers

    return fault(answer, expected, given)


def same_formula(answer: Any, expected: Any, given: Any = None) -> bool:
    """Whether two formulas, from sympy or `bayesviz.symbolic`, are equal.

    Symbols match by name, however they are spelled or declared, and have the range that they have
    in `expected`. `given` lists what the question states, as in `derive`. An answer that is no
    formula is not equal, and nor is one that can't be compared in 10 seconds of CPU time.

    >>> from sympy.abc import k, x
    >>> same_formula((x + 1) ** 2, x**2 + 2 * x + 1), same_formula(x, -x)
    (True, False)
    >>> same_formula(abs(1 - k), k - 1, given=[k > 1])
    True
    """
    return formula_fault(answer, expected, given) is None


def same_rounded_formula(answer: Any, expected: Any, given: Any = None) -> bool:
    """As `same_formula`, but a constant may be a decimal that is right to three figures.

    >>> from sympy.abc import x
    >>> same_rounded_formula(0.333 * x, x / 3), same_rounded_formula(0.33 * x, x / 3)
    (True, False)
    """
    from ..symbolic.answers import fault

    return fault(answer, expected, given, THREE_FIGURES) is None


def same_choice(answer: Any, expected: Any) -> bool:
    """Whether two choices match, whatever their case and punctuation. Several are a set.

    A word may be given in any of our languages, whichever is in use, so all get the same marks.

    >>> same_choice(" (B) ", "b"), same_choice("c, a", ["a", "c"]), same_choice("yes", True)
    (True, True, True)
    >>> same_choice("bd", ["b", "d"]), same_choice("bde", ["b", "d"])
    (True, False)
    """
    if isinstance(answer, str) and not _DRESSING.search(str(expected)):
        answer = _DRESSING.sub(" ", answer)
    several = list | tuple | set | frozenset | np.ndarray
    if isinstance(expected, several) and isinstance(answer, str):
        letters = all(len(_plain(item)) == 1 for item in expected)  # then a space parts them too
        joints = r"(?i)[,、;&]|\band\b|(?<=\))(?=\()"
        parts = re.split(rf"{joints}|[\s和与及]" if letters else joints, half_width(answer))
        answer = [part for part in parts if _plain(part)]
        if letters and len(answer) == 1 and _plain(answer[0]).isalpha():
            answer = list(_plain(answer[0]))  # "bde"
    got, want = (
        {_plain(item) for item in (choice if isinstance(choice, several) else [choice])}
        for choice in (answer, expected)
    )
    if not all(map(str.isascii, got)):
        english = {
            _plain(form): word for word in filter(None, want) for form in in_every_language(word)
        }
        got = {word if word in want else english.get(word, word) for word in got}
    return got == want


def _plain(choice: Any) -> str:
    text = half_width(str(choice)).casefold().replace("_", " ").replace("、", ",")
    words = text.strip(" \n()[]'\"").rstrip(".!").split()
    if len(words) > 1 and words[0] in ("a", "an", "the") and len(words[1]) > 1:  # "a b" isn't b
        words = words[1:]
    text = " ".join(words).removesuffix(".0")
    text = re.sub("^一[个条](?=.)", "", text)  # the Chinese for "a"
    return _TRUTHS.get(text, text)
