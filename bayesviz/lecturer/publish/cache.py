"""Run lessons side by side, and keep each result until something that it rests on changes."""

import functools
import hashlib
import pickle
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from importlib import metadata
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from ..record.folder import write
from ..wheel import package_files
from .lesson import Lesson

Result = TypeVar("Result")


def cache_in(folder: Path) -> Path:
    cache = folder / ".bayesviz_cache"
    write(cache / ".gitignore", "*\n")
    return cache


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@functools.cache
def toolchain() -> str:
    """Stands for this Python, its libraries and our own code."""
    libraries = sorted(f"{one.name} {one.version}" for one in metadata.distributions())
    return digest(sys.version, libraries, _digests(package_files()))


def _digests(files: dict[str, Path]) -> dict[str, str]:
    return {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in files.items()}


def _inputs(lesson: Lesson) -> str:
    """Stands for all that decides how a lesson runs. Only prose with fields is part of that."""
    code = [cell for cell in lesson.cells if cell.kind == "code"]
    for exercise in lesson.exercises:
        code += [exercise.solution, exercise.answer, *exercise.wrong]
    sources = [(cell.source, cell.tags) for cell in code]
    varying = [exercise.source for exercise in lesson.exercises if exercise.varies]
    return digest(toolchain(), sources, varying, _digests(lesson.attached))


def fresh_processes(count: int | None = None) -> ProcessPoolExecutor:
    """Ctrl+C ends them without a word, and a kernel ends with its parent."""
    quietly = signal.SIGINT, signal.SIG_DFL
    return ProcessPoolExecutor(
        count, get_context("spawn"), signal.signal, quietly, max_tasks_per_child=1
    )


def results(
    work: Callable[[Lesson], Result], lessons: list[Lesson], cache: Path
) -> Iterator[tuple[Lesson, Result, bool]]:
    """Each lesson with the result of `work`, and whether that had to be worked out afresh."""
    files = [cache / one.language / one.name / _inputs(one) for one in lessons]
    with fresh_processes() as processes:
        jobs = {
            file: processes.submit(_keep, work, lesson, file)
            for lesson, file in zip(lessons, files, strict=True)
            if not file.exists()
        }
        try:
            for lesson, file in zip(lessons, files, strict=True):
                if file in jobs:
                    jobs[file].result()
                yield lesson, pickle.loads(file.read_bytes()), file in jobs
        finally:
            processes.shutdown(cancel_futures=True)


def _keep(work: Callable[[Lesson], object], lesson: Lesson, file: Path) -> None:
    result = pickle.dumps(work(lesson))
    shutil.rmtree(file.parent, ignore_errors=True)  # the lesson's earlier result
    write(file, result)


@contextmanager
def alone(files: dict[str, Path]) -> Iterator[Path]:
    """A folder that holds only a lesson's own files, as a download from the book would."""
    with tempfile.TemporaryDirectory() as folder:
        for name, file in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, Path(folder, name))
        yield Path(folder)
