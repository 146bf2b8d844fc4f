"""The peer of `sluice-bench heal`, which carries a copy of this script: one tick's diffusion alone.

Its argument is a Request in JSON, and it prints a list of References.
"""

import importlib
import json
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from peer_timing import Reference, print_references, time_calls

Array = Any  # of NumPy or of CuPy, which are imported only when they are asked for


@dataclass
class Request:
    library: str  # cupy or scipy
    shape: list[int]
    sigmas: list[float]  # one for each chemical, in patches
    cores: int
    repeat: int  # 0 for enough


class Chemicals:
    """Each is 1 everywhere, but for twice that in a corner."""

    def __init__(self, request: Request, arrays: str, filters: str) -> None:
        self.sigmas = request.sigmas
        self.gaussian = importlib.import_module(filters).gaussian_filter
        ones = importlib.import_module(arrays).ones
        self.fields: list[Array] = [ones(request.shape, "float32") for _ in self.sigmas]
        for field in self.fields:
            field[:8, :8, :8] = 2

    def spread(self, index: int) -> None:
        self.fields[index] = self.gaussian(self.fields[index], self.sigmas[index], mode="reflect")

    def masses(self) -> list[float]:
        return [float(field.sum(dtype="float64")) for field in self.fields]

    def time(self, tick: Callable[[], object], repeat: int) -> Reference:
        before = self.masses()
        timing = time_calls(tick, repeat)
        error = max(abs(new / old - 1) for old, new in zip(before, self.masses(), strict=True))
        if not error <= 1e-6 * (10 + len(timing["calls"])):
            raise SystemExit(f"the peer's diffusion changed a chemical's mass by {error:.1e}")
        return timing


def scipy_references(request: Request) -> Iterator[Reference]:
    chemicals = Chemicals(request, "numpy", "scipy.ndimage")
    indices = range(len(request.sigmas))
    with ThreadPoolExecutor(request.cores) as pool:
        timing = chemicals.time(lambda: list(pool.map(chemicals.spread, indices)), request.repeat)
    yield {"label": "SciPy, diffusion alone", "note": f"with {request.cores} threads", **timing}


def cupy_references(request: Request) -> Iterator[Reference]:
    runtime = importlib.import_module("cupy").cuda.runtime
    chemicals = Chemicals(request, "cupy", "cupyx.scipy.ndimage")

    def tick() -> None:
        for index in range(len(request.sigmas)):
            chemicals.spread(index)
        runtime.deviceSynchronize()

    timing = chemicals.time(tick, request.repeat)
    yield {"label": "CuPy, diffusion alone", "note": "on the card", **timing}


def main() -> None:
    request = Request(**json.loads(sys.argv[1]))
    if request.library == "cupy":
        print_references("CuPy", cupy_references(request))
    else:
        print_references("SciPy", scipy_references(request))


if __name__ == "__main__":
    main()
