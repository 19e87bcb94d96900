"""Our notation inside a numeric function: given numpy's arrays, it works as numpy does.

Numbers and lists stay formulas, so that a derivation shows ln 2 and not 0.693.
"""

import functools
import math
from collections.abc import Callable
from numbers import Real
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from .._formula.tree import Node, dimensions, walk
from .numeric_function import numeric_function

_Function = TypeVar("_Function", bound=Callable[..., object])


def _is_array(thing: object) -> bool:
    """An array or a pandas column, of numbers or of constants such as ln 2."""
    is_listed = hasattr(type(thing), "__array__") and getattr(thing, "ndim", 0) > 0
    return is_listed and is_constant(np.asarray(thing))


def is_constant(thing: object) -> bool:
    """Whether it has a value in numbers alone."""
    if isinstance(thing, Node):
        free = any(node.op == "symbol" or node.kind == "relation" for node in walk(thing))
        return not free and len(dimensions([thing])) <= 1
    if isinstance(thing, list | tuple):
        return all(map(is_constant, thing))
    if isinstance(thing, np.ndarray):
        return all(map(is_constant, thing.flat)) if thing.dtype == object else True
    return isinstance(thing, Real) or getattr(thing, "is_number", False) or _is_array(thing)


def is_numeric(*arguments: object) -> bool:
    """Whether there is an array, no symbol, and no vector or matrix in our notation."""
    if not any(map(_is_array, arguments)):
        return False
    is_written = any(isinstance(thing, Node) and thing.kind != "scalar" for thing in arguments)
    return not is_written and is_constant(arguments)


def as_floats(constant: object) -> NDArray | float:
    if isinstance(constant, Node):
        return numeric_function(constant, [])()
    return np.asarray(constant, dtype=float)


def on_arrays(numpy_function: Callable[..., object]) -> Callable[[_Function], _Function]:
    """Give a function of formulas its counterpart for arrays of numbers."""

    def decorate(function: _Function) -> _Function:
        @functools.wraps(function)
        def either(*arguments: object, **options: object) -> object:
            if is_numeric(*arguments, *options.values()):
                return numpy_function(*map(as_floats, arguments), **options)
            return function(*arguments, **options)

        return cast(_Function, either)

    return decorate


gamma = np.vectorize(math.gamma)


def beta(a: NDArray, b: NDArray) -> NDArray:
    log_gamma = np.vectorize(math.lgamma)
    return np.exp(log_gamma(a) + log_gamma(b) - log_gamma(a + b))


def sigmoid(a: NDArray) -> NDArray:
    return np.exp(-np.logaddexp(0, -a))


def minimum(*arrays: NDArray) -> NDArray:
    return functools.reduce(np.minimum, arrays) if arrays[1:] else arrays[0].min()


def maximum(*arrays: NDArray) -> NDArray:
    return functools.reduce(np.maximum, arrays) if arrays[1:] else arrays[0].max()


def diag(array: NDArray) -> NDArray:
    return np.diag(np.diag(array) if array.ndim == 2 else array)


def eigen(matrix: NDArray) -> tuple[NDArray, NDArray]:
    values, vectors = np.linalg.eigh(matrix)
    return vectors[:, ::-1], np.diag(values[::-1])


def normal(x: NDArray, mean: NDArray, variance: NDArray) -> NDArray:
    """With a covariance matrix, x is a point or rows of points. Otherwise, entry by entry."""
    offset = x - mean
    if np.ndim(variance) < 2:
        return np.exp(-(offset**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
    distance = (offset @ np.linalg.inv(variance) * offset).sum(axis=-1)
    return np.exp(-(distance + np.linalg.slogdet(2 * np.pi * variance)[1]) / 2)
