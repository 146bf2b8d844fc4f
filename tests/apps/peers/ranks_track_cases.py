"""`sluice track` on ranks has the bits of one machine."""

import os

import h5py
import numpy as np
from rig import attempt
from same_bits import DEVICES, assert_same_bits, ranks_in_turn

FIELDS = (
    "seeds seeds_without_fibre streamlines accepted_streamlines steps accepted_steps mean_length"
    " entries regions unreachable_regions tck_streamlines results"
).split()


def fit_phantom():
    """With masks in dwi.h5. The two of /pair are a bundle's end and a voxel with no fibre."""
    attempt("generate dwi --shape 30,20,8 -o dwi.h5").check_returncode()
    attempt("fibres dwi.h5 --grad dwi.b --mask dwi.h5:/mask -o fibres.h5").check_returncode()
    with h5py.File("dwi.h5", "r+") as file:
        atlas = file["atlas"][:]
        pair = np.zeros_like(atlas)
        pair.flat[[np.argmax(atlas == 1), np.argmin(file["mask"][:])]] = 1
        masks = {"start": atlas == 1, "end": atlas == 2, "other": atlas == 3, "pair": pair}
        for name, mask in (masks | {"all": atlas >= 0}).items():
            file[name] = mask.astype("u1")


def track(counts, *words, on_ranks="--device-memory 16M" * (DEVICES == "sim")):
    """A sim poisons all of the memory that it hands out, which takes longer than the tracking."""
    return assert_same_bits(counts, FIELDS, "track", "fibres.h5", *words, on_ranks=on_ranks)


def test_voxels_streamlines_and_report():
    fit_phantom()
    counts = [1, 2, 3, 5] if DEVICES == "cpu" else [3]
    said = track(counts, "--samples 3 --seed 5 --seeds dwi.h5:/all --tck a.tck --report a.html")
    assert said["tck_streamlines"] == said["streamlines"] > 0 < said["seeds_without_fibre"]


def test_masks_and_some_streamlines_under_small_budgets():
    """So many samples have their blocks cut by a trial."""
    fit_phantom()
    said = track(
        [ranks_in_turn(0)],
        "--samples 130 --seeds dwi.h5:/start --targets dwi.h5:/end --waypoint dwi.h5:/end",
        "--stop dwi.h5:/end --exclude dwi.h5:/other --min-length 10 --tck a.tck --tck-samples 7",
        on_ranks=f"--tile 7 --host-memory 20M --device-memory {64 if 'cuda' in DEVICES else 4}M",
    )
    assert 0 < said["tck_streamlines"] < said["accepted_streamlines"] < said["streamlines"]


def test_regions():
    fit_phantom()
    track([ranks_in_turn(1)], "--samples 4 --atlas dwi.h5:/atlas --tck a.tck --order fortran")
    track([ranks_in_turn(2)], "--samples 64 --atlas dwi.h5:/atlas --by passage --normalise both")


def test_more_ranks_than_rows():
    fit_phantom()
    said = track([5], "--samples 70 --seeds dwi.h5:/pair --tck a.tck --tck-samples 9")
    assert (said["seeds"], said["tck_streamlines"]) == (2, 9)


def test_a_refusal_leaves_no_file():
    fit_phantom()
    before = set(os.listdir())
    done = attempt("track fibres.h5 --step 9 --tck a.tck -o out.h5", ranks=3)
    assert done.returncode == 2 and done.stderr.count("the step is 9 mm") == 1, done.stderr
    assert set(os.listdir()) == before
