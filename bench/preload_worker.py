"""One process of preload.py. It answers each line of JSON on its input with one on its output."""

import ctypes
import json
import statistics
import sys
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Product = Callable[[Matrix, Matrix], Matrix]

PAGE = 4096
ROWS_A_TASK = 256
WARM_UP_ORDER = 2048
THREADED_ORDER, SETTLING_SECONDS = 96, 0.06


def page_aligned(order: int) -> Matrix:
    """Or two processes would differ by where their arrays happen to lie."""
    spare = np.empty(order * order + PAGE // 8)
    first = -spare.ctypes.data % PAGE // 8
    return spare[first : first + order * order].reshape(order, order)


def random_matrix(order: int, seed: int) -> Matrix:
    matrix = page_aligned(order)

    def fill(row: int) -> None:
        rows = matrix[row : row + ROWS_A_TASK]
        np.random.default_rng([seed, row]).random(out=rows)
        rows -= 0.5

    with ThreadPoolExecutor() as pool:
        list(pool.map(fill, range(0, order, ROWS_A_TASK)))
    return matrix


@lru_cache(maxsize=1)
def operands(order: int) -> tuple[Matrix, Matrix, Matrix]:
    return random_matrix(order, 1), random_matrix(order, 2), page_aligned(order)


def verify(a: Matrix, b: Matrix, c: Matrix) -> None:
    """By a random vector and GEMV, which no preloaded library replaces."""
    x = np.random.default_rng(3).uniform(0.5, 1, len(a))
    expected = a @ (b @ x)
    error = np.linalg.norm(c @ x - expected) / np.linalg.norm(expected)
    if not error < 1e-11:
        raise SystemExit(f"the product is wrong by {error:.1e}")


def fortran_product(library: str) -> Product:
    """Like `a @ b`, it allocates its result."""
    dgemm = ctypes.CDLL(library).dgemm_
    dgemm.restype = None

    def multiply(a: Matrix, b: Matrix) -> Matrix:
        c = np.empty_like(a)
        n = ctypes.byref(ctypes.c_int(len(a)))
        one, zero = (ctypes.byref(ctypes.c_double(value)) for value in (1, 0))
        at_a, at_b, at_c = (ctypes.c_void_p(matrix.ctypes.data) for matrix in (a, b, c))
        dgemm(b"N", b"N", n, n, n, one, at_b, n, at_a, n, zero, at_c, n)
        return c

    return multiply


def time_products(order: int, repeat: int, library: str | None) -> list[float]:
    multiply: Product = fortran_product(library) if library else np.matmul
    a, b, _ = operands(order)
    corner = a[:WARM_UP_ORDER, :WARM_UP_ORDER].copy()
    multiply(corner, corner.copy())
    times: list[float] = []
    for _call in range(repeat):
        start = time.perf_counter()
        c = multiply(a, b)
        times.append(time.perf_counter() - start)
        verify(a, b, c)
        del c
    return times


def time_batches(order: int, batches: int, calls: int) -> float:
    a, b, c = operands(order)
    names = {"matmul": np.matmul, "a": a, "b": b, "c": c}
    timer = timeit.Timer("matmul(a, b, c)", globals=names)
    # Threads that have just been continued may share a core, and then a call takes whole ticks.
    settled = time.perf_counter() + (SETTLING_SECONDS if order >= THREADED_ORDER else 0)
    while time.perf_counter() < settled:
        timer.timeit(1)
    c.fill(0)
    seconds = statistics.median(timer.repeat(batches, calls)) / calls
    verify(a, b, c)
    return seconds


def has_started_cuda() -> bool:
    return "libcuda.so" in Path("/proc/self/maps").read_text()


def main() -> None:
    requests: dict[str, Callable[..., object]] = {
        function.__name__: function for function in (time_products, time_batches, has_started_cuda)
    }
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print("answer", json.dumps(requests[name](*arguments)), flush=True)


if __name__ == "__main__":
    main()
