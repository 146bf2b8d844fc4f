"""The peer of `sluice-bench flow`, which carries a copy of this script: the same scheme, plainly.

Its argument is a Request in JSON, and it prints a list of References.
"""

import importlib
import json
import math
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from peer_timing import Reference, print_references

Array = Any  # of NumPy or of CuPy, which are imported only when they are asked for
AXES = range(3)


@dataclass
class Request:
    library: str  # cupy or numpy
    edge: int
    viscosity: float
    time_step: float
    warm_up: int
    steps: int


class Vortex:
    """Taylor and Green's, in a periodic box. A component lies on the low face of its cell."""

    def __init__(
        self, library: str, shape: Sequence[int], spacing: float, viscosity: float, time_step: float
    ) -> None:
        xp = self.xp = importlib.import_module(library)
        self.spacing, self.viscosity, self.time_step = spacing, viscosity, time_step
        turns = [2 * math.pi * xp.arange(length) / length for length in shape]
        z, y, x = xp.ix_(*turns)
        cos_z, cos_y, cos_x = xp.ix_(*[xp.cos(turn + math.pi / len(turn)) for turn in turns])
        waves = (z, y, x[..., : shape[2] // 2 + 1])
        eigenvalues = sum((2 * xp.cos(wave) - 2) / spacing**2 for wave in waves)
        self.inverse = 1 / xp.where(eigenvalues == 0, math.inf, eigenvalues)
        self.pressure = xp.zeros(shape)
        start = [xp.zeros(shape), -cos_x * xp.sin(y) * cos_z, xp.sin(x) * cos_y * cos_z]
        self.velocity, _ = self.project(start)
        self.guess = self.velocity
        self.span = time_step  # the first step is Euler's

    def before(self, field: Array, axis: int) -> Array:
        return self.xp.roll(field, 1, axis)

    def after(self, field: Array, axis: int) -> Array:
        return self.xp.roll(field, -1, axis)

    def project(self, velocity: list[Array]) -> tuple[list[Array], Array]:
        """The part with no divergence, and the potential of the rest."""
        outflow = sum(self.after(velocity[axis], axis) - velocity[axis] for axis in AXES)
        spectrum = self.xp.fft.rfftn(outflow / self.spacing) * self.inverse
        potential = self.xp.fft.irfftn(spectrum, self.pressure.shape, tuple(AXES))
        slopes = ((potential - self.before(potential, axis)) / self.spacing for axis in AXES)
        return [part - slope for part, slope in zip(velocity, slopes, strict=True)], potential

    def acceleration(self, component: int) -> Array:
        own = self.guess[component]
        inflow = self.before(self.pressure, component) - self.pressure
        for axis in AXES:
            behind = self.before(own, axis)
            carrier = self.guess[axis] + self.before(self.guess[axis], component)
            flux = 0.25 * (own + behind) * carrier - self.viscosity / self.spacing * (own - behind)
            inflow += flux - self.after(flux, axis)
        return inflow / self.spacing

    def step(self) -> None:
        """The two-step backward difference, with the forces of the extrapolated velocity."""
        old, span = self.velocity, self.span
        tentative = [(self.guess[c] + 2 * old[c]) / 3 + span * self.acceleration(c) for c in AXES]
        self.velocity, potential = self.project(tentative)
        self.pressure += potential / span
        self.guess = [2 * self.velocity[c] - old[c] for c in AXES]
        self.span = 2 * self.time_step / 3

    def advance(self, steps: int) -> None:
        for _ in range(steps):
            self.step()
        float(self.pressure[0, 0, 0])  # waits for a card

    def energy(self) -> float:
        return sum(float((part * part).mean()) for part in self.velocity) / 2


def references(request: Request, label: str) -> Iterator[Reference]:
    shape, spacing = [request.edge] * 3, 2 * math.pi / request.edge
    vortex = Vortex(request.library, shape, spacing, request.viscosity, request.time_step)
    vortex.advance(request.warm_up)
    start = time.perf_counter()
    vortex.advance(request.steps)
    seconds = time.perf_counter() - start
    note = f"{1e3 * seconds / request.steps:.3g} ms a step"
    yield {"label": label, "note": note, "seconds": seconds, "energy": vortex.energy()}


def main() -> None:
    request = Request(**json.loads(sys.argv[1]))
    label = "CuPy" if request.library == "cupy" else "NumPy"
    print_references(label, references(request, label))


if __name__ == "__main__":
    main()
