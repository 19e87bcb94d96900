"""Find variants that can be solved, and on which no declared wrong solution earns the marks."""

import contextlib
import functools
import io
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from tqdm import tqdm

from ...bad_input import InputError
from ...course.fields import values_in
from ...course.homework._marking.hidden_tests import HiddenTest, load_tests, outcome_as_given
from ...course.homework._marking.outcomes import NOT_ATTEMPTED, RAISED, RIGHT
from ...course.homework._marking.trial import StudentError, call_on
from ...course.homework._notebook.outline import Part
from ..master import Master
from .field_check import check_fields
from .solvable import solved_variables, verify
from .steady import steady_parts

_REDRAWS = 7  # of variants that can't be solved
_MOST_DRAWS = 400
_LEAST_SOUND = 0.05  # the share of variants with which 512 draws all end within _MOST_DRAWS
_REMEDY = "Correct it, make the test stricter, or change variant() so that the answers differ."


class Slip(NamedTuple):
    """A part's wrong solution, by its place in the list."""

    part: Part
    place: int

    def __str__(self) -> str:
        feedback = self.part.mistakes[self.place]
        return f"wrong solution {self.place + 1} of {self.part.label!r} ({feedback!r})"


def declared(master: Master) -> list[Slip]:
    return [Slip(part, place) for part in master.parts for place in range(len(part.mistakes))]


def slips(master: Master, numbers: str) -> Iterator[Slip]:
    """The wrong solutions that earn their part's marks on these numbers."""
    if not declared(master):
        return
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            tests = load_tests(master.test_sources(numbers))
    except Exception:
        verify(master, numbers)  # which says what is wrong
        raise
    solved = functools.cache(lambda: solved_variables(master, numbers))
    known = _steady_outcomes(master.text, tuple(values_in(numbers)))
    for slip in declared(master):
        if known.get(key := (slip.part.index, slip.place)) is False:
            continue
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                earns = _earns(slip, tests[slip.part.index], solved)
        except Exception as error:
            cause = error.__cause__ if isinstance(error, StudentError) else error
            drawn = "; ".join(numbers.splitlines())
            raise InputError(
                f"{slip} raised {cause!r}.",
                "It may use the numbers, provided cells and hidden tests, but not the solution.",
                f"The numbers were: {drawn}",
                place=master.name,
            ) from error
        if key in known:
            known[key] = earns
        if earns:
            yield slip


@functools.lru_cache(maxsize=8)
def _steady_outcomes(text: str, numbers: tuple[str, ...]) -> dict[tuple[int, int], bool | None]:
    """To be filled in: whether each wrong solution of a steady part earns the marks.

    It goes by the text, since a worker process gets the master anew with each batch.
    """
    master = Master("steady", text)
    steady = steady_parts(master, numbers)
    return {(s.part.index, s.place): None for s in declared(master) if s.part.index in steady}


def _earns(slip: Slip, test: HiddenTest, solved: Callable[[], Mapping[int, Any]]) -> bool:
    variables = test.mistakes[slip.place].variables(slip.part.names)
    if len(variables) < len(slip.part.names):
        variables = solved()[slip.part.index] | variables
    result = outcome_as_given(test, variables)
    if result == NOT_ATTEMPTED or result.startswith(RAISED):
        call_on(test.function, variables)  # again, for the exception that an outcome conceals
    return result == RIGHT


def sound_draw(master: Master, seed: str, blank_too: bool = False) -> str:
    """One unlucky draw must not hold up a class. Many in a row mean that the master is wrong."""
    slipped, failures = Counter[Slip](), 0
    for attempt in range(_MOST_DRAWS):
        is_last = failures == _REDRAWS
        try:
            numbers = master.draw(seed if is_last and not slipped else f"{seed}/{attempt}")
            check_fields(master, numbers)
            if slip := next(slips(master, numbers), None):
                slipped[slip] += 1
                continue
            verify(master, numbers, blank_too)
            return numbers
        except ValueError:
            if is_last:
                raise
            failures += 1
    raise _too_many(master, slipped, _MOST_DRAWS)


def practice_draw(master: Master) -> str:
    """The numbers of the practice copy, which are the same each time."""
    seed, slipped = f"practice/{master.name}", Counter[Slip]()
    for one in itertools.chain([seed], (f"{seed}/{n}" for n in range(1, _MOST_DRAWS))):
        check_fields(master, numbers := master.draw(one))
        if not (slip := next(slips(master, numbers), None)):
            return numbers
        slipped[slip] += 1
    raise _too_many(master, slipped, _MOST_DRAWS)


class Survey(NamedTuple):
    """How many variants differ, how many let a wrong solution through, and how many let each."""

    distinct: int
    unsound: int
    slipped: Counter[Slip]


def survey(master: Master, count: int) -> Survey:
    """Try some variants, and raise unless the master is fit to be released."""
    variants = [master.draw(f"check/{index}") for index in range(count)]
    slipped, unsound = Counter[Slip](), 0
    for index, numbers in enumerate(tqdm(variants, unit="variant", disable=None)):
        check_fields(master, numbers)
        verify(master, numbers, blank_too=index == 0)
        slipped.update(found := list(slips(master, numbers)))
        unsound += bool(found)
    if count - unsound < _LEAST_SOUND * count:
        raise _too_many(master, slipped, count)
    return Survey(len(set(variants)), unsound, slipped)


def _too_many(master: Master, slipped: Counter[Slip], tried: int) -> InputError:
    slip, count = slipped.most_common(1)[0]
    cause = f"{slip} earns the marks on {count} of {tried} variants"
    cause += (
        "." if count == tried else ", and too few tell every wrong solution from the right one."
    )
    return InputError(cause, _REMEDY, place=master.name)
