"""Find the students of a class list among those who are enrolled, whichever id it gives them."""

from collections.abc import Collection

from ...course.homework._notebook.variants import folded
from ..people import People
from ..record.entries import Enrolment
from .roster import Roster


def enrolments(roster: Roster, known: Collection[Enrolment]) -> list[Enrolment]:
    """Each student under the id that they have in the course, or else under the list's."""
    people, by_id = People.enrolled(known), {one.student: one for one in known}
    free = by_id.keys() - roster.keys()
    found = []
    for listed, name in roster.items():
        keys = [listed, *roster.aliases.get(listed, [])]
        student = listed if listed in by_id else _same_person(keys, name, people, free) or listed
        free.discard(student)
        earlier = by_id.get(student, Enrolment(student, "", []))
        aliases = sorted({*keys, *earlier.aliases} - {student})
        found.append(Enrolment(student, name or earlier.name, aliases))
    _refuse_doubles([one for one in found if one.student not in by_id], people, free)
    return found


def _same_person(keys: list[str], name: str, people: People, free: set[str]) -> str | None:
    """One platform's number can be another student's elsewhere, so the name must not disagree."""
    for key in keys:
        student = people.with_key(key)
        if student is None or student not in free:
            continue
        is_unnamed = not name or not people.names[student]
        if is_unnamed or student in people.called(name) or (key == keys[0] and "@" in key):
            return student
    return None


def _refuse_doubles(new: list[Enrolment], people: People, absent: set[str]) -> None:
    """A list that has been through a spreadsheet, or has other ids, must not enrol anyone twice."""
    respelt = {folded(student).lstrip("0"): student for student in absent}
    for one in new:
        if earlier := respelt.get(folded(one.student).lstrip("0")):
            raise ValueError(
                f"The roster has {one.student!r}, but the course has {earlier!r}. "
                "Spell each id as before, with its leading zeros and letter case."
            )
    namesakes = [(one, s) for one in new for s in people.called(one.name) if s in absent]
    if len(namesakes) > 1 and 2 * len(namesakes) > len(people.names):
        one, earlier = namesakes[0]
        raise ValueError(
            f"The roster gives other ids to students who are enrolled: {one.name} is {earlier!r}, "
            f"not {one.student!r}. Choose the column of their ids with --id-column."
        )
