"""The peer of `sluice-bench track`, which carries a copy of this script.

Its argument is a Request in JSON, and it prints a list of References. Only tckgen is timed.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from peer_timing import Reference, print_references, time_calls

LABEL = "tckgen iFOD1"


@dataclass
class Request:
    library: str
    dwi: str
    mask: str
    bvals: str
    bvecs: str
    directory: str  # for its own files
    step: float  # in millimetres
    samples: int  # from each voxel of the mask
    cores: int
    repeat: int  # 0 for enough


def measure(request: Request, folder: str) -> Reference:
    def run(*words: object) -> str:
        call = [*map(str, words), "-quiet", "-force", "-nthreads", str(request.cores)]
        return subprocess.check_output(call, cwd=folder, text=True)

    names = request.dwi, request.mask, request.bvals, request.bvecs
    dwi, mask, bvals, bvecs = (Path(name).absolute() for name in names)
    scan = ["-fslgrad", bvecs, bvals, "-mask", mask]
    run("dwi2response", "fa", dwi, "response.txt", "-number", 100, *scan)
    run("dwi2fod", "csd", dwi, "response.txt", "fod.mif", *scan)
    # With no least length, every millimetre that it tracks is in the file.
    limits = ["-algorithm", "iFOD1", "-step", request.step, "-minlength", 0, "-select", 0]
    seeds = ["-mask", mask, "-seed_random_per_voxel", mask, request.samples]
    timing = time_calls(lambda: run("tckgen", "fod.mif", "t.tck", *limits, *seeds), request.repeat)
    said = run("tckstats", "t.tck", "-output", "mean", "-output", "count")
    mean, count = map(float, said.split())
    note = f"{count:.0f} streamlines of {mean:.1f} mm on {request.cores} cores"
    return {"label": LABEL, "note": note, "kilometres": 1e-6 * mean * count, **timing}


def references(request: Request) -> Iterator[Reference]:
    if not shutil.which("tckgen"):
        yield {"label": LABEL, "note": "tckgen is not on the PATH"}
        return
    with tempfile.TemporaryDirectory(dir=request.directory) as folder:
        yield measure(request, folder)


if __name__ == "__main__":
    print_references(LABEL, references(Request(**json.loads(sys.argv[1]))))
