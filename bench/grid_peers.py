"""The peers of `sluice-bench poisson` and `fft`, which carries a copy of this script.

Its argument is a Request in JSON, and it prints a list of References.
"""

import importlib
import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from peer_timing import Reference, print_references, time_calls

Array = Any  # of NumPy or of CuPy, which are imported only when they are asked for
Operation = Callable[[Array], Array]

PAGE = 64 << 10
NUMBERS_A_TASK = 1 << 20
# The transforms that diagonalise the stencil, for each pair of boundary letters.
POISSON_PAIRS = {"pp": ("rfftn", "irfftn"), "nn": ("dctn", "idctn"), "dd": ("dstn", "idstn")}


@dataclass
class Request:
    library: str  # cupy or scipy
    job: str  # fftn, ifftn, rfftn, irfftn, or a key of POISSON_PAIRS
    shape: list[int]  # in real space
    type: str  # f32 or f64
    memories: list[str]  # of the rows that it is compared with
    cores: int
    host_room: int  # in bytes
    repeat: int  # 0 for enough

    @property
    def real(self) -> str:
        return "float32" if self.type == "f32" else "float64"

    @property
    def input_shape(self) -> list[int]:
        return [*self.shape[:-1], self.shape[-1] // 2 + 1] if self.job == "irfftn" else self.shape

    @property
    def input_type(self) -> str:
        if self.job in ("fftn", "ifftn", "irfftn"):
            return "complex64" if self.type == "f32" else "complex128"
        return self.real


def host_array(shape: list[int], dtype: str) -> Array:
    """On pages of its own, so that it can be pinned."""
    numpy = importlib.import_module("numpy")
    size = math.prod(shape) * numpy.dtype(dtype).itemsize
    spare = numpy.empty(size + 2 * PAGE, "uint8")
    first = -spare.ctypes.data % PAGE
    return spare[first : first + size].view(dtype).reshape(shape)


def noise(request: Request, host_copies: int) -> Array:
    """The time of a transform does not depend on its data."""
    numpy = importlib.import_module("numpy")
    size = math.prod(request.input_shape) * numpy.dtype(request.input_type).itemsize
    if host_copies * size > request.host_room:
        raise MemoryError("the host has no room beside the benchmark's own fields")
    array = host_array(request.input_shape, request.input_type)
    numbers = array.reshape(-1).view(request.real)

    def fill(first: int) -> None:
        part = numbers[first : first + NUMBERS_A_TASK]
        numpy.random.default_rng(first).random(out=part, dtype=request.real)
        part -= 0.5

    with ThreadPoolExecutor(request.cores) as pool:
        list(pool.map(fill, range(0, numbers.size, NUMBERS_A_TASK)))
    return array


def transform(fft: Any, name: str, request: Request, **options: object) -> Operation:
    if name == "irfftn":
        options["s"] = tuple(request.shape)
    return partial(getattr(fft, name), axes=tuple(range(len(request.shape))), **options)


def scipy_references(request: Request) -> Iterator[Reference]:
    """For Poisson, the two transforms alone: less work than a solve."""
    fft = importlib.import_module("scipy.fft")
    names = POISSON_PAIRS.get(request.job, (request.job,))
    steps = [
        transform(fft, name, request, workers=request.cores, overwrite_x=index > 0)
        for index, name in enumerate(names)
    ]
    source = noise(request, host_copies=4 if "irfftn" in names else 2)

    def run() -> Array:
        result = source
        for step in steps:
            result = step(result)
        return result

    note = f"{' and '.join(names)} with {request.cores} workers"
    yield {"label": "SciPy", "place": "malloc", "note": note, **time_calls(run, request.repeat)}


def inverse_eigenvalues(cupy: Any, request: Request) -> Array:
    total = cupy.zeros((), request.real)
    for axis, edge in enumerate(request.shape):
        is_half = request.job == "pp" and axis == len(request.shape) - 1
        modes = cupy.arange(edge // 2 + 1 if is_half else edge) + int(request.job == "dd")
        angles = modes * (math.pi / edge / (1 if request.job == "pp" else 2))
        total = total[..., None] - (4 * cupy.sin(angles) ** 2).astype(request.real)
    if request.job != "dd":
        total[(0,) * total.ndim] = math.inf
    return cupy.reciprocal(total, out=total)


def poisson_solver(cupy: Any, fft: Any, request: Request) -> Operation:
    forward, backward = POISSON_PAIRS[request.job]
    analyse = transform(fft, forward, request)
    synthesise = transform(fft, backward, request, overwrite_x=True)
    factors = inverse_eigenvalues(cupy, request)

    def solve(f: Array) -> Array:
        spectrum = analyse(f)
        spectrum *= factors
        return synthesise(spectrum)

    return solve


def verify_solution(request: Request, f: Array, u: Array) -> None:
    """By the stencil, on the inner cells of a corner."""
    if min(request.shape) < 3:
        return
    numpy = importlib.import_module("numpy")
    corner, inner = (slice(0, 16),) * u.ndim, (slice(1, -1),) * u.ndim
    near = u[corner].get().astype("float64")
    residual = f[corner].get() - (0 if request.job == "dd" else float(f.mean()))
    for axis in range(u.ndim):
        residual = residual - numpy.roll(near, 1, axis) - numpy.roll(near, -1, axis) + 2 * near
    error = abs(residual[inner]).max()
    if not error <= 1000 * numpy.finfo(request.real).eps * max(1, abs(near).max()):
        raise SystemExit(f"CuPy's solution is wrong by {error:.1e}")


def cupy_references(request: Request) -> Iterator[Reference]:
    cupy = importlib.import_module("cupy")
    fft = importlib.import_module("cupyx.scipy.fft")
    runtime = cupy.cuda.runtime
    is_poisson = request.job in POISSON_PAIRS
    from_host = request.memories != ["card"]
    given = cupy.empty(request.input_shape, request.input_type)
    source = noise(request, host_copies=2 if from_host else 1)
    given.set(source)
    work = (
        poisson_solver(cupy, fft, request) if is_poisson else transform(fft, request.job, request)
    )

    def on_card() -> Array:
        result = work(given)
        runtime.deviceSynchronize()
        return result

    timing = time_calls(on_card, request.repeat)
    result = on_card()
    if is_poisson:
        verify_solution(request, given, result)
    note = " and ".join(POISSON_PAIRS[request.job]) if is_poisson else "cuFFT"
    yield {"label": "CuPy, on the card", "place": "card", "note": note, **timing}
    if not from_host:
        return
    target = host_array(result.shape, result.dtype)
    del result

    def host_to_host() -> None:
        given.set(source)
        work(given).get(out=target)

    def time_pinning(action: Callable[[int, int], None]) -> float:
        start = time.perf_counter()
        for array in (source, target):
            action(array.ctypes.data, array.nbytes)
        return time.perf_counter() - start

    target.reshape(-1).view("uint8")[::4096] = 0  # or pinning would pay for its pages
    pinning = time_pinning(lambda address, size: runtime.hostRegister(address, size, 0))
    timing = time_calls(host_to_host, request.repeat)
    pinning += time_pinning(lambda address, _: runtime.hostUnregister(address))
    yield {"label": "CuPy, pinned first", "place": "pinned", **timing}
    seconds = pinning + timing["seconds"]
    yield {"label": "CuPy, malloc'd", "place": "malloc", "seconds": seconds}


def main() -> None:
    request = Request(**json.loads(sys.argv[1]))
    label, measure = {"cupy": ("CuPy", cupy_references), "scipy": ("SciPy", scipy_references)}[
        request.library
    ]
    print_references(label, measure(request))


if __name__ == "__main__":
    main()
