"""A student's value as plain data, which is all that leaves the process that ran their code.

A value becomes a list of nodes, with the value itself last. A node is a kind, some JSON, and the
places of its parts among the earlier nodes. Whatever is not data stays behind, under a number.

>>> kept = []
>>> encode((1.5, [None]), kept)
[['plain', 1.5, []], ['plain', None, []], ['list', None, [1]], ['tuple', None, [0, 2]]]
>>> encode(len, kept)[0][0], kept
('object', [<built-in function len>])
"""

import base64
import dataclasses
import inspect
import sys
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable, MappingView
from decimal import Decimal
from fractions import Fraction
from typing import Any

import mpmath
import sympy as sp
from numpy import asarray, generic, matrix, ndarray  # bound now, in case a cell assigns to them
from sympy.core.function import AppliedUndef, UndefinedFunction
from sympy.core.singleton import Singleton
from sympy.core.symbol import Str

from ....gaussian.classifier import Classifier
from ....symbolic.answers import FORMULA_FUNCTIONS, as_term, has_stand_ins

Node = list[Any]
_Described = tuple[str, Any, Iterable[Any]]

MAX_NODES = 300_000
MAX_ARRAY_BYTES = 16 * 2**20
ARRAY_KINDS = "biufcSUmM"  # numpy's types that hold no pointers


class _TooLarge(Exception):
    pass


def encode(value: Any, kept: list[Any]) -> list[Node]:
    """The nodes of a value. Each object that is not data is added to `kept`."""
    nodes: list[Node] = []
    places: dict[int, tuple[int, Any]] = {}  # it holds each part, so that no id is used again

    def add(part: Any) -> int:
        if id(part) not in places:
            kind, data, parts = _describe(part, kept)
            nodes.append([kind, data, list(map(add, parts))])
            places[id(part)] = len(nodes) - 1, part
            if len(nodes) > MAX_NODES:
                raise _TooLarge
        return places[id(part)][0]

    try:
        add(value)
    except Exception:  # it is too large, contains itself, or is not what its type says
        return [["object", _keep(value, kept), []]]
    return nodes


def _describe(value: Any, kept: list[Any]) -> _Described:
    for describe in _array, _number, _collection, _formula, _table:
        if described := describe(value):
            return described
    if isinstance(value, Classifier) and type(value).__module__.startswith("bayesviz."):
        return "model", None, value.__reduce__()[1]
    return "function" if inspect.isfunction(value) else "object", _keep(value, kept), []


def _keep(value: Any, kept: list[Any]) -> dict[str, Any]:
    number = next((place for place, other in enumerate(kept) if other is value), len(kept))
    kept[number : number + 1] = [value]
    return {"number": number, "classes": [_name(kind) for kind in type(value).__mro__]}


def _name(kind: type) -> list[str]:
    return [kind.__module__, kind.__name__]


def _array(value: Any) -> _Described | None:
    if not isinstance(value, ndarray | generic):
        return None
    if value.nbytes > MAX_ARRAY_BYTES:
        raise _TooLarge
    form = "matrix" if isinstance(value, matrix) else "array"
    about = {"shape": value.shape, "form": "scalar" if isinstance(value, generic) else form}
    if value.dtype.kind not in ARRAY_KINDS:
        return "objects", about, value.ravel().tolist()
    array = asarray(value)
    content = base64.b64encode(array.tobytes()).decode()
    return "array", about | {"type": array.dtype.str, "bytes": content}, []


def _number(value: Any) -> _Described | None:
    if isinstance(value, int) and value.bit_length() > 64:
        return "int", hex(value), []
    if value is None or isinstance(value, bool | int | float | str):
        return "plain", value, []
    if isinstance(value, mpmath.mpf):
        return "plain", float(value), []
    if isinstance(value, complex | mpmath.mpc):
        return "complex", [float(value.real), float(value.imag)], []
    if isinstance(value, Fraction):
        return "fraction", None, [value.numerator, value.denominator]
    if isinstance(value, Decimal):
        return "decimal", str(value), []
    if isinstance(value, bytes):
        return "bytes", value.hex(), []
    return ("ellipsis", None, []) if value is ... else None


def _collection(value: Any) -> _Described | None:
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return "named tuple", value._fields, value
    for kind in list, tuple, set, frozenset:
        if isinstance(value, kind):
            return kind.__name__, None, value
    if isinstance(value, range | slice):
        return type(value).__name__, None, [value.start, value.stop, value.step]
    if isinstance(value, MappingView) and isinstance(value, Iterable):
        return "list", None, value
    if type(value) in (dict, Counter, defaultdict, OrderedDict):
        return "counter" if type(value) is Counter else "dict", None, value.items()
    return None


def _formula(value: Any) -> _Described | None:
    for name, function in FORMULA_FUNCTIONS.items():
        if value is function:
            return "formula function", name, []
    if isinstance(value, UndefinedFunction):
        return "undefined", value.__name__, []
    if isinstance(value, type):
        return ("sympy class", _name(value), []) if issubclass(value, sp.Basic) else None
    if isinstance(value, sp.MatrixBase):
        return "matrix", [*value.shape, isinstance(value, sp.Basic)], value.flat()
    if isinstance(value, sp.NDimArray):
        return "sympy array", None, [value.tolist()]
    if isinstance(value, sp.Basic):
        return _formula(as_term(value)) if has_stand_ins(value) else _expression(value)
    if dataclasses.is_dataclass(value) and type(value).__module__.startswith("bayesviz.symbolic"):
        fields = dataclasses.fields(value)
        return "notation", type(value).__name__, [getattr(value, field.name) for field in fields]
    return None


def _expression(value: sp.Basic) -> _Described:
    if isinstance(value, sp.Symbol):
        index = value.dummy_index if isinstance(value, sp.Dummy) else None
        return "symbol", [value.name, value.assumptions0, index], []
    if isinstance(value, Str):
        return "name", value.name, []
    if isinstance(value, sp.Rational):
        return "rational", None, [value.p, value.q]
    if isinstance(value, sp.Float):
        sign, digits, exponent, _ = value._mpf_
        return "float", value._prec, [(-1) ** sign * int(digits), exponent]
    if isinstance(type(value), Singleton):
        return "constant", type(value).__name__, []
    if isinstance(value, sp.Poly):
        return "applied", None, [sp.Poly, value.as_expr(), *value.gens]
    is_theirs = not type(value).__module__ or type(value).__module__ == "__main__"
    if is_theirs and not isinstance(value, AppliedUndef):  # the judge has no such class
        return "applied", None, [sp.Function(type(value).__name__), *value.args]
    return "applied", None, [type(value), *value.args]


def _table(value: Any) -> _Described | None:
    if not (pandas := sys.modules.get("pandas")):
        return None
    if isinstance(value, pandas.DataFrame):
        columns = [column.to_numpy() for _, column in value.items()]
        return "table", None, [columns, value.index, value.columns]
    if isinstance(value, pandas.Series):
        return "series", None, [value.to_numpy(), value.index, value.name]
    if isinstance(value, pandas.Index):
        return "index", None, [value.tolist(), list(value.names)]
    return None
