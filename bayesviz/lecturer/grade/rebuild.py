"""Turn the nodes that a kernel sent back into a value. They may be forged, and can't run code.

Only the types that are named here are ever built, and no text is parsed.
"""

import base64
import builtins
import dataclasses
import re
import sys
from collections import Counter, namedtuple
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.symbol import Str

from ...course.homework._run.wire import ARRAY_KINDS, Node
from ...gaussian.model import GaussianBayes
from ...symbolic.answers import FORMULA_CLASSES, FORMULA_FUNCTIONS, Term

StandIn = Callable[[str, dict[str, Any]], Any]  # for something that stayed in the kernel

_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict)}
_PLAIN_NAME = re.compile(r"[\w\\{}^|<>=′ -]*|[\w\\{}]+\([\w\\{}|,= ]*\)|-?[\d.e+-]+")


def rebuild(nodes: list[Node], stand_in: StandIn) -> Any:
    values: list[Any] = []
    for kind, data, places in nodes:
        if kind in ("function", "object"):
            values.append(stand_in(kind, data))
        else:
            values.append(_build(kind, data, [values[place] for place in places]))
    return values[-1]


def _build(kind: str, data: Any, parts: list[Any]) -> Any:
    match kind:
        case "plain" if data is None or isinstance(data, bool | int | float | str):
            return data
        case "int":
            return int(data, 16)
        case "complex":
            return complex(*map(float, data))
        case "fraction":
            return Fraction(*map(int, parts))
        case "decimal":
            return Decimal(str(data))
        case "bytes":
            return bytes.fromhex(data)
        case "ellipsis":
            return ...
        case "list" | "tuple" | "set" | "frozenset" | "dict":
            return _COLLECTIONS[kind](parts)
        case "counter":
            return Counter(dict(parts))
        case "named tuple":
            return namedtuple("Answer", data, rename=True)(*parts)  # it takes only identifiers
        case "range":
            return range(*parts)
        case "slice":
            return slice(*parts)
        case "array" | "objects":
            return _array(kind, data, parts)
        case "table" | "series" | "index":
            return _table(kind, parts)
        case "model":
            return GaussianBayes(*parts)
        case "notation":
            return _notation(data, parts)
    return _formula(kind, data, parts)


def _array(kind: str, about: dict[str, Any], parts: list[Any]) -> Any:
    if kind == "objects":
        entries = np.fromiter(parts, object, len(parts))
    elif (entry := np.dtype(str(about["type"]))).kind in ARRAY_KINDS:
        entries = np.frombuffer(base64.b64decode(about["bytes"]), entry).copy()
    else:
        raise ValueError("An array of pointers.")
    array = entries.reshape(about["shape"])
    if about["form"] == "matrix":
        return array.view(np.matrix)
    return array[()] if about["form"] == "scalar" else array


def _table(kind: str, parts: list[Any]) -> Any:
    import pandas as pd  # slow to load, and few assignments need it

    if kind == "series":
        return pd.Series(parts[0], parts[1], name=parts[2])
    if kind == "index":
        return pd.Index(parts[0]).set_names(parts[1])
    columns, index, names = parts
    return pd.DataFrame(dict(enumerate(columns)), index).set_axis(names, axis="columns")


def _notation(name: str, parts: list[Any]) -> Any:
    (kind,) = (kind for kind in FORMULA_CLASSES if kind.__name__ == name)
    built = kind(*parts)
    if isinstance(built, Term):
        if not re.fullmatch(r"[a-z][a-z_]*", built.op):  # it names the method that evaluates it
            raise ValueError("No such operation.")
        return dataclasses.replace(built, label=harmless(built.label))
    return built


def _formula(kind: str, data: Any, parts: list[Any]) -> Any:
    match kind:
        case "symbol":
            name, facts = harmless(data[0]), {str(k): bool(v) for k, v in data[1].items()}
            if data[2] is None:
                return sp.Symbol(name, **facts)
            return sp.Dummy(name, dummy_index=int(data[2]), **facts)
        case "name":
            return Str(harmless(data))
        case "undefined":
            return sp.Function(harmless(f"{data}()").removesuffix("()"))
        case "rational":
            return sp.Rational(*map(int, parts))
        case "float":
            digits, exponent = map(sp.Integer, map(int, parts))
            return sp.Float(digits * 2**exponent, precision=int(data))
        case "constant" if isinstance(constant := getattr(sp.S, data), sp.Basic):
            return constant
        case "formula function":
            return FORMULA_FUNCTIONS[data]
        case "sympy class" if str(data[0]).startswith(("sympy.", "bayesviz.symbolic.")):
            if issubclass(found := vars(sys.modules[data[0]])[data[1]], sp.Basic):
                return found
        case "matrix" if _are_formulas(parts):
            return (sp.ImmutableMatrix if data[2] else sp.Matrix)(int(data[0]), int(data[1]), parts)
        case "sympy array" if _are_formulas(np.array(parts[0], object).ravel()):
            return sp.Array(parts[0])
        case "applied" if issubclass(parts[0], sp.Basic) and _are_formulas(parts[1:]):
            if parts[0] in (sp.Add, sp.Mul, sp.Pow):  # a factored form stays factored
                return parts[0](*parts[1:], evaluate=False)
            return parts[0](*parts[1:])
    raise ValueError(f"No value is made of a {kind} and those parts.")


def _are_formulas(parts: Any) -> bool:
    return all(issubclass(type(part), sp.Basic) for part in parts)


def harmless(name: str) -> str:
    """`sp.lambdify` pastes names into code, so none may read as a call of anything real."""
    called = name.partition("(")[0] if "(" in name else ""
    if _PLAIN_NAME.fullmatch(name) and not hasattr(builtins, called) and not hasattr(np, called):
        return name
    return re.sub(r"\W", "_", name.replace("'", "′"))
