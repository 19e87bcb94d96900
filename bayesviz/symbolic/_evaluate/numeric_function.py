"""Turn a formula into a function of numpy arrays."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import mpmath
import numpy as np
from numpy.typing import ArrayLike

from .._formula.tree import Node, Slot, dimensions, walk
from ..errors import FormulaError
from .matrices import Value, each
from .precise import is_real
from .world import World

NumericFunction = Callable[..., Any]  # of arrays; it returns an array, or a float for one scalar

_DIGITS = 20


def numeric_function(term: Node, symbols: Sequence[Node]) -> NumericFunction:
    possible = dimensions([term])

    def at_one_point(*arrays: np.ndarray) -> np.ndarray:
        d, values = possible[0] if len(possible) == 1 else None, dict[Slot, Value]()
        for symbol, array in zip(symbols, arrays, strict=True):
            if symbol.data.role == "dimension":
                d = int(array)
            for size, count in zip(reversed(_sizes(symbol)), reversed(array.shape), strict=False):
                if size == "d":
                    d = count
                else:
                    values[size, "scalar"] = mpmath.mpf(count)
            values |= _values(symbol, array)
        if d is None and not any("d" in n.extent or n.key == ("d", "scalar") for n in walk(term)):
            d = 1 if possible else None  # only other sizes matter
        if possible and d is None:
            raise FormulaError("This formula depends on d: list d, or a vector, among the symbols.")
        try:
            with mpmath.workdps(_DIGITS):
                numbers = World(d, bound=values, point={}, numeric=True).value(term)
        except ArithmeticError:
            counts = [d if size == "d" else int(values[size, "scalar"]) for size in _sizes(term)]
            return np.full([count or 1 for count in counts], np.nan)
        result = np.array(each(lambda n: float(n.real) if is_real(n) else np.nan, numbers), float)
        return result.ravel() if term.kind in ("vector", "row") else result

    def function(*arguments: ArrayLike) -> np.ndarray | float:
        if len(arguments) != len(symbols):
            raise FormulaError(f"Expected {len(symbols)} arguments, but got {len(arguments)}.")
        arrays = [np.asarray(argument, dtype=float) for argument in arguments]
        for symbol, array in zip(symbols, arrays, strict=True):
            if array.ndim < len(_axes(symbol)):
                raise FormulaError(
                    f"{symbol} needs an array with {len(_axes(symbol))} axis or axes, "
                    f"not shape {array.shape}. Add brackets, even when d = 1."
                )
        inputs = ",".join(f"({','.join(_axes(symbol))})" for symbol in symbols)
        output = ",".join(f"out_{_axis(size)}" for size in _sizes(term))
        result = (
            np.vectorize(at_one_point, signature=f"{inputs}->({output})")(*arrays)
            if arrays
            else at_one_point()
        )
        return float(result) if result.ndim == 0 else result

    return function


def _sizes(node: Node) -> list[str]:
    return [size for size in node.extent if size]


def _axis(size: str) -> str:
    return re.sub(r"\W", "_", size)


def _axes(symbol: Node) -> list[str]:
    return [f"over_{id(index)}" for index in symbol.parts] + list(map(_axis, _sizes(symbol)))


def _values(symbol: Node, array: np.ndarray) -> dict[Slot, Value]:
    def convert(numbers: np.ndarray) -> Value:
        if symbol.kind == "scalar":
            return mpmath.mpf(float(numbers))
        return each(mpmath.mpf, numbers.reshape(len(numbers), -1))

    if not symbol.parts:
        return {symbol.key: convert(array)}
    values: dict[Slot, Value] = {(*symbol.key, n): convert(row) for n, row in enumerate(array, 1)}
    if (size := symbol.parts[0].data.upto).op == "symbol":
        values[size.key] = mpmath.mpf(len(array))
    return values
