"""The peers of `sluice-bench correlate`, which carries a copy of this script.

Its argument is a Request in JSON, and it prints a list of References. Each peer goes from the
series in ordinary host memory to a CSR matrix there, a strip of rows at a time.
"""

import importlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from peer_timing import Reference, print_references, time_calls

Array = Any  # of NumPy or of PyTorch, which are imported only when they are asked for
Piece = tuple[Array, Array, Array]  # of a strip: each row's count, the columns and the values
Selection = Callable[[Array, int], Piece]  # from a strip and its first row

SAMPLED_ROWS = 200


@dataclass
class Request:
    library: str  # torch or numpy
    device: str  # as PyTorch names it
    descriptor: int  # of an open file that holds the series as f32
    voxels: int
    frames: int
    results: list[str]  # threshold or top-k
    threshold: float
    k: int
    cores: int
    repeat: int  # 0 for enough


class Peer:
    """What NumPy and PyTorch spell alike."""

    blocks: tuple[int, ...]

    def __init__(self, request: Request, library: Any) -> None:
        self.request, self.library = request, library

    def standardise(self, bold: Array) -> Array:
        raise NotImplementedError

    def strip_buffer(self, size: int) -> Array:
        raise NotImplementedError

    def selections(self, result: str) -> dict[str, Selection]:
        raise NotImplementedError

    def to_host(self, array: Array) -> Array:
        return array

    def correlate(self, z: Array, rows: int, upper: bool, block: int, select: Selection) -> Piece:
        """Of the first `rows` rows. It gives indptr without its leading 0."""
        buffer = self.strip_buffer(min(block, rows) * len(z))
        pieces = []
        for first in range(0, rows, block):
            left, right = z[first : first + block], z[first if upper else 0 :]
            strip = buffer[: len(left) * len(right)].reshape(len(left), len(right))
            self.library.matmul(left, right.T, out=strip)
            pieces.append(select(strip, first))
        counts, indices, data = (
            self.to_host(self.library.concatenate(parts)) for parts in zip(*pieces, strict=True)
        )
        return counts.cumsum(), indices, data


class NumPy(Peer):
    blocks = (256, 512, 1024, 2048)

    def standardise(self, bold: Array) -> Array:
        z = bold - bold.mean(axis=1, keepdims=True)
        z /= self.library.sqrt(self.library.einsum("ij,ij->i", z, z))[:, None]
        return z

    def strip_buffer(self, size: int) -> Array:
        return self.library.empty(size, "float32")

    def selections(self, result: str) -> dict[str, Selection]:
        return {"argpartition": self.top_k} if result == "top-k" else {"flatnonzero": self.flat}

    def flat(self, strip: Array, first: int) -> Piece:
        numpy, (height, width) = self.library, strip.shape
        keep = strip > self.request.threshold
        keep[:, :height] = numpy.triu(keep[:, :height], 1)
        places = numpy.flatnonzero(keep)
        rows, columns = numpy.divmod(places, width)
        counts = numpy.bincount(rows, minlength=height)
        return counts, (columns + first).astype("int32"), strip.reshape(-1)[places]

    def top_k(self, strip: Array, first: int) -> Piece:
        numpy, k = self.library, self.request.k
        numpy.fill_diagonal(strip[:, first:], -2)
        columns = numpy.sort(numpy.argpartition(strip, -k, axis=1)[:, -k:], axis=1)
        values = numpy.take_along_axis(strip, columns, axis=1)
        return numpy.full(len(strip), k), columns.astype("int32").ravel(), values.ravel()


class PyTorch(Peer):
    blocks = (1024, 2048, 4096, 8192)

    def standardise(self, bold: Array) -> Array:
        z = self.library.from_numpy(bold).to(self.request.device, copy=True)
        z -= z.mean(dim=1, keepdim=True)
        z /= z.norm(dim=1, keepdim=True)
        return z

    def strip_buffer(self, size: int) -> Array:
        return self.library.empty(size, device=self.request.device)

    def selections(self, result: str) -> dict[str, Selection]:
        if result == "top-k":
            return {"topk": self.top_k}
        return {"nonzero": self.pairs, "flat nonzero": self.flat}

    def to_host(self, array: Array) -> Array:
        return array.cpu().numpy()

    def above(self, strip: Array) -> Array:
        keep = strip > self.request.threshold
        keep[:, : len(strip)].triu_(1)
        return keep

    def counts(self, rows: Array, height: int) -> Array:
        """Unlike bincount(), this does not wait for the card."""
        edges = self.library.arange(height + 1, device=rows.device)
        return self.library.searchsorted(rows.contiguous(), edges).diff()

    def pairs(self, strip: Array, first: int) -> Piece:
        rows, columns = self.above(strip).nonzero(as_tuple=True)
        return self.counts(rows, len(strip)), columns.int() + first, strip[rows, columns]

    def flat(self, strip: Array, first: int) -> Piece:
        height, width = strip.shape
        places = self.above(strip).view(-1).nonzero().view(-1)
        columns = (places % width).int() + first
        return self.counts(places // width, height), columns, strip.view(-1)[places]

    def top_k(self, strip: Array, first: int) -> Piece:
        strip.diagonal(first).fill_(-2)
        columns = strip.topk(self.request.k, dim=1, sorted=False).indices.sort(dim=1).values
        counts = columns.new_full((len(strip),), self.request.k)
        return counts, columns.int().reshape(-1), strip.gather(1, columns).reshape(-1)


def largest_error(bold: Array, matrix: Piece) -> float:
    """Of the values that evenly spaced rows keep, against f64."""
    numpy = importlib.import_module("numpy")
    ends, indices, data = matrix
    error = 0.0
    for row in range(0, len(bold), max(1, len(bold) // SAMPLED_ROWS)):
        kept = slice(ends[row - 1] if row else 0, ends[row])
        z = bold[numpy.append(row, indices[kept])].astype("float64")
        z -= z.mean(axis=1, keepdims=True)
        z /= numpy.linalg.norm(z, axis=1, keepdims=True)
        error = max(error, float(abs(z[1:] @ z[0] - data[kept]).max(initial=0)))
    return error


def search(peer: Peer, bold: Array, result: str) -> list[Reference]:
    """Each block size and style, on as many rows as the largest block has."""
    z = peer.standardise(bold)
    # PyTorch cannot select among more than 2^31 elements at once.
    blocks = [block for block in peer.blocks if block * len(z) < 1 << 31] or [peer.blocks[0]]
    trials = []
    for block in blocks:
        for style, select in peer.selections(result).items():
            rows = min(len(z), blocks[-1])
            part = partial(peer.correlate, z, rows, result == "threshold", block, select)
            trials.append({"block": block, "style": style, **time_calls(part, 1)})
    return trials


def measure(peer: Peer, bold: Array, result: str, label: str) -> Reference:
    trials = search(peer, bold, result)
    best = min(trials, key=lambda trial: float(trial["seconds"]))
    select = peer.selections(result)[best["style"]]
    matrices: list[Piece] = []  # the first call's

    def host_to_host() -> Piece:
        z = peer.standardise(bold)
        matrix = peer.correlate(z, len(z), result == "threshold", best["block"], select)
        if not matrices:
            matrices.append(matrix)
        return matrix

    timing = time_calls(host_to_host, peer.request.repeat)
    edges, error = len(matrices[0][2]), largest_error(bold, matrices[0])
    note = f"{best['style']} in blocks of {best['block']}; {edges} edges, error {error:.1e}"
    figures = {"result": result, "edges": edges, "error": error, "trials": trials, **timing}
    return {"label": f"{label}, {result}", "peer": label, "note": note, **figures}


def references(request: Request) -> Iterator[Reference]:
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ[variable] = str(request.cores)
    numpy, library = (importlib.import_module(name) for name in ("numpy", request.library))
    with open(request.descriptor, "rb") as file:
        file.seek(0)
        bold = numpy.fromfile(file, "float32").reshape(request.voxels, request.frames)
    if request.library == "torch" and request.device != "cpu" and not library.cuda.is_available():
        yield {"label": "PyTorch", "note": "this PyTorch has no CUDA"}
        return
    for result in request.results:
        if request.library == "numpy":
            yield measure(NumPy(request, library), bold, result, "NumPy")
            continue
        for precision in ("FP32", "TF32"):
            library.backends.cuda.matmul.allow_tf32 = precision == "TF32"
            yield measure(PyTorch(request, library), bold, result, f"PyTorch {precision}")


def main() -> None:
    request = Request(**json.loads(sys.argv[1]))
    print_references("PyTorch" if request.library == "torch" else "NumPy", references(request))


if __name__ == "__main__":
    main()
