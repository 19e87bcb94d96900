"""Turn a term into a function of numpy arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from .term import Term
from .world import Key, Value, World, each

_AXES = {"scalar": [], "vector": ["d"], "row": ["d"], "matrix": ["d", "d"]}
_DIGITS = 20


def numeric_function(term: Term, symbols: list[Term]) -> Callable[..., Any]:
    for symbol in symbols:
        symbol._key(World(1, trial=0))  # refuses a formula now, not at the first call

    def at_one_point(*arrays: np.ndarray) -> np.ndarray:
        sizes = [a.shape[-1] for s, a in zip(symbols, arrays, strict=True) if s._kind != "scalar"]
        d = sizes[0] if sizes else min(term._dimensions or {0})
        values: dict[Key, Value] = {}
        for symbol, array in zip(symbols, arrays, strict=True):
            values |= _values(symbol, array)
        d = int(values.get(("d", "scalar", None), d))
        if d == 0 and term._dimensions is None:
            raise ValueError("This formula depends on d: list d, or a vector, among the symbols.")
        world = World(d or 1, trial=0, digits=_DIGITS, bound=values)
        numbers = term._numbers(world)
        if world.drawn:
            missing = ", ".join(sorted({name for name, _, _ in world.drawn}))
            raise ValueError(f"The formula also depends on {missing}: list every symbol.")
        result = np.array(
            each(lambda n: float(n) if n.is_extended_real else np.nan, numbers), float
        )
        return result.ravel() if term._kind in ("vector", "row") else result

    def function(*arguments: Any) -> Any:
        if len(arguments) != len(symbols):
            raise ValueError(f"Expected {len(symbols)} arguments, but got {len(arguments)}.")
        arrays = [np.asarray(argument, dtype=float) for argument in arguments]
        for symbol, array in zip(symbols, arrays, strict=True):
            if array.ndim < len(_axes(symbol)):
                raise ValueError(
                    f"{symbol.latex} needs an array with {len(_axes(symbol))} axis or axes, "
                    f"not shape {array.shape}. Add brackets, even when d = 1."
                )
        inputs = ",".join(f"({','.join(_axes(symbol))})" for symbol in symbols)
        output = ",".join("m" for _ in _AXES[term._kind])
        result = (
            np.vectorize(at_one_point, signature=f"{inputs}->({output})")(*arrays)
            if arrays
            else at_one_point()
        )
        return float(result) if result.ndim == 0 else result

    return function


def _axes(symbol: Term) -> list[str]:
    assert symbol._symbol
    index = symbol._symbol[2]
    return ([f"over_{id(index)}"] if index else []) + _AXES[symbol._kind]


def _values(symbol: Term, array: np.ndarray) -> dict[Key, Value]:
    assert symbol._symbol
    name, facts, index = symbol._symbol

    def convert(numbers: np.ndarray) -> Value:
        if symbol._kind == "scalar":
            whole = facts.get("integer") and float(numbers).is_integer()
            return sp.Integer(int(numbers)) if whole else sp.Float(float(numbers), _DIGITS)
        return each(lambda entry: sp.Float(entry, _DIGITS), numbers.reshape(len(numbers), -1))

    if index is None:
        return {(name, symbol._kind, None): convert(array)}
    assert index._symbol
    values: dict[Key, Value] = {(name, symbol._kind, n): convert(r) for n, r in enumerate(array, 1)}
    if size := index._symbol[1]["upto"]._symbol:
        values[size[0], "scalar", None] = sp.Integer(len(array))
    return values
