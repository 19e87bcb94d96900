"""Grade one notebook: run it in a kernel, have a judge test its values, and say what was found."""

import contextlib
import re
import threading
from dataclasses import replace

from ...course.homework._marking.outcomes import NOT_ATTEMPTED, RIGHT, Phrase, in_words
from ...course.homework._notebook.submission import Submission
from ...course.homework._run import process, remarks, runner
from ...course.homework._run.plan import NUMBERS_CHANGED, Plan, plan
from ...course.homework._run.process import Message
from ...course.homework._run.runner import Limits, Run
from ...language import N_
from ..master import Master
from ..ours import is_our_solution
from ..record.entries import Result
from .kernels import Kernels
from .relay import Judge

CUT_SHORT = "no value, as the cell raised an error"
PUBLIC = "Word for word our public solution"
# In early releases of Python 3.11, two threads can't parse at once (CPython issue 106905).
PARSING = threading.Lock()
_CORRECTED = N_(
    "In {question}, {part} is right by the end of the notebook, but an answer counts with the "
    "value that it has when the next question begins."
)


class Marker:
    """Grades one notebook at a time, with a judge of its own."""

    def __init__(self, kernels: Kernels, limits: Limits, cancel: threading.Event) -> None:
        self._kernels, self._limits, self._cancel = kernels, limits, cancel
        self._judge = Judge(kernels.judge, cancel)

    def result(self, master: Master, numbers: str, file: Submission, seen: bool = True) -> Result:
        """The `numbers` are those that the notebook showed, if `seen`."""
        with PARSING:
            edition = master.edition(file.language)
            work = plan(edition, numbers, file)
            copied = [name for name, answer in work.answers.items() if is_our_solution(answer)]
        if not seen and NUMBERS_CHANGED in work.notes:
            work.notes.remove(NUMBERS_CHANGED)
        self._judge.assign(edition, numbers)
        start, language = self._kernels.kernel, edition.language
        run = runner.run(work.steps, start, self._judge, self._limits, language, self._cancel)
        result = _result(edition, work, run, file, self._limits)
        told = [
            in_words(one, edition.gettext) for one in dict.fromkeys(result.notes + result.errors)
        ]
        private = [f"{PUBLIC}: {', '.join(copied)}."] if copied else []
        return replace(result, language=language, told=told, notes=result.notes + private)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._judge.close()


def unreadable(master: Master, fault: str, language: str) -> Result:
    edition = master.edition(language)
    note = Phrase(N_("The file can't be read: {fault}."), fault=fault)
    told = in_words(note, edition.gettext)
    return Result("unreadable", language=edition.language, notes=[note], told=[told])


def _result(master: Master, work: Plan, run: Run, file: Submission, limits: Limits) -> Result:
    outcomes = {part: str(run.outcome(part)) for part in run.verdicts}
    outcomes |= {work.steps[index].part: why for index, why in run.stopped.items()}
    parts, scores, details = {}, {}, {}
    for question in master.questions:
        if not question.parts:
            continue
        found = [[p.label, p.points, outcomes.get(p.index, "not reached")] for p in question.parts]
        for part, entry in zip(question.parts, found, strict=True):
            if entry[2] == NOT_ATTEMPTED and _is_cut_short(part.names, work, run):
                entry[2] = CUT_SHORT
        parts[question.id] = found
        details[question.id] = [_detail(run.verdicts.get(p.index, {})) for p in question.parts]
        if any(part.index in outcomes for part in question.parts):
            scores[question.id] = sum(
                p.points for p in question.parts if outcomes.get(p.index) == RIGHT
            )
    lost = [name for name, found in parts.items() if any(how != RIGHT for *_, how in found)]
    is_blank = work.blank and set(outcomes.values()) <= {NOT_ATTEMPTED}
    # Where marks were lost, a note explains each undefined name.
    errors = {i: e for i, e in run.errors.items() if not (lost and remarks.UNDEFINED.match(e))}
    told = [remarks.error_remark(work.steps[index], error) for index, error in errors.items()][:20]
    doubts = told[:3] + _doubts(master, work, run, file, lost) if lost else []
    return Result(
        status=next(iter(run.stopped.values()), "blank" if is_blank else "graded"),
        scores=scores,
        parts=parts,
        details=details,
        answers=work.answers,
        pictures={name: pictures for name, pictures in work.pictures.items() if pictures},
        errors=told,
        notes=_stops(work, run, limits) + work.notes + doubts,
    )


def _is_cut_short(names: tuple[str, ...], work: Plan, run: Run) -> bool:
    """Whether a cell that raised an error was to give one of these a value."""
    sets = (rf"(?m)^[\w, (]*\b{name}\b[\w, )]*=(?! *[\[(]*\.\.\.)|def {name}\(" for name in names)
    return any(re.search(one, work.steps[index].source) for one in sets for index in run.errors)


def _detail(verdict: Message) -> Message:
    values = {
        name: {key: text[:3000] for key, text in value.items()}
        for name, value in verdict.get("values", {}).items()
    }
    return {"mistake": verdict.get("mistake", "")[:1000], "values": values}


def _stops(work: Plan, run: Run, limits: Limits) -> list[str]:
    sentences = {
        process.TIMED_OUT: N_("The run timed out in {where} (the limit is {seconds:g} s a cell)."),
        process.OUT_OF_MEMORY: N_("The run ran out of memory in {where} (the limit is {size} MB)."),
        process.CRASHED: N_("The run crashed in {where}."),
    }
    bounds = {"seconds": limits.seconds, "size": limits.megabytes}
    return [
        Phrase(sentences[why], where=work.steps[i].where, **bounds)
        for i, why in run.stopped.items()
    ]


def _doubts(master: Master, work: Plan, run: Run, file: Submission, lost: list[str]) -> list[str]:
    """Why a student who lost marks may have seen something else."""
    notes = remarks.undefined_names(work.steps, run.errors)
    notes += [remarks.slider_remark(q) for q in remarks.slider_readers(work.steps) if q in lost]
    notes += [
        Phrase(_CORRECTED, question=question.id, part=Phrase(part.label))
        for question in master.questions
        for part in question.parts
        if run.at_the_end.get(part.index, {}).get("outcome") == RIGHT
    ]
    return notes if notes or file.ran_in_order else [remarks.OUT_OF_ORDER]
