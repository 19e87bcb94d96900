"""Which of a student's files counts.

The downloads are gone through in the order in which they were graded. A file takes the place of
the one that counts only if it is readable, as surely this student's, and newer. Where that is in
doubt, the one that counts stays until the lecturer chooses.
"""

from dataclasses import dataclass, field
from datetime import timedelta

from .entries import NAMED, TYPED, Arrival, Disowned, File, FileChoice
from .journal import Record, moment

_CLEARLY_OLDER = timedelta(minutes=10)  # one download, than another

UNREADABLE = "it can't be read"
UNSURE = "they have a file already, and only its id says that this is theirs too"
SEVERAL = "it came together with another"
OLDER = "it is older"
CHOSEN = "you chose otherwise"
NOT_OURS = "it doesn't look like this assignment's notebook"
RETURNED = "it came before the file that counts, though a newer download has it again"
SAME = "it has the same work"


@dataclass
class Counting:
    """`counted` has each file that has counted, in turn. `passed_over` says why others don't."""

    counted: list[File] = field(default_factory=list)
    passed_over: dict[int, str] = field(default_factory=dict)
    is_chosen: bool = False
    _made: dict[int, str] = field(default_factory=dict)  # each file's first download
    _seen: list[File] = field(default_factory=list)

    @property
    def file(self) -> File | None:
        return self.counted[-1] if self.counted else None

    def choose(self, file: File | None) -> None:
        self.passed_over = {other.number: CHOSEN for other in self._seen if other != file}
        self.counted = [*self.counted, file] if file else []
        self.is_chosen = file is not None

    def arrive(self, files: list[File], made: str) -> None:
        new = [file for file in files if file not in self._seen]
        self._made |= {file.number: made for file in new}
        best = max(map(_rank, files))
        leaders = list({f.work: f for f in reversed(files) if _rank(f) == best}.values())[::-1]
        for file in new:
            self.passed_over[file.number] = _behind(file, leaders)
        if len(leaders) == 1 or leaders[0].fault:
            self._offer(leaders[0], made, is_new=leaders[0] in new)
        self._seen += new

    def _offer(self, file: File, made: str, is_new: bool) -> None:
        undecided = [other for other in self._seen if self.passed_over.get(other.number) == SEVERAL]
        if settled := [other for other in undecided if other.work == file.work]:
            self.passed_over |= {other.number: CHOSEN for other in [*undecided, file]}
            self._count(settled[0], CHOSEN)  # it has come again, by itself
        elif is_new and (objection := self._objection(file)):
            self.passed_over[file.number] = objection
        elif is_new:
            self._count(file, self._what_befalls(file))
        elif self._has_returned(file, made):
            self.passed_over[file.number] = RETURNED

    def _has_returned(self, file: File, made: str) -> bool:
        """Whether a student may have gone back to it. Or an old download was copied afresh."""
        held, is_older = self.file, self.passed_over.get(file.number) == OLDER
        if held is None or not is_older or file.handed_in or file.attempt:
            return False
        return moment(made) - moment(self._made[held.number]) > _CLEARLY_OLDER

    def _count(self, file: File, fate_of_last: str) -> None:
        if self.file:
            self.passed_over[self.file.number] = fate_of_last
        self.counted.append(file)
        self.passed_over.pop(file.number, None)

    def _what_befalls(self, file: File) -> str:
        """Why the file that counted no longer does, now that this one has come."""
        if self.file and self.file.work == file.work:
            return SAME
        return _behind(self.file, [file]) if self.file else ""

    def _objection(self, file: File) -> str:
        """Why a new file does not take the place of the one that counts, if it doesn't."""
        held = self.file
        if held is None or (held.fault and (file.is_ours or not file.fault)):
            return ""
        if file.fault:
            return UNREADABLE
        if file.work == held.work:
            is_better = file.sureness > held.sureness or _is_less_late(file, held)
            return "" if is_better and not self.is_chosen else SAME
        if self.is_chosen:
            return CHOSEN
        if held.is_ours and not file.is_ours:
            return NOT_OURS
        is_one_sender = file.account and file.account == held.account
        if not is_one_sender and (file.sureness == TYPED or file.sureness < held.sureness):
            return UNSURE
        if file.handed_in and held.handed_in:
            return OLDER if moment(file.handed_in) < moment(held.handed_in) else ""
        if file.attempt and held.attempt:
            return OLDER if file.attempt < held.attempt else ""
        gap = moment(self._made[held.number]) - moment(self._made[file.number])
        came_before = any(o.work == file.work and o.sureness >= file.sureness for o in self._seen)
        return OLDER if came_before or (is_one_sender and gap > _CLEARLY_OLDER) else ""


def _is_less_late(file: File, other: File) -> bool:
    """By what a platform says of both. Canvas drops its LATE once an extension is given."""
    if file.handed_in and other.handed_in:
        return moment(file.handed_in) < moment(other.handed_in)
    return bool(file.attempt and other.attempt and file.days_late < other.days_late)


def _rank(file: File) -> tuple[bool, bool, float, bool]:
    time = moment(file.handed_in).timestamp() if file.handed_in else 0
    return not file.fault, file.sureness == NAMED, time, file.is_ours


def _behind(file: File, leaders: list[File]) -> str:
    """Why a file doesn't count, beside those that rank highest."""
    if file.fault:
        return UNREADABLE
    if file in leaders:
        return SEVERAL
    if any(file.work == leader.work for leader in leaders):
        return SAME
    if file.sureness < leaders[0].sureness:
        return UNSURE
    return OLDER if file.is_ours else NOT_OURS


def counting(record: Record, student: str) -> Counting:
    files, state = record.files(student), Counting()
    for disowned in record.all(Disowned, student):
        files.pop(disowned.file, None)
    for entry in record.history(student):
        if isinstance(entry, FileChoice):
            state.choose(files.get(entry.file))
        elif isinstance(entry, Arrival) and (came := [files[n] for n in entry.files if n in files]):
            state.arrive(came, entry.made)
    return state
