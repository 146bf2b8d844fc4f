"""Small runs of the long commands, which keep their progress many times."""

import json
import os
import subprocess

import h5py
import numpy as np
from flow_rig import BLOOD, succeed, write
from rig import attempt

OUT_OF_TIME = 75
AT_ONCE = "--time-limit 0.001s"  # which allows one part
RECORD = "out.h5.partial-record"
CHECKPOINT = "out.checkpoint.h5"


def gemm():
    """Its products are exact, so every cut gives NumPy's bits."""
    random = np.random.default_rng(1)
    a, b, c = (
        random.integers(-4, 5, shape) * 1.0 for shape in ((700, 600), (500, 600), (700, 500))
    )
    write("in.h5", a=a, b=b, c=c)
    line = "gemm in.h5:/a in.h5:/b --trans-b --c in.h5:/c --beta 2 --tile 128"
    return f"{line} --record-every 0.002s", {"C": a @ b.T + 2 * c}


def unbroken(line):
    succeed(line, "-o whole.h5 --force")
    return contents("whole.h5")


def track(options="", shape="24,16,6", samples=200):
    succeed(f"generate dwi --shape {shape} -o d.h5")
    succeed("fibres d.h5 --bvals d.bvals --bvecs d.bvecs --mask d.h5:/mask -o in.h5")
    line = f"track in.h5 --samples {samples} {options}"
    return f"{line} --record-every 0.02s", unbroken(line)


def track_regions():
    return track("--atlas d.h5:/atlas")


def heal():
    line = "heal --size 16,24,24 --ticks 24 --snapshot-every 8 --snapshot-step 4"
    return f"{line} --checkpoint-every 4", unbroken(line)


def flow():
    line = f"flow {BLOOD} --reproducible --end-time 0.08 --set sample_interval=0.01"
    return f"{line} --checkpoint-every 2", unbroken(line)


def contents(path):
    """Every dataset but those of timings, and the attributes of a matrix."""
    found = {}

    def read(name, part):
        if isinstance(part, h5py.Dataset) and "latenc" not in name:
            found[name] = part[()]
        if name == "matrix":
            found.update({f"@{key}": value for key, value in part.attrs.items()})

    with h5py.File(path) as file:
        file.visititems(read)
    return found


def assert_output(expected):
    found = contents("out.h5")
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_array_equal(found[name], values, name)


def remains():
    names = [name for _, _, names in os.walk(".") for name in names]
    return sorted(name for name in names if ".partial-" in name or name == CHECKPOINT)


def next_call(line):
    """As the manual has it: the same command, and --resume if there is a checkpoint."""
    return f"{line} -o out.h5 --force" + (f" --resume {CHECKPOINT}" * os.path.exists(CHECKPOINT))


def start(line):
    words = ["sluice", *next_call(line).split()]
    return subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def stop(line, ranks=None):
    result = attempt(next_call(line), AT_ONCE, ranks=ranks)
    assert result.returncode == OUT_OF_TIME and not result.stdout, result
    assert result.stderr.count("to go on, run the same command") == 1, result.stderr
    assert remains() and not os.path.exists("out.h5")
    return result.stderr


def finish(line, expected, ranks=None):
    """Returns the summary and the messages."""
    result = attempt(next_call(line), "--json", ranks=ranks)
    assert result.returncode == 0, result.stderr
    assert_output(expected)
    assert not remains(), remains()
    os.remove("out.h5")
    return json.loads(result.stdout), result.stderr
