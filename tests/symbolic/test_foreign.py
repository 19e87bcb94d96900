import math
import operator

import numpy as np
import pytest
import sympy as sp

from bayesviz.symbolic import scalar, vector

x = scalar("x")


@pytest.mark.parametrize("function", [np.sqrt, np.log, math.exp, sp.sqrt, sp.log, sp.simplify])
def test_another_librarys_function_names_the_remedy(function):
    with pytest.raises((TypeError, ValueError), match=r"from bayesviz\.symbolic"):
        function(x + 1)


@pytest.mark.parametrize("three", [np.float64(3), np.int64(3), sp.Integer(3)])
@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "pow"])
def test_their_numbers_may_come_first(name, three):
    operation = getattr(operator, name)
    assert operation(three, x).function(x)(2.0) == pytest.approx(operation(3, 2))


def test_an_array_may_multiply_a_vector():
    v = vector("v")
    assert (np.array([[1, 2], [3, 4]]) @ v).function(v)([1, 10]).tolist() == [21, 43]
