"""Each question's different variants, from which a platform draws one for each student."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

from tqdm import tqdm

from ....bad_input import InputError
from ....course.variants import Variant
from ....language import _
from ....phrases import sentences
from ..plan import Exam, Question
from .answers import Answer, Boxes, shown
from .options import OneOf, Unmarkable
from .picture import Picture
from .text import as_hint, has_picture_file, paragraphs, prose, worked_solution


@dataclass(frozen=True)
class Item:
    """One variant, as a platform will ask it."""

    question: str  # HTML
    picture: Picture | None
    answer: Answer
    direction: str  # how to answer, in plain text
    hint: str  # plain text
    solution: str  # HTML

    def html(self, pictures: str) -> str:
        """All that comes before the answer, with the figure in the folder `pictures`."""
        figure = self.picture.html(pictures) if self.picture else ""
        return self.question + figure + paragraphs(self.direction)


@dataclass(frozen=True)
class Pool:
    question: Question
    items: tuple[Item, ...]

    @property
    def title(self) -> str:
        return _("Exercise {name}").format(name=self.question.name)

    @property
    def is_made_multiple_choice(self) -> bool:
        return any(isinstance(item.answer, OneOf) and item.answer.is_made_up for item in self.items)


def pools(exam: Exam, platform: str, answer_to: Callable[[Variant], Answer]) -> list[Pool]:
    """Or one error that names every question that the platform can't mark."""
    if exam.versions > 1:  # one variant of each finds most refusals, before the long wait
        _filled(replace(exam, versions=1, remarks=[]), platform, answer_to)
    filled = _filled(exam, platform, answer_to)
    for pool in filled:
        if pool.question.varies and len(pool.items) < exam.versions:
            exam.remark(f"The pool of exercise {pool.question.name} has only {len(pool.items)}.")
    if fixed := [pool.question.name for pool in filled if not pool.question.varies]:
        exam.remark(f"With no variants, and a solution that students know: {', '.join(fixed)}.")
    if chosen := [pool.question.name for pool in filled if pool.is_made_multiple_choice]:
        exam.remark(f"Multiple choice, as {platform} can't mark it typed: {', '.join(chosen)}.")
    return filled


def _filled(exam: Exam, platform: str, answer_to: Callable[[Variant], Answer]) -> list[Pool]:
    filled, refused = [], defaultdict(list)
    for question in exam.questions:
        try:
            filled.append(_pool(exam, question, answer_to))
        except Unmarkable as refusal:
            refused[refusal.why, refusal.remedy].append(question.name)
    if refused:
        lines = (
            f"\n  {', '.join(names)}: {'it' if len(names) == 1 else 'each'} {why}. {remedy}"
            for (why, remedy), names in refused.items()
        )
        raise InputError(f"{platform} can't mark these exercises:{''.join(lines)}")
    return filled


def _pool(exam: Exam, question: Question, answer_to: Callable[[Variant], Answer]) -> Pool:
    items: dict[tuple[str, Picture | None], Item] = {}  # other numbers may show the same question
    drawn, name = _unseen(exam, question), question.name
    with tqdm(drawn, desc=name, total=exam.versions, disable=None, leave=False) as progress:
        for variant in progress:
            rng = Random(f"{exam.seed} {name} {variant.seed}")
            item = _item(variant, answer_to(variant), rng)
            items.setdefault((item.question, item.picture), item)
    return Pool(question, tuple(items.values()))


def _unseen(exam: Exam, question: Question) -> Iterator[Variant]:
    """The lesson's own numbers only if there are no others, since their solution is public."""
    for count, variant in enumerate(exam.variants(question)):
        if variant.seed or not count:
            yield variant
        if not variant.seed:  # they come last, and then the variants repeat
            return


def _item(variant: Variant, answer: Answer, rng: Random) -> Item:
    if has_picture_file(variant.question) or has_picture_file(variant.solution):
        raise Unmarkable("shows a picture from a file", "Draw that with `figure()` instead.")
    direction = ""
    if isinstance(answer, OneOf):
        answer = answer.shuffled(rng)
        direction = _("Choose your answer from these.") if answer.is_made_up else ""
    elif isinstance(answer, Boxes):
        read = _("Read your answer off the figure.") if variant.handle else ""
        direction = sentences(read, answer.precision)
    question, solution = prose(variant.question), worked_solution(variant.solution, shown(answer))
    hint = as_hint(variant.exercise.hint)
    return Item(question, Picture.of(variant), answer, direction, hint, solution)
