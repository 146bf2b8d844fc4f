"""One process of preload.py. It answers each line of JSON on its input with one on its output."""

import ctypes
import itertools
import json
import math
import sys
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Product = Callable[[Matrix, Matrix], Matrix]

PAGE = 4096
ROWS_A_TASK = 256
WARM_UP_ORDER = 2048
BATCH_SECONDS, LEAST_ROUNDS = 5e-4, 6
GEMM_NAMES = ("scipy_cblas_dgemm64_", "cblas_dgemm64_", "cblas_dgemm")
ROW_MAJOR, NO_TRANS = 101, 111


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


def numpy_gemm() -> tuple[str, str]:
    """The file of the BLAS that NumPy has loaded, and its name for cblas_dgemm."""
    mapped = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
    for path in sorted(path for path in mapped if "blas" in Path(path).name):
        for name in GEMM_NAMES:
            if "sluice" not in Path(path).name and hasattr(ctypes.CDLL(path), name):
                return path, name
    raise SystemExit("NumPy's BLAS has none of " + ", ".join(GEMM_NAMES))


def time_rounds(order: int, drop_in: str, seconds: float) -> list[list[float]]:
    """Seconds a call in each round: of the host BLAS, of the host again, and of the drop-in."""
    host, name = numpy_gemm()
    a, b, c = operands(order)
    n = ctypes.c_int64(order)
    at_a, at_b, at_c = (ctypes.c_void_p(matrix.ctypes.data) for matrix in (a, b, c))
    arguments = (ROW_MAJOR, NO_TRANS, NO_TRANS, n, n, n, ctypes.c_double(1), at_a, n, at_b, n)
    timers = []
    for library in (host, host, drop_in):
        gemm = getattr(ctypes.CDLL(library), name)
        timers.append(timeit.Timer(partial(gemm, *arguments, ctypes.c_double(0), at_c, n)))
        c.fill(0)
        call_seconds = min(timers[-1].repeat(3, 1))
        verify(a, b, c)
    calls = math.ceil(BATCH_SECONDS / call_seconds)
    rounds: list[list[float]] = []
    end = time.monotonic() + seconds
    for turns in itertools.cycle(itertools.permutations(range(len(timers)))):
        if len(rounds) >= LEAST_ROUNDS and time.monotonic() > end:
            break
        times = {turn: timers[turn].timeit(calls) / calls for turn in turns}
        rounds.append([times[turn] for turn in sorted(times)])
    return rounds


def has_started_cuda() -> bool:
    return "libcuda.so" in Path("/proc/self/maps").read_text()


def main() -> None:
    requests: dict[str, Callable[..., object]] = {
        function.__name__: function for function in (time_products, time_rounds, has_started_cuda)
    }
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print("answer", json.dumps(requests[name](*arguments)), flush=True)


if __name__ == "__main__":
    main()
