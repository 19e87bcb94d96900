"""Each lesson's Run All on one core, against what Binder guarantees. Linux only."""

import os
import time

import nbformat

from bayesviz.course.shipped import LESSONS
from bayesviz.lecturer.publish.contents import Contents
from bayesviz.lecturer.publish.edition import Edition
from bayesviz.lecturer.publish.kernel import execute

PEAK_KILOBYTES = "import resource; resource.getrusage(resource.RUSAGE_SELF).ru_maxrss"


def run():
    edition, cores = Edition.read(Contents.read(LESSONS), "en"), os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # the kernel inherits this
    try:
        for lesson in edition.lessons:
            notebook = nbformat.read(edition.notebook(lesson), 4)
            notebook.cells.append(last := nbformat.v4.new_code_cell(PEAK_KILOBYTES))
            started = time.perf_counter()
            execute(notebook, lesson.attached)
            seconds = time.perf_counter() - started
            megabytes = int(last.outputs[0].data["text/plain"]) / 1e3
            measured, met = f"{seconds:.1f} s, {megabytes:.0f} MB", seconds < 20 and megabytes < 450
            yield f"Lesson {lesson.name[:2]}, Run All", measured, "20 s, 450 MB", met
    finally:
        os.sched_setaffinity(0, cores)
