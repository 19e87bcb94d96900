"""What an exam asks, and which numbers each of its versions gets."""

import hashlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

import bayesviz

from ...bad_input import InputError
from ...course.answer_cell import defines
from ...course.checks import judged
from ...course.variants import CannotDraw, Variant, draw_variant
from ...language import in_language
from ..publish.exercise_text import solution_code

MOST_VERSIONS = 1000
_LESSONS_OWN = 0  # the seed of the numbers that the lesson shows, with their solution


@dataclass(frozen=True)
class Question:
    name: str  # of its exercise
    source: str  # which `draw_variant` runs
    points: float = 1
    lesson_title: str = ""
    varies: bool = True
    room: float | None = None  # for working on paper, in centimetres
    signature: str = ""  # of the function to write, which a lesson gives in the student's cell
    answer: str = ""  # what its solution must set, if no build has tried that


@dataclass(frozen=True)
class Exam:
    title: str
    instructions: str  # plain text
    language: str
    seed: int
    versions: int
    questions: tuple[Question, ...]
    paper: str = "a4"
    # What the lecturer should know. The command prints these when its work is done.
    remarks: list[str] = field(default_factory=list, compare=False)

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)

    def variants(self, question: Question) -> Iterator[Variant]:
        """One for each version. They repeat only when the exercise has no other numbers.

        They depend on the seed and the exercise alone, so more versions or other questions
        leave the first ones as they were.
        """
        seeds = []
        for seed, variant in itertools.islice(self._different(question), self.versions):
            seeds.append(seed)
            if question.answer:
                self._try_solution(variant, question.answer)
            yield variant
        if len(seeds) == self.versions:
            return
        if len(seeds) == 1:
            self.remark(f"Exercise {question.name} has no variants, so all versions share it.")
        else:
            self.remark(
                f"Exercise {question.name} gave only {len(seeds)} different variants, so they "
                f"repeat from version {len(seeds) + 1}."
            )
        for seed in itertools.islice(itertools.cycle(seeds), self.versions - len(seeds)):
            yield self._draw(question, seed)

    def _different(self, question: Question) -> Iterator[tuple[int, Variant]]:
        """Each variant once, with its seed. The lesson's own comes last, as students know it."""
        own = self._draw(question, _LESSONS_OWN)
        seen, misses = {_fingerprint(own)}, 0
        for attempt in itertools.count() if question.varies else ():
            seed = 1 + _digest(f"{self.seed} {question.name} {attempt}")
            variant = self._draw(question, seed)
            if (fingerprint := _fingerprint(variant)) not in seen:
                seen.add(fingerprint)
                misses = 0
                yield seed, variant
            elif (misses := misses + 1) > _patience(len(seen)):
                break
        yield _LESSONS_OWN, own

    def _try_solution(self, variant: Variant, answer: str) -> None:
        """The key prints the check's answer beside the solution, so they must agree."""
        names = {"np": np, "bv": bayesviz}
        try:
            exec(solution_code(variant.solution), names)
            value = eval(answer, names)
        except Exception as error:  # it may need its lesson's variables
            self.remark(f"The solution of exercise {variant.name} can't be tried alone: {error}.")
            return
        if not (feedback := judged(variant, value, hints=0)):
            numbers = f" with {variant.numbers}" if variant.numbers else ""
            raise InputError(
                f"The solution of exercise {variant.name} is marked wrong{numbers}.",
                feedback.message,
                "Correct its `python` block, or its answer's cell.",
            )

    def _draw(self, question: Question, seed: int) -> Variant:
        try:
            with in_language(self.language):
                return draw_variant(question.name, question.source, seed)
        except CannotDraw as error:
            raise InputError(str(error), "Or leave it out of the exam.") from error


def _patience(found: int) -> int:
    """After so many repeats in a row, it is very unlikely that a variant is still unused."""
    return 50 + 5 * found


def _fingerprint(variant: Variant) -> int:
    """Other numbers may read the same, unless they are in a figure."""
    has_figure = defines(variant.source, "figure")
    return _digest(repr(variant.numbers) if has_figure else variant.question)


def _digest(text: str) -> int:
    """63 bits that tell nothing of the text, so that one paper tells nothing of another."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1
