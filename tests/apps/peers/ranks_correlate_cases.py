"""`sluice correlate` on ranks, against one machine and NumPy."""

import os
import re
from pathlib import Path

import h5py
import nibabel
import numpy as np
import reference
from reference import clean, pearson
from rig import TOLERANCE, assert_close, assert_degree, assert_selected, attempt, run

COUNTED = "edges window_edges voxels_kept constant_voxels non_finite_voxels seeds results".split()


def layout():
    """All that out.h5 holds but its values and its command line."""
    found = {}

    def describe(path, part):
        attributes = {name: str(value) for name, value in part.attrs.items() if name != "command"}
        found[path] = attributes, getattr(part, "shape", None), getattr(part, "dtype", None)

    with h5py.File("out.h5") as file:
        describe("/", file)
        file.visititems(describe)
    return found


def spread(ranks, *words):
    """Runs on ranks, and holds the result to one machine's. No value may be near a cut."""
    said_alone, alone = run("correlate", *words)
    layout_alone = layout()
    said, out = run("correlate", *words, ranks=ranks)
    assert said["ranks"] == ranks and layout() == layout_alone
    for field in COUNTED:
        assert said.get(field) == said_alone.get(field), field
    for path, values in alone.items():
        if isinstance(values, np.ndarray) and values.dtype.kind == "f":
            assert np.allclose(out[path], values, TOLERANCE, TOLERANCE), path
        elif isinstance(values, np.ndarray):
            assert np.array_equal(out[path], values), path
    return said, out


def pictures():
    return Path("out.html").read_text().split("<h2>Matrix")[1].split("<h2>Summary")[0]


def networks(rows, frames, seed=1):
    random = np.random.default_rng(seed)
    signals = random.normal(size=(4, frames))[random.integers(4, size=rows)]
    return (1000 + signals + random.normal(size=(rows, frames))).astype("f4")


def save_rows(rows):
    with h5py.File("rows.h5", "w") as file:
        file["bold"], file["affine"] = rows, np.eye(4)


def save_image(name, seed):
    """With a mask, within which one voxel is constant and one has a NaN. Returns its rows."""
    values = networks(6 * 5 * 7, 24, seed).reshape(6, 5, 7, 24)
    mask = np.indices(values.shape[:3]).sum(axis=0) % 3 > 0
    values[0, 0, 1], values[5, 4, 5, 3] = 7, np.nan
    nibabel.Nifti1Image(values, np.eye(4)).to_filename(name)
    nibabel.Nifti1Image(mask.astype("u1"), np.eye(4)).to_filename("mask.nii")
    return values[mask].astype("f8")


def without_dead(r):
    """The first and last rows of save_image() have no pairs."""
    r = r.copy()
    r[[0, -1]] = r[:, [0, -1]] = -np.inf
    return r


def test_a_threshold_with_maps_of_two_runs():
    runs = [np.nan_to_num(save_image(f"{i}.nii.gz", i)) for i in (1, 2)]
    said, out = spread(
        2,
        "1.nii.gz 2.nii.gz --mask mask.nii --detrend --threshold 0.3 --degree --keep-matrix",
        "--centrality --seed-voxel 0,0,2",
    )
    r = without_dead(pearson(reference.join([clean(rows, 1) for rows in runs])))
    assert said["constant_voxels"] == said["non_finite_voxels"] == 1
    assert_selected(out["matrix"], r, r, 0.3)
    assert_degree(out["maps/degree"], out["maps/strength"], r, 0.3)
    assert_close(out["maps/seed"][1:-1], r[1, 1:-1])


def test_ranks_find_the_background_together():
    """One voxel is not 0 only in the last frame, and the first plane has no voxel."""
    values = networks(4 * 5 * 3, 10).reshape(4, 5, 3, 10)
    values[0], values[2, 1], values[3, 4, 2, :-1] = 0, 0, 0
    for name in "bold.nii", "bold.nii.gz":
        nibabel.Nifti1Image(values, np.eye(4)).to_filename(name)
    save_rows(values)
    _, out = spread(5, "bold.nii rows.h5:/bold bold.nii.gz --dense")
    assert np.array_equal(out["voxels"], np.argwhere(values.any(axis=3)))
    assert_close(out["matrix"], pearson(values[values.any(axis=3)].astype("f8")))
    for name, ranks in ("bold.nii", 3), ("rows.h5", 5), ("bold.nii.gz", 1):
        said, _ = run("correlate", name, "--top-k 1", ranks=ranks)
        assert said["voxels_kept"] == len(out["matrix"])


def test_top_k_under_small_budgets():
    rows = networks(700, 40)
    save_rows(rows)
    on_card = "cuda" in os.environ["SLUICE_DEVICES"]
    budgets = "--host-memory 64M --device-memory", "64M" if on_card else "512K"
    _, out = spread(3, "rows.h5 --top-k 6 --absolute", *budgets)
    r = pearson(rows.astype("f8"))
    cuts = np.sort(abs(r - np.eye(len(r))), axis=1)[:, [-6]]
    assert_selected(out["matrix"], r, abs(r), cuts, upper=False)


def test_a_density_keeps_the_first_of_its_ties():
    """Every r is exactly -1, 0 or 1, and the cut falls among the zeros."""
    random = np.random.default_rng(2)
    rows = random.permuted(np.tile([1.0, 1, -1, -1], (1200, 1)), axis=1)
    save_rows(rows)
    said, out = spread(5, "rows.h5 --density 0.5 --degree --keep-matrix --report out.html")
    on_ranks = pictures()
    run("correlate", "rows.h5 --density 0.5 --degree --keep-matrix --report out.html")
    assert "<svg" in on_ranks and on_ranks == pictures()
    i, j = np.triu_indices(len(rows), 1)
    kept = np.sort(np.argsort(-pearson(rows)[i, j], kind="stable")[: len(i) // 2])
    assert said["cut"] == 0 and np.array_equal(out["matrix"].indices, j[kept])
    assert np.array_equal(np.diff(out["matrix"].indptr), np.bincount(i[kept], minlength=len(rows)))


def test_dense_windows_with_their_maps():
    rows = networks(90, 30)
    save_rows(rows)
    _, out = spread(2, "rows.h5 --dense --window 20 --step 10 --centrality")
    assert_close(out["matrix"], pearson(rows.astype("f8")))
    for number, window in enumerate(reference.windows(rows.astype("f8"), 20, 10)):
        assert_close(out[f"windows/matrices/{number:06}"], pearson(window))
        assert_close(
            out["maps/window_centrality"][:, number], reference.centrality(pearson(window))
        )


def test_variability_beside_seed_maps():
    rows = np.nan_to_num(save_image("bold.nii", 3))
    words = "bold.nii --mask mask.nii --window 12 --step 4 --variability --density 0.1"
    _, out = spread(3, words, "--seed-voxel 0,0,2 --seed-voxel 1,0,0")
    deviations = without_dead(np.std([pearson(w) for w in reference.windows(rows, 12, 4)], axis=0))
    assert_selected(out["variability"], deviations, deviations, out["variability"].data.min())


def test_more_ranks_than_rows():
    rows = networks(3, 12)
    save_rows(rows)
    r = pearson(rows.astype("f8"))
    _, out = spread(5, "rows.h5 --dense --measure spearman")
    assert_close(out["matrix"], reference.spearman(rows))
    _, out = spread(5, "rows.h5 --density 0.67 --window 8 --step 4")
    assert_selected(out["matrix"], r, r, np.sort(r[np.triu_indices(3, 1)])[1])


def test_rows_too_long_to_pass_round_are_refused_with_a_budget():
    save_rows(networks(4, 30000))
    words, budget = "correlate rows.h5 --dense --window 20000 --step 5000 -o out.h5", 5800000
    for part in "a time series from each rank", "a correlation":
        done = attempt(words, "--devices cpu --host-memory", budget, ranks=3)
        assert done.returncode == 2 and done.stderr.count(part) == 1, done.stderr
        (budget,) = re.findall(r"least host-memory that works is (\d+)", done.stderr)


def test_regions_stay_on_the_first_rank():
    rows = networks(8, 20)
    save_rows(rows)
    done = attempt("correlate rows.h5 --regions --dense -o out.h5", ranks=3)
    assert done.returncode == 0 and done.stderr.count("by region") == 1, done.stderr
    with h5py.File("out.h5") as file:
        assert_close(file["matrix"][()], pearson(rows.astype("f8")))


def test_a_seed_that_is_refused_ends_the_job():
    save_image("bold.nii", 4)
    words = "correlate bold.nii --mask mask.nii --dense --seed-voxel 0,0,0 -o out.h5"
    done = attempt(words, ranks=3)
    assert done.returncode == 2 and done.stderr.count("--seed-voxel 0,0,0") == 1, done.stderr
    assert sorted(os.listdir()) == ["bold.nii", "mask.nii"]
