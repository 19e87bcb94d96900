"""Moodle shows when work came in only in its worksheet, and only for the latest upload."""

from datetime import timedelta

from ..platforms.common import Entry
from ..record.entries import Arrival, Deadline, File, Timing
from ..record.journal import Record, moment

_CLOCKS_DIFFER = timedelta(minutes=2)


def take_times(record: Record, student: str, entry: Entry, files: list[File]) -> str:
    """Record what a row says of the `files` that came last from the platform, if it is about them.

    Return a note for the lecturer if it isn't.
    """
    known = record.last(Deadline, student)
    if (entry.due or entry.handed_in) and entry.due != (known.due if known else ""):
        record.add(Deadline(student, entry.due))
    if not files or not (entry.handed_in or entry.days_late):
        return ""
    numbers = [file.number for file in files]
    timings = {timing.file: timing for timing in record.all(Timing, student)}
    others = {timing.handed_in for file, timing in timings.items() if file not in numbers}
    own = timings.get(numbers[0])
    # A time that an earlier file has too came from a sheet that was older than this file.
    settled = own.handed_in if own and own.handed_in not in others else ""
    if entry.handed_in:
        shown = moment(entry.handed_in)
        arrivals = [one for one in record.all(Arrival, student) if numbers[0] in one.files]
        downloaded = max(moment(one.made) for one in arrivals)
        if shown > (moment(settled) if settled else downloaded + _CLOCKS_DIFFER):
            return (
                f"the sheet shows an upload at {shown:%Y-%m-%d %H:%M}, after the file that was "
                "graded, so no lateness is charged for it. Download the work and grade it again"
            )
        if settled and shown < moment(settled):
            return ""
    new = [Timing(student, number, entry.handed_in, entry.days_late) for number in numbers]
    record.add(*(timing for timing in new if timing != timings.get(timing.file)))
    if entry.handed_in and entry.handed_in in others:
        return "the sheet has the time of an earlier file. Download the sheet again"
    return ""
