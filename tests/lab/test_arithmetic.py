import math

import numpy as np
import pytest

from ai.lab import arithmetic


def test_the_series_equal_the_librarys_functions():
    for x in np.geomspace(1e-9, 50, 200).tolist():
        assert arithmetic.exp(-x) == pytest.approx(math.exp(-x), rel=1e-5)
        assert arithmetic.log(x) == pytest.approx(math.log(x), abs=1e-12)
        assert arithmetic.tanh(x) == -arithmetic.tanh(-x) == pytest.approx(math.tanh(x), abs=1e-9)


@pytest.mark.parametrize("width", [1, 31, 32, 33, 100])
def test_sums_of_any_width(width):
    matrix = np.random.default_rng(0).integers(-9, 9, (4, width)).astype(np.float32)
    row = arithmetic.aligned(matrix[1])
    assert row.ctypes.data % 64 == 0
    assert arithmetic.dot(matrix[0], row) == matrix[0] @ matrix[1]
    arithmetic.sum_rows(matrix, np.array([0, 3], np.uint16), row)
    arithmetic.add_scaled(row, np.float32(-2), matrix[2])
    assert np.array_equal(row, matrix[0] + matrix[3] - 2 * matrix[2])
