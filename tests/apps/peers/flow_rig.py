"""Runs `sluice flow`, and writes its inputs."""

import os
import subprocess

import h5py
import numpy as np
from rig import run

# Three coarse cells in a tube.
BLOOD = (
    "--case vessel --size 12 --set diameter=12 --set length=12 --set cell.count=3 "
    "--set cell.vertices=162"
)


def flow(*words):
    return run("flow", *words)


def call(*words):
    line = " ".join(map(str, words)).split()
    return subprocess.run(["sluice", *line], capture_output=True, text=True)


def succeed(*words):
    result = call(*words)
    assert result.returncode == 0, result.stderr
    return result


def refused(line, *words, status=2):
    """It must say all the words, and leave the folder as it was."""
    before = sorted(os.listdir())
    result = call("flow", line, "-o no.h5")
    assert result.returncode == status, (line, result.returncode, result.stderr)
    assert all(word in result.stderr for word in words), (line, result.stderr)
    assert not result.stdout and sorted(os.listdir()) == before


def write(name, **datasets):
    with h5py.File(name, "w") as file:
        for path, values in datasets.items():
            file[path] = values


def centres(count, spacing):
    return (np.arange(count) + 0.5) * spacing


def assert_same(first, second):
    names = {name for name in first if name.startswith(("series/", "state/"))}
    assert names == {name for name in second if name.startswith(("series/", "state/"))}
    different = [name for name in names if not np.array_equal(first[name], second[name])]
    assert not different, different
