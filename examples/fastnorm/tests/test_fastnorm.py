import fastnorm
import numpy as np


def test_rms_norm_follows_its_formula():
    x, weight = np.arange(6.0).reshape(2, 3), np.array([1.0, 2.0, 3.0])

    expected = x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-6) * weight

    np.testing.assert_allclose(fastnorm.rms_norm(x, weight), expected)
