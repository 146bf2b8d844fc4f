"""Holds a command on ranks to all that it writes on one machine."""

import os
import re
from pathlib import Path

import h5py
import numpy as np
from rig import run

DEVICES = os.environ["SLUICE_DEVICES"]


def ranks_in_turn(turn):
    """Cases take turns at these, from a start that depends on the devices."""
    return [2, 3, 5][(turn + DEVICES.count("sim")) % 3]


def bits_of(values):
    values = np.asarray(values)
    return values.dtype, values.shape, values.tolist() if values.dtype == "O" else values.tobytes()


def take_written(inputs):
    """Removes the new files, and returns them: out.h5 by its parts, and a page by its results."""
    found = {}

    def read(path, part):
        found[path] = bits_of(part[()]) if isinstance(part, h5py.Dataset) else None
        for name in part.attrs.keys() - {"command"}:
            found[f"{path}@{name}"] = bits_of(part.attrs[name])

    with h5py.File("out.h5") as file:
        read("/", file)
        file.visititems(read)
    for path in set(Path().iterdir()) - inputs:
        if path.suffix == ".html":
            found[path.name] = re.search("<h2>.*<h2>Summary", path.read_text(), re.S)[0]
        elif path.name != "out.h5":
            found[path.name] = path.read_bytes()
        path.unlink()
    return found


def assert_same_bits(counts, fields, command, *words, on_ranks=""):
    """On each of the `counts` of ranks, with the summary's `fields`. Returns the last summary."""
    inputs = set(Path().iterdir())
    said_alone, _ = run(command, *words, "--devices cpu")
    alone = take_written(inputs)
    for ranks in counts:
        said, _ = run(command, *words, on_ranks, ranks=ranks)
        written = take_written(inputs)
        assert said["ranks"] == ranks and written.keys() == alone.keys()
        differing = [name for name in alone if written[name] != alone[name]]
        differing += [name for name in fields if said.get(name) != said_alone.get(name)]
        assert not differing, (ranks, differing)
    return said
