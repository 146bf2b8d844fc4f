"""Checks NumPy, and SciPy if asked, against sums that use no BLAS."""

import multiprocessing
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

warnings.simplefilter("error", RuntimeWarning)
random = np.random.default_rng(1)


def matrix(rows, columns, dtype):
    real, imaginary = random.integers(-4, 5, (2, rows, columns))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def product(a, b):
    return (a[:, :, None] * b[None, :, :]).sum(axis=1)


def assert_close(found, expected):
    assert abs(found - expected).max() <= 500 * np.finfo(found.dtype).eps * abs(expected).max()


def is_exact(a, b):
    return np.array_equal(a @ b, product(a, b))


def check_numpy(dtype):
    a, b = matrix(70, 50, dtype), matrix(50, 60, dtype)
    assert is_exact(a, b) and is_exact(b.T, a.T) and is_exact(a, a.T)
    assert is_exact(a[3:, 5:45], np.asfortranarray(b)[:40, 7:])
    positive = product(a, a.conj().T) + np.eye(70, dtype=dtype)
    factor = np.linalg.cholesky(positive)
    assert_close(product(factor, factor.conj().T), positive)
    logarithm = 2 * np.log(factor.diagonal().real).sum()
    assert abs(np.linalg.slogdet(positive)[1] - logarithm) < 1e-4 * logarithm
    positive[40, 40] = -1
    np.testing.assert_raises(np.linalg.LinAlgError, np.linalg.cholesky, positive)


def check_scipy(dtype):
    from scipy import linalg

    a, b = matrix(60, 60, dtype), matrix(60, 40, dtype)
    gemm, symm, trmm, trsm = linalg.get_blas_funcs(("gemm", "symm", "trmm", "trsm"), (a,))
    upper = np.triu(a) + 100 * np.eye(60, dtype=dtype)
    assert np.array_equal(gemm(2, a, b, trans_a=2), 2 * product(a.conj().T, b))
    assert np.array_equal(symm(1, a, b), product(np.triu(a) + np.triu(a, 1).T, b))
    assert np.array_equal(trmm(1, a, b), product(np.triu(a), b))
    assert_close(trsm(1, upper, product(upper, b)), b)
    permutation, lower, upper = linalg.lu(b)
    assert_close(product(permutation, product(lower, upper)), b)


def main():
    for dtype in np.float32, np.float64, np.complex64, np.complex128:
        check_numpy(dtype)
        if "scipy" in sys.argv:
            check_scipy(dtype)
    factors = [matrix(50, 50, float) for _ in range(9)]
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(is_exact, factors, factors[1:]))
    with multiprocessing.get_context("fork").Pool(2) as children:
        assert all(children.starmap(is_exact, pairwise(factors)))


main()
