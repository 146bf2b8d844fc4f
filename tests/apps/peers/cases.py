"""Each kind of result of `sluice correlate`, on real files."""

import os
import subprocess
from pathlib import Path

import h5py
import nibabel
import numpy as np
import reference
from reference import clean, fisher, pearson
from rig import assert_close, assert_degree, assert_selected, correlate, load, run, save
from scipy import ndimage

DATA = Path(os.environ["SLUICE_SAMPLE_DATA"])


def sample(name):
    """A link in the current folder, since the rig splits its words at spaces."""
    path = next(DATA.glob(name))
    if not os.path.exists(path.name):
        os.symlink(path.resolve(), path.name)
    return path.name


def masked(name="nitime/fmri1.nii.gz"):
    """Writes a mask and an atlas. Returns the image, its rows in the mask, and their labels."""
    image = nibabel.load(sample(name))
    i, j, k = np.indices(image.shape[:3])
    mask, atlas = (k > 3) & ((i + j + k) % 5 == 0), 3 * (i // 4) + 20 * (k // 6)
    save("mask.nii", mask.astype("u1"), image)
    save("atlas.nii.gz", atlas.astype("i2"), image)
    return image, image.get_fdata()[mask], atlas[mask]


def test_selections():
    bold = sample("nitime/fmri1.nii.gz")
    rows, voxels = load(bold)
    r = pearson(rows)
    said, out = correlate(bold, "--threshold 0.4")
    assert_selected(out["matrix"], r, r, 0.4)
    assert said["edges"] == out["matrix"].nnz and np.array_equal(out["voxels"], voxels)
    assert_close(out["affine"], nibabel.load(bold).affine)

    _, out = correlate(bold, "--top-k 7 --absolute")
    cuts = np.sort(abs(r - np.diag(np.diag(r))), axis=1)[:, [-7]]
    assert_selected(out["matrix"], r, abs(r), cuts, upper=False)
    assert (np.diff(out["matrix"].indptr) == 7).all()

    said, out = correlate(bold, "--density 0.02")
    assert_selected(out["matrix"], r, r, said["cut"])
    assert abs(out["matrix"].nnz - 0.01 * len(r) * (len(r) - 1)) <= 1


def test_measures_of_a_scaled_image():
    bold = sample("nibabel/functional.nii")
    rows, _ = load(bold)
    assert_close(correlate(bold, "--dense")[1]["matrix"], pearson(rows))
    assert_close(
        correlate(bold, "--dense --measure spearman")[1]["matrix"], reference.spearman(rows)
    )
    spreads = rows.std(axis=1, ddof=1)
    found = correlate(bold, "--dense --measure covariance")[1]["matrix"]
    assert_close(found, np.cov(rows), np.outer(spreads, spreads))
    found = correlate(bold, "--dense --fisher-z")[1]["matrix"]
    assert_close(np.tanh(found), np.tanh(fisher(pearson(rows))))


def test_large_mean_and_small_spread():
    rows = masked()[1]
    rows = reference.unit(rows) * np.sqrt(rows.shape[1]) + 10_000
    for stored in rows, rows.astype("f4"):
        with h5py.File("rows.h5", "w") as file:
            file["bold"] = stored
        exact = stored.astype("f8")
        assert_close(correlate("rows.h5 --dense")[1]["matrix"], pearson(exact))
        found = correlate("rows.h5 --dense --detrend=2")[1]["matrix"]
        assert_close(found, pearson(clean(exact, 2)))


def test_maps():
    image, rows, labels = masked()
    bold, r = image.get_filename(), pearson(rows)
    _, out = correlate(bold, "--mask mask.nii --threshold 0.3 --absolute --degree --centrality")
    assert "matrix" not in out
    assert_degree(out["maps/degree"], out["maps/strength"], abs(r), 0.3)
    assert_close(out["maps/centrality"], reference.centrality(r))

    voxels = out["voxels"]
    places = nibabel.affines.apply_affine(image.affine, voxels)
    near = np.linalg.norm(places - places[90], axis=1) <= 6.1
    save("seed.nii", (np.indices(image.shape[:3])[0] < 2).astype("u1"), image)
    _, out = correlate(
        bold,
        "--mask mask.nii --atlas atlas.nii.gz --detrend --seed-mask seed.nii --seed-label 23",
        "--seed-voxel {},{},{} --seed-mm {},{},{},6.1".format(*voxels[17], *places[90]),
    )
    parts = voxels[:, 0] < 2, labels == 23, [17], near
    seeds = np.array([rows[part].mean(axis=0) for part in parts])
    assert near.sum() > 5
    assert_close(out["maps/seed"], pearson(clean(rows, 1), clean(seeds, 1)))


def test_runs_by_region_and_by_voxel():
    second, more, _ = masked("nitime/fmri2.nii.gz")
    first, rows, labels = masked()
    runs = f"{first.get_filename()} {second.get_filename()} --mask mask.nii --detrend"
    expected = pearson(reference.join([clean(rows, 1), clean(more, 1)]))
    assert_close(correlate(runs, "--dense")[1]["matrix"], expected)

    _, out = correlate(runs, "--atlas atlas.nii.gz --window 20 --step 8 --fisher-z")
    cleaned = [clean(reference.means(run, labels), 1) for run in (rows, more)]
    assert np.array_equal(out["labels"], np.unique(labels)[1:])
    assert_close(out["matrix"], fisher(pearson(reference.join(cleaned))))
    assert_close(pearson(out["series"]), pearson(reference.join(cleaned)))
    stack = np.array([fisher(pearson(w)) for run in cleaned for w in reference.windows(run, 20, 8)])
    assert_close(out["windows/matrix"], stack)
    assert_close(out["variability"], stack.std(axis=0))
    assert [*out["windows/run"]] == [0, 0, 0, 1, 1, 1] and [*out["windows/start"]] == [0, 8, 16] * 2


def test_atlas_on_a_finer_grid():
    image, rows, labels = masked()
    finer = np.kron(nibabel.load("atlas.nii.gz").get_fdata(), np.ones((3, 3, 3)))
    to_coarse = nibabel.affines.from_matvec(np.eye(3) / 3, [-1 / 3] * 3)
    nibabel.Nifti1Image(finer, image.affine @ to_coarse).to_filename("finer.nii")
    _, out = correlate(image.get_filename(), "--mask mask.nii --atlas finer.nii --resample")
    assert_close(out["matrix"], pearson(reference.means(rows, labels)))


def test_windows_by_voxel():
    image, rows, _ = masked()
    call = f"{image.get_filename()} --mask mask.nii --window 21 --step 6 --taper hamming"
    stack = np.array(
        [reference.weighted(w, np.hamming(21)) for w in reference.windows(rows, 21, 6)]
    )
    voxels = np.argwhere(nibabel.load("mask.nii").get_fdata())
    seeds = "--seed-voxel {},{},{} --seed-voxel {},{},{}".format(*voxels[3], *voxels[50])
    _, out = correlate(call, "--threshold 0.5 --degree --keep-matrix --centrality", seeds)
    assert_selected(out["matrix"], pearson(rows), pearson(rows), 0.5)
    for i, r in enumerate(stack):
        assert_selected(out[f"windows/matrices/{i:06}"], r, r, 0.5)
        assert_degree(out["maps/window_degree"][:, i], out["maps/window_strength"][:, i], r, 0.5)
        assert_close(out["maps/window_centrality"][:, i], reference.centrality(r))
    assert_close(out["maps/window_seed_0"], stack[:, 3].T)
    assert_close(out["maps/window_seed_1"], stack[:, 50].T)

    assert_close(correlate(call, "--dense")[1]["windows/matrices/000002"], stack[2])
    spread = stack.std(axis=0)
    assert_close(correlate(call, "--variability --dense")[1]["variability"], spread)
    _, out = correlate(call, "--variability --threshold 0.3")
    assert_selected(out["variability"], spread, spread, 0.3)


def test_table_of_regions():
    name = sample("nitime/fmri_timeseries.csv")
    rows = np.loadtxt(name, delimiter=",", skiprows=1).T
    _, out = correlate(name, "--seed-label LPCC")
    r = pearson(rows)
    assert_close(out["matrix"], r)
    assert_close(out["maps/seed"], r[[*out["names"]].index("LPCC")])
    assert_close(correlate(name, "--measure partial")[1]["matrix"], reference.partial(r))
    said, out = correlate(name, "--measure partial --shrinkage auto --window 50 --step 100")
    assert 0 < said["shrinkage"] < 1
    assert_close(out["matrix"], reference.partial(r, said["shrinkage"]))
    expected = reference.partial(pearson(rows[:, 100:150]), said["shrinkage"])
    assert_close(out["windows/matrix"][1], expected)
    _, out = correlate(name, "--band 0.01,0.1 --tr 1.89 --detrend=3 --threshold 0.3")
    r = pearson(clean(rows, 3, band=(0.01, 0.1), tr=1.89))
    assert_selected(out["matrix"], r, r, 0.3)


def test_confounds_and_censoring():
    image, rows, _ = masked()
    save("short.nii", image.get_fdata()[..., :30], image, tr=1.35)
    motion = [f"{kind}_{axis}" for kind in ("trans", "rot") for axis in "xyz"]
    columns = [*motion, "csf", "trans_x_derivative1"]
    for name, limit in ("nilearn/test_desc*.tsv", 0.18), ("nilearn/test-v21*.tsv", 4):
        table = np.genfromtxt(sample(name), names=True, delimiter="\t")
        confounds = np.nan_to_num(np.array([table[column] for column in columns]).T)
        flags = sum(table[column] for column in table.dtype.names if "non_steady" in column)
        kept = ~(table["framewise_displacement"] > limit) & (flags == 0)
        said, out = correlate(
            f"short.nii --mask mask.nii --dense --detrend --confounds {sample(name)}",
            f"--regress motion6,csf,trans_x_derivative1 --fd-limit {limit} --drop-non-steady",
            "--high-pass 0.03",
        )
        assert said["frames_kept"] == kept.sum() < 30 and said["confounds"] == [columns]
        expected = clean(rows[:, :30], 1, confounds, (0.03, np.inf), 1.35, kept)
        assert_close(out["matrix"], pearson(expected))


def test_cifti():
    real = nibabel.load(sample("cifti2/*.dtseries.nii"))
    models = real.header.get_axis(1)
    mixes = np.random.default_rng(5).normal(size=(24, 2))
    noise = np.random.default_rng(6).normal(size=(24, len(models))) * 0.3
    values = (mixes @ real.get_fdata() + noise).astype("f4")
    axes = nibabel.cifti2.SeriesAxis(0, 0.72, len(values)), models
    nibabel.Cifti2Image(values, axes).to_filename("long.dtseries.nii")

    atlas = nibabel.load(sample("cifti2/*.dlabel.nii"))
    places = atlas.header.get_axis(1)
    label_at = dict(
        zip(zip(places.name, places.vertex, strict=True), atlas.get_fdata()[0], strict=True)
    )
    labels = np.array([label_at[place] for place in zip(models.name, models.vertex, strict=True)])
    label = int(labels.max())
    _, out = correlate(f"long.dtseries.nii --atlas {atlas.get_filename()} --seed-label {label}")
    rows = values.T.astype("f8")
    means = reference.means(rows, labels)
    filled = np.isin(out["labels"], labels)
    assert_close(out["matrix"][np.ix_(filled, filled)], pearson(means))
    assert_close(out["maps/seed"], pearson(rows, means[-1:])[:, 0])
    assert out["names"][out["labels"] == label] == atlas.header.get_axis(0).label[0][label][0]


def test_sform_wins_over_qform():
    image, rows, _ = masked()
    moved = nibabel.Nifti1Image(image.get_fdata(), image.affine)
    moved.set_qform(image.affine + 10 * np.eye(4, k=3), code=1)
    moved.to_filename("moved.nii")
    said, out = correlate("moved.nii --mask mask.nii --dense")
    assert "sform" in said["inputs"][0]["note"]
    assert_close(out["affine"], image.affine)
    assert_close(out["matrix"], pearson(rows))


def test_parcels():
    bold = sample("nitime/fmri1.nii.gz")
    _, out = correlate(bold, "--density 0.05")
    os.rename("out.h5", "matrix.h5")
    profiles = (out["matrix"] + out["matrix"].T).toarray()
    said, out = run("parcellate", "matrix.h5 --parcels 20")
    subprocess.run(["sluice", "export", "out.h5", "-o", "atlas.nii.gz"], check=True)
    atlas = nibabel.load("atlas.nii.gz")
    volume, labels = np.asarray(atlas.dataobj), out["labels"]
    assert volume.dtype == "i4" and np.array_equal(volume[tuple(out["voxels"].T)], labels)
    assert_close(atlas.affine, nibabel.load(bold).affine)
    assert [ndimage.label(volume == label)[1] for label in range(1, 22)] == [1] * 20 + [0]
    assert np.array_equal(np.bincount(labels)[1:], out["parcels/sizes"])

    live = profiles.any(axis=1)
    unit = profiles[live] / np.linalg.norm(profiles[live], axis=1, keepdims=True)
    kin = (labels[live, None] == labels[live]) & ~np.eye(len(unit), dtype=bool)
    homogeneity = np.mean((unit @ unit.T * kin).sum(axis=1) / kin.sum(axis=1))
    assert said["empty_voxels"] == (~live).sum() and abs(said["homogeneity"] - homogeneity) < 0.02


def test_parcels_keep_to_kissing_bundles():
    """Parcels that go by the shape alone have 58% of their voxels in one bundle."""
    _, out = run("generate", "dwi")
    os.rename("out.h5", "dwi.h5")
    bundles = out["truth/bundles"]
    with h5py.File("seeds.h5", "w") as file:
        file["seeds"] = (np.isin(bundles[..., 0], [3, 4]) & (out["mask"] > 0)).astype("u1")
    run("fibres", "dwi.h5 --grad out.b --mask dwi.h5:/mask")
    os.rename("out.h5", "fibres.h5")
    run("track", "fibres.h5 --seeds seeds.h5 --samples 300")
    os.rename("out.h5", "matrix.h5")
    _, out = run("parcellate", "matrix.h5 --parcels 6")
    first, second = bundles[tuple(out["voxels"].T)].T[:2]
    counts = np.zeros((7, 5))
    np.add.at(counts, (out["labels"], first), second == 0)
    assert counts.max(axis=1).sum() > 0.85 * counts.sum()
