"""Runs `sluice` in the current folder, and compares what it wrote."""

import json
import os
import re
import subprocess

import h5py
import nibabel
import numpy as np
from scipy import sparse

TOLERANCE = 1e-5


def launcher(ranks):
    """The words that start a program on that many ranks, or with no launcher for None."""
    script = os.path.join(os.path.dirname(__file__), "../../support/launch.sh")
    return ["timeout", "120", script, str(ranks)] if ranks else []


def attempt(*words, ranks=None):
    """Runs `sluice` with just these words, and returns the process, with its output as text."""
    call = [*launcher(ranks), "sluice", *" ".join(map(str, words)).split()]
    return subprocess.run(call, capture_output=True, text=True)


def per_task(ranks, script):
    """The words that run a shell script in each task, with its rank as $R."""
    return [*launcher(ranks), "sh", "-c", f"R=${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}; {script}"]


def in_each_task(ranks, script, **variables):
    call = per_task(ranks, script)
    return subprocess.run(call, capture_output=True, text=True, env=os.environ | variables)


def messages(process):
    """The first line of each that `sluice` printed, without progress and the launcher's own."""
    lines = process.stderr.splitlines()
    return [line for line in lines if re.match(r"sluice[\w ]*: (?!\d+%|working for)", line)]


def run(command, *words, ranks=None):
    """Returns the summary, and the output as a dictionary of arrays."""
    call = ["sluice", command, *" ".join(map(str, words)).split(), "-o", "out.h5", "--force"]
    call = [*launcher(ranks), *call, "--json"]
    said = subprocess.run(call, check=True, stdout=subprocess.PIPE).stdout
    parts = {}

    def read(path, part):
        if isinstance(part, h5py.Dataset):
            parts[path] = part.asstr()[()] if part.dtype.kind in "OS" else part[()]
        elif "indptr" in part:
            arrays = part["data"][:], part["indices"][:], part["indptr"][:]
            parts[path] = sparse.csr_array(arrays, shape=tuple(part.attrs["shape"]))
            assert parts[path].has_canonical_format

    with h5py.File("out.h5") as file:
        file.visititems(read)
    return json.loads(said), parts


def correlate(*words):
    return run("correlate", *words)


def load(path):
    """The rows of an image that are not zero throughout, in NumPy's order, and their voxels."""
    data = nibabel.load(path).get_fdata()
    return data[data.any(axis=3)], np.argwhere(data.any(axis=3))


def save(name, values, like, tr=None):
    image = nibabel.Nifti1Image(values, like.affine)
    if tr:
        image.header.set_zooms((*like.header.get_zooms()[:3], tr))
        image.header.set_xyzt_units("mm", "sec")
    image.to_filename(name)


def assert_close(found, expected, scale=1.0):
    assert found.shape == expected.shape, (found.shape, expected.shape)
    worst = abs((found - expected) / scale).max()
    assert worst <= TOLERANCE, worst


def assert_selected(found, values, scores, cut, upper=True):
    """An entry whose score is within the tolerance of `cut` may go either way."""
    allowed = np.triu(np.ones(values.shape, bool), 1) if upper else ~np.eye(len(values), dtype=bool)
    kept = sparse.csr_array((np.ones(found.nnz), found.indices, found.indptr), found.shape)
    kept = kept.toarray() > 0
    assert kept.any() and not (kept & ~allowed).any()
    assert (scores > cut - TOLERANCE)[kept].all()
    assert (scores < cut + TOLERANCE)[allowed & ~kept].all()
    assert_close(found.toarray()[kept], values[kept])


def assert_degree(degree, strength, scores, cut):
    scores = np.where(np.eye(len(scores)), -np.inf, scores)
    fewest, most = (scores > cut + TOLERANCE).sum(axis=1), (scores > cut - TOLERANCE).sum(axis=1)
    assert most.any() and (fewest <= degree).all() and (degree <= most).all()
    expected, sure = np.where(scores > cut, scores, 0).sum(axis=1), fewest == most
    assert_close(strength[sure], expected[sure], np.maximum(most[sure], 1))
