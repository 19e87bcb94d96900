"""What happens when a term is handed to numpy, sympy or math, which can't take one."""

from typing import Any, NoReturn

import numpy as np
import sympy as sp

_REFLECTED = {
    np.add: "__radd__",
    np.subtract: "__rsub__",
    np.multiply: "__rmul__",
    np.matmul: "__rmul__",
    np.divide: "__rtruediv__",
    np.power: "__rpow__",
}
_REMEDY = "Import sqrt, exp, ln, diff and the like from bayesviz.symbolic"


class OwnArithmetic:
    """Takes over arithmetic from numpy and sympy, and names the remedy for their functions."""

    _op_priority = 100

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc in _REFLECTED and method == "__call__" and inputs[1] is self and not options:
            return getattr(self, _REFLECTED[ufunc])(inputs[0])
        raise TypeError(f"numpy's {ufunc.__name__} can't take a formula. {_REMEDY}.")

    def __float__(self) -> NoReturn:
        raise TypeError(f"A formula is not a number. {_REMEDY}, or evaluate it with .function().")

    def _sympy_(self) -> NoReturn:
        raise sp.SympifyError(f"sympy can't take this formula. {_REMEDY}, or use .explicit().")
