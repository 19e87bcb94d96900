"""Show a student's files, and let the lecturer say which counts, and on which numbers."""

from pathlib import Path

from .. import command, console
from ..record.counting import counting
from ..record.entries import NO_FILE, OWN, SEEN, File, FileChoice, NumbersChoice, Result
from ..record.grounds import is_current
from ..record.journal import Record
from ..record.standing import timing_of


def choose(name: str, student: str, root: Path, file: int | None, numbers: str | None) -> None:
    with command.opened(root) as course:
        record = command.released(course, name)
        student = command.enrolled(record, student)
        files = record.files(student)
        if file not in (None, NO_FILE, *files):
            raise ValueError(f"{student} has no file {file}. Leave out --file to list theirs.")
        chosen = counting(record, student).file if file is None else files.get(file)
        if numbers and not (
            chosen and record.last(Result, student, file=chosen.number, numbers=OWN)
        ):
            raise ValueError(f"The file of {student} has no classmate's numbers to choose between.")
        command.take_edits(record)
        if file is not None:
            record.add(FileChoice(student, file))
        if numbers and chosen:
            record.add(NumbersChoice(student, chosen.number, numbers))
        (row,) = (row for row in command.publish(record) if row.student == student)
        score = "no score" if row.score is None else f"{row.score:g} of {row.master.points:g}"
        console.say(f"{row.who}: {row.status}, {score}")
        state = counting(record, student)
        for one in files.values():
            fate = "COUNTS" if one == state.file else "not used"
            reason = state.passed_over.get(one.number)
            console.say(
                f"File {one.number}: {one.path}: {fate}" + (f", as {reason}" if reason else "")
            )
            for line in _about(record, one):
                console.say(f"  {line}")
        if file is None and not numbers and files:
            console.say("To choose, add --file N or --file none, or --numbers seen or own.")
        if chosen and chosen.kept and not is_current(record, chosen):
            console.warn(f"Its result is out of date. Run `bayesviz homework grade {name}` again.")


def _about(record: Record, file: File) -> list[str]:
    lines = [f"Kept as {record.course.kept(file.kept)}"] if file.kept else []
    if handed_in := timing_of(record, file).handed_in:
        lines.append(f"Handed in {handed_in.replace('T', ' ')}")
    choice = record.last(NumbersChoice, file.student, file=file.number)
    for numbers, words in (SEEN, "the numbers that it shows"), (OWN, "the student's own numbers"):
        result = record.last(Result, file.student, file=file.number, numbers=numbers)
        if result and result.scores:
            line = f"The tests give {sum(result.scores.values()):g} on {words} ({numbers})"
            lines.append(f"{line}: your choice" if choice and choice.numbers == numbers else line)
    return lines
