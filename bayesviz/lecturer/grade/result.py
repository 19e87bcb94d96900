"""Grade one notebook, and put what was found into the record that the course folder keeps."""

import threading
from typing import Any

from ...course.homework import remarks, sandbox
from ...course.homework.checking import NOT_ATTEMPTED, RIGHT
from ...course.homework.plan import Plan, plan
from ...course.homework.sandbox import Limits
from ...course.homework.submission import Submission
from ...course.homework.words import Phrase, in_words
from ...language import N_
from ..master import Master

CUT_SHORT = "no value, as the cell raised an error"
# In early releases of Python 3.11, two threads can't parse at once (CPython issue 106905).
_PARSING = threading.Lock()


def result_of(
    master: Master, numbers: str, file: Submission, limits: Limits, cancel: threading.Event
) -> dict[str, Any]:
    """`notes` and `errors` are in English. `told` has them in the notebook's own language."""
    with _PARSING:
        edition = master.edition(file.language)
    if file.fault:
        note = Phrase(N_("The file can't be read: {fault}."), fault=file.fault)
        result: dict[str, Any] = {"status": "unreadable", "notes": [note]}
    else:
        result = _run(edition, numbers, file, limits, cancel)
    told = [in_words(one, edition.gettext) for one in result["notes"] + result.get("errors", [])]
    return result | {"language": edition.language, "told": told}


def _run(
    master: Master, numbers: str, file: Submission, limits: Limits, cancel: threading.Event
) -> dict[str, Any]:
    with _PARSING:
        work = plan(master, numbers, file)
    speak = f"import bayesviz.language\nbayesviz.language.use_language({master.language!r})"
    run = sandbox.run(work.steps, [speak, *master.test_sources(numbers)], limits, cancel)
    outcomes = run.outcomes | {work.steps[index].part: why for index, why in run.stopped.items()}
    parts, scores, details = {}, {}, {}
    for question in master.questions:
        if not question.parts:
            continue
        found = [(p.label, p.points, outcomes.get(p.index, "not reached")) for p in question.parts]
        if any(work.steps[index].question == question.id for index in run.errors):
            found = [(a, b, CUT_SHORT if how == NOT_ATTEMPTED else how) for a, b, how in found]
        parts[question.id] = found
        details[question.id] = [_detail(run.details.get(part.index, {})) for part in question.parts]
        if any(part.index in outcomes for part in question.parts):
            scores[question.id] = sum(points for _, points, result in found if result == RIGHT)
    lost = [name for name, found in parts.items() if any(how != RIGHT for *_, how in found)]
    is_blank = work.blank and set(run.outcomes.values()) <= {NOT_ATTEMPTED}
    # Where marks were lost, a note explains each undefined name.
    errors = {i: e for i, e in run.errors.items() if not (lost and remarks.UNDEFINED.match(e))}
    return {
        "status": next(iter(run.stopped.values()), "blank" if is_blank else "graded"),
        "scores": scores,
        "parts": parts,
        "details": details,
        "answers": work.answers,
        "pictures": {name: pictures for name, pictures in work.pictures.items() if pictures},
        "errors": [remarks.error_remark(work.steps[i], error) for i, error in errors.items()][:20],
        "notes": _stops(work, run, limits) + work.notes + _doubts(work, run, file, lost),
    }


def _detail(reply: dict[str, Any]) -> dict[str, Any]:
    """A reply comes from where the student's code ran, so only its expected shape is kept."""
    try:
        values = {
            str(name): {key: str(text)[:3000] for key, text in value.items()}
            for name, value in reply.get("values", {}).items()
        }
    except AttributeError:
        values = {}
    return {"mistake": str(reply.get("mistake", ""))[:1000], "values": values}


def _stops(work: Plan, run: sandbox.Run, limits: Limits) -> list[str]:
    sentences = {
        sandbox.TIMED_OUT: N_("The run timed out in {where} (the limit is {seconds:g} s a cell)."),
        sandbox.OUT_OF_MEMORY: N_("The run ran out of memory in {where} (the limit is {size} MB)."),
        sandbox.CRASHED: N_("The run crashed in {where}."),
    }
    bounds = {"seconds": limits.seconds, "size": limits.megabytes}
    return [
        Phrase(sentences[why], where=work.steps[i].where, **bounds)
        for i, why in run.stopped.items()
    ]


def _doubts(work: Plan, run: sandbox.Run, file: Submission, lost: list[str]) -> list[str]:
    """Why a student who lost marks may have seen something else."""
    if not lost:
        return []
    notes = remarks.undefined_names(work.steps, run.errors)
    notes += [remarks.slider_remark(q) for q in remarks.slider_readers(work.steps) if q in lost]
    return notes or [remarks.OUT_OF_ORDER] * (not file.ran_in_order)
