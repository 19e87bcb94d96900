"""Decide what to run: the student's own code, with every provided cell as it was released.

nbgrader's own repair of a notebook stops at a duplicated cell and scores a deleted test as 0. Here
the master supplies the numbers and the tests, and the submission only says where they go.
"""

from dataclasses import dataclass, field

from .master import Master
from .submission import Submission, SubmittedCell


@dataclass(frozen=True)
class Step:
    """Code to run: `kind` is given, student or test. A test has a `part` and no source."""

    kind: str
    where: str
    source: str = ""
    part: int = -1
    question: str = ""


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    blank: bool = True


def plan(master: Master, numbers: str, submission: Submission) -> Plan:
    """The steps that grade a submission, and the text of each answer."""
    result = Plan()
    roles = {cell.id: cell for cell in master.cells}
    order = {cell.id: position for position, cell in enumerate(master.cells)}
    cells = _identify(master, submission)
    present = {cell.id for cell in cells}
    parts = {question.id: question.parts for question in master.questions}
    # Tests wait for the last copy of their answer and check cells.
    last = {roles[c.id].question: i for i, c in enumerate(cells) if c.id in roles}
    givens = [cell for cell in master.cells if cell.role in ("given", "numbers")]
    untested = [cell for cell in master.cells if cell.role == "check"]

    def give(before: int) -> None:
        while givens and order[givens[0].id] < before:
            cell = givens.pop(0)
            source = numbers if cell.role == "numbers" else cell.source
            result.steps.append(Step("given", "a provided cell", source))

    def test(question: str) -> None:
        give(before=order[f"{question}-check"])
        untested.remove(roles[f"{question}-check"])
        for part in parts[question]:
            result.steps.append(Step("test", f"the test of {part.label}", part=part.index))

    # Deleted provided cells go back in as early as they can.
    anchors = [order[name] for name in present if name in order and roles[name].role != "text"]
    give(before=min(anchors, default=len(order)))
    for index, cell in enumerate(cells):
        known = roles.get(cell.id)
        if known:
            for check in list(untested):  # one whose cell was deleted, or moved above its answer
                if last.get(check.question, len(cells)) < index:
                    test(check.question)
            give(before=order[cell.id])
            if known.role in ("given", "numbers"):
                give(before=min((a for a in anchors if a > order[cell.id]), default=len(order)))
        if known and known.role == "check" and last[known.question] == index:
            if f"{known.question}-answer" in present:
                test(known.question)
            else:  # the answer could be in any cell
                del last[known.question]
        elif (known and known.role == "answer") or (not known and cell.is_code):
            where = f"the answer to {known.question}" if known else "a cell of your own"
            question = known.question if known else ""
            result.steps.append(Step("student", where, cell.source, question=question))
    for check in list(untested):
        test(check.question)

    result.answers = _answers(master, cells)
    result.blank = not any(result.answers.values()) and all(c.id in roles for c in cells)
    result.notes = _repairs(master, numbers, cells)
    return result


def _identify(master: Master, submission: Submission) -> list[SubmittedCell]:
    """Name cells that lost their metadata by their text, and drop those that hold no work."""
    by_text = {
        master.released[cell.id]: cell.id
        for cell in master.cells
        if cell.role not in ("answer", "numbers")
    }
    cells = [
        cell
        if cell.id in master.released and not (cell.is_code and cell.id.startswith("text-"))
        else SubmittedCell(by_text.get(cell.source.strip(), ""), cell.is_code, cell.source)
        for cell in submission.cells
        if cell.source.strip()
    ]
    # A spare blank copy of an answer cell would wipe out the answer.
    edited = {cell.id for cell in cells if cell.source != master.released.get(cell.id)}
    spare = {cell.id for cell in master.cells if cell.role == "answer"} & edited
    return [c for c in cells if c.id not in spare or c.source != master.released[c.id]]


def _answers(master: Master, cells: list[SubmittedCell]) -> dict[str, str]:
    """Each answer cell's text, with the cells that the student added beneath it."""
    roles = {cell.id: cell for cell in master.cells}
    texts: dict[str, list[str]] = {question.id: [] for question in master.questions}
    under, loose = None, []
    for cell in cells:
        under = roles.get(cell.id, under)
        if cell.source.strip() == master.released.get(cell.id, "").strip():
            continue
        if under and under.role in ("answer", "written"):
            texts[under.question].append(cell.source)
        elif not cell.is_code and not cell.id:
            loose.append(cell.source)
    # A written answer that is somewhere else must still reach the lecturer.
    for question in master.questions:
        if not question.parts and not texts[question.id]:
            texts[question.id] = loose
    return {name: "\n\n".join(dict.fromkeys(found)).strip() for name, found in texts.items()}


def _repairs(master: Master, numbers: str, cells: list[SubmittedCell]) -> list[str]:
    notes, changed = [], []
    for provided in master.cells:
        copies = [cell.source.strip() for cell in cells if cell.id == provided.id]
        if provided.role == "numbers":
            if any(copy.partition("\n")[2] != numbers for copy in copies):
                notes.append("The numbers differed from those released, which were used instead.")
        elif provided.role in ("given", "check", "figure") and copies != [
            master.released[provided.id].strip()
        ]:
            changed.append(provided.id)
    if changed:
        notes.append(f"Provided cells were put back as released: {', '.join(changed)}.")
    return notes
