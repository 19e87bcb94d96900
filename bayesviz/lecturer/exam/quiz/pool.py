"""Each question's different variants, from which a platform draws one for each student."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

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


def pools(exam: Exam, platform: str, answer_to: Callable[[Variant], Answer]) -> list[Pool]:
    """Or one error that names every question that the platform can't mark."""
    filled, refused = [], defaultdict(list)
    for question in exam.questions:
        try:
            filled.append(_pool(exam, question, answer_to))
        except Unmarkable as refusal:
            refused[refusal.why, refusal.remedy].append(question.name)
    if refused:
        lines = [
            f"\n  {', '.join(names)}: {'it' if len(names) == 1 else 'each'} {why}. {remedy}"
            for (why, remedy), names in refused.items()
        ]
        raise InputError(
            f"{platform} can't mark these exercises, so leave them out of the quiz:"
            + "".join(lines)
        )
    for pool in filled:
        _remark_on(pool, exam, platform)
    return filled


def _pool(exam: Exam, question: Question, answer_to: Callable[[Variant], Answer]) -> Pool:
    items: dict[tuple[str, Picture | None], Item] = {}  # other numbers may show the same question
    for variant in _unseen(exam, question):
        rng = Random(f"{exam.seed} {question.name} {variant.seed}")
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


def _remark_on(pool: Pool, exam: Exam, platform: str) -> None:
    name, count = pool.question.name, len(pool.items)
    if count < exam.versions:
        has = "no variants" if not pool.question.varies else f"only {count} in its pool"
        exam.remark(f"Exercise {name} has {has}, so more students will share a question.")
    if any(isinstance(item.answer, OneOf) and item.answer.is_made_up for item in pool.items):
        exam.remark(f"Exercise {name} is multiple choice, since {platform} can't mark it as typed.")
