"""What follows from our own assignments being public, and from others being copied from them."""

import ast
import functools
import json
import re

from ..course.homework._notebook.cell_code import statements
from ..course.homework._notebook.outline import Question
from ..language import LANGUAGES
from .master import Master, built_in


@functools.cache
def _masters() -> list[Master]:
    return [Master.find(name) for name in built_in()]


def is_our_solution(answer: str) -> bool:
    """Whether an answer holds a whole solution or function of ours, whatever its layout."""
    theirs, words = set(statements(answer)), "".join(answer.split())
    codes, texts = _published()
    return any(code <= theirs for code in codes) or any(text in words for text in texts)


@functools.cache
def _published() -> tuple[list[set[str]], list[str]]:
    editions = [master.edition(language) for master in _masters() for language in LANGUAGES]
    questions = [(master, question) for master in editions for question in master.questions]
    solutions = [statements(master.solution(q)) for master, q in questions if q.parts]
    functions = [
        {text}
        for solution in solutions
        for text, statement in solution.items()
        if isinstance(statement, ast.FunctionDef)
    ]
    texts = ["".join(q.model_answer.split()) for _, q in questions if not q.parts]
    return [*map(set, solutions), *functions], texts


def with_our_hints(master: Master) -> Master:
    """A bare question that is word for word ours gets our hints and stated conditions."""
    ours = {_wording(one, question): question for one in _masters() for question in one.questions}
    text = master.text
    for question in master.questions:
        is_bare = not (question.given or question.reread or any(p.hint for p in question.parts))
        if is_bare and (same := ours.get(_wording(master, question))):
            text = _annotated(text, question, same)
    return master if text == master.text else Master(master.name, text, master.languages)


def _wording(master: Master, question: Question) -> tuple[str, str]:
    """The prompt, and the provided cell that declares the question's symbols if there is one."""
    before = master.cells[[cell.question for cell in master.cells].index(question.id) - 1]
    return question.prompt, before.source if before.role == "given" else ""


def _annotated(text: str, question: Question, ours: Question) -> str:
    opening = re.search(rf'\b(check|written)="{question.id}"', text)
    if not opening:
        return text
    notes = {"given": ours.given, "reread": ours.reread}
    added = "".join(f" {name}={json.dumps(note)}" for name, note in notes.items() if note)
    rest = text[opening.end() :]
    for part in ours.parts if question.parts else ():
        label = f'"{part.label}")\n'
        hinted = f'"{part.label}", hint={json.dumps(part.hint, ensure_ascii=False)})\n'
        rest = rest.replace(label, hinted, 1)
    return text[: opening.end()] + added + rest
