"""Tables that are formatted in several batches and pieces, against h5py's reading of the source."""

import os
import resource
import subprocess

import h5py
import numpy as np
from rig import attempt, correlate
from scipy import sparse

BATCH = 1 << 17  # entries
EXPORT = "sluice export {} --host-memory 256K --threads 3 -o out.csv --force"


def prepare():
    attempt("generate bold --shape 14,14,12 --frames 40 -o bold.h5").check_returncode()
    return correlate("bold.h5 --density 0.01")[1]["voxels"]


def replace_matrix(rows):
    """Runs of rows are empty at both ends, and before the row that starts the second batch."""
    random = np.random.default_rng(1)
    lengths = np.full(rows, 512)
    lengths[:3] = lengths[-3:] = lengths[259:263] = lengths[300::7] = 0
    assert lengths[:259].sum() == BATCH and lengths.sum() > 2 * BATCH
    indices = np.concatenate([np.sort(random.choice(rows, n, replace=False)) for n in lengths])
    parts = random.normal(size=len(indices)).astype("f4"), indices, np.r_[0, lengths.cumsum()]
    with h5py.File("out.h5", "r+") as file:
        file["matrix"].attrs["triangle"] = "full"
        for name, values in zip(("data", "indices", "indptr"), parts, strict=True):
            del file["matrix"][name]
            file["matrix"][name] = values
    return sparse.csr_array(parts, (rows, rows)).tocoo()


def exported(source):
    """The table's numbers. Wherever a write then fails, the export fails and keeps the old file."""
    call = EXPORT.format(source).split()
    subprocess.run(call, check=True, stdout=subprocess.DEVNULL)
    size, names = os.path.getsize("out.csv"), set(os.listdir())
    for limit in size // 2, size - 1:
        cut = subprocess.run(
            call,
            capture_output=True,
            text=True,
            preexec_fn=lambda n=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (n, n)),
        )
        assert cut.returncode == 1 and "File too large" in cut.stderr, cut
        assert os.path.getsize("out.csv") == size and set(os.listdir()) == names
    return np.loadtxt("out.csv", delimiter=",", skiprows=1)


def test_edges():
    voxels = prepare()
    edges = replace_matrix(len(voxels))
    table = exported("out.h5")
    assert np.array_equal(table[:, :2], np.c_[edges.row, edges.col])
    assert np.array_equal(table[:, 2].astype("f4"), edges.data)
    assert np.array_equal(table[:, 3:], np.c_[voxels[edges.row], voxels[edges.col]])


def test_maps():
    voxels = prepare()
    values = np.random.default_rng(2).normal(size=(len(voxels), 100))
    values[::5] = np.nan
    assert values.nbytes > 2 * 256 * 1024
    with h5py.File("out.h5", "r+") as file:
        file["maps"] = values
    table = exported("out.h5:/maps")
    assert np.array_equal(table[:, :4], np.c_[np.arange(len(voxels)), voxels])
    assert np.array_equal(table[:, 7:], values, equal_nan=True)
