"""Carry a lesson's values, functions included, from the build's Python to the browser's.

Plain pickle refers to a function by its name, which a notebook's own do not have. And the two
Pythons differ in version, so bytecode cannot travel. A function goes as the source that it was
compiled from, with the values that it reads.
"""

import base64
import builtins
import importlib
import io
import linecache
import pickle
import sys
from collections.abc import Iterator
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from ....view.figure.names import globals_in


def pack(value: Any) -> str:
    _Packer(packed := io.BytesIO(), protocol=5).dump(value)
    return base64.b64encode(packed.getvalue()).decode()


def unpack(packed: str) -> Any:
    """Only for what the book's own build packed: a pickle can run code."""
    return pickle.loads(base64.b64decode(packed))


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return importlib.import_module, (value.__name__,)
        if hasattr(type(value), "cache_info") and not _has_a_name(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if not isinstance(value, FunctionType) or _has_a_name(value):
            return NotImplemented
        code, names = value.__code__, value.__globals__
        source = "".join(linecache.getlines(code.co_filename))
        twins = _written_at(source, code.co_name, code.co_firstlineno)
        place = next(k for k, twin in enumerate(twins) if _span(twin) == _span(code))
        module, read = names.get("__spec__") and names["__name__"], {}
        for name in () if module else globals_in(code):
            try:
                read[name] = names[name]
            except KeyError:  # a built-in
                continue
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        closure = dict(zip(code.co_freevars, cells, strict=True))
        state = read, closure, value.__defaults__, value.__kwdefaults__
        where = source, code.co_name, code.co_firstlineno, place, module
        return _empty_function, where, state, None, None, _fill_function


def _has_a_name(value: Any) -> bool:
    found: Any = sys.modules.get(value.__module__)
    for part in value.__qualname__.split("."):
        found = getattr(found, part, None)
    return found is value


def _span(code: CodeType) -> set:
    return set(code.co_positions())


def _written_at(source: str, name: str, line: int) -> list[CodeType]:
    return [c for c in _functions(source) if (c.co_name, c.co_firstlineno) == (name, line)]


@lru_cache
def _functions(source: str) -> list[CodeType]:
    def inside(code: CodeType) -> Iterator[CodeType]:
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                yield from (inner, *inside(inner))

    return list(inside(compile(source, "<lesson>", "exec")))


def _cached(function: FunctionType, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _empty_function(source: str, name: str, line: int, place: int, module: str | None) -> Any:
    """It is filled afterwards, since what it reads may refer to it in turn."""
    code = _written_at(source, name, line)[place]
    names: dict[str, Any] = (
        vars(importlib.import_module(module)) if module else {"__name__": "__main__"}
    )
    names.setdefault("__builtins__", builtins)  # which numpy's C code reads, to import its parts
    return FunctionType(code, names, closure=tuple(CellType() for _ in code.co_freevars))


def _fill_function(function: FunctionType, state: tuple) -> None:
    read, closure, function.__defaults__, function.__kwdefaults__ = state
    function.__globals__.update(read)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        cell.cell_contents = closure[name]
