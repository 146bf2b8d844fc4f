"""`sluice live` against `sluice correlate` and NumPy."""

import subprocess

import h5py
import nibabel
import numpy as np
from pages import read_page
from rig import assert_close, correlate, run, save

FAST = "--rate 20000"
LIKE = nibabel.Nifti1Image(np.zeros((1, 1, 1)), np.diag([2.0, 2.0, 3.0, 1.0]))


def live(*words):
    return run("live", *words)


def scanner(*shape):
    random = np.random.default_rng(sum(shape))
    shared = random.normal(size=(*shape[:-1], 1)) * random.normal(size=shape[-1])
    return 10000 + 7 * (random.normal(size=shape) + shared)


def write(name, **datasets):
    with h5py.File(name, "w") as file:
        file.update(datasets)


def seed_map(rows, members):
    """Of one window."""
    finite = np.isfinite(rows).all(axis=1)
    rows = np.where(finite[:, None], rows, 0).astype(float)
    series = np.vstack([rows, rows[members].sum(axis=0)])
    series -= series[:, :1].copy()
    series -= series.mean(axis=1, keepdims=True)
    norms = np.linalg.norm(series, axis=1, keepdims=True)
    series /= np.where(norms > 0, norms, 1)
    return series[:-1] @ series[-1]


def seed_maps(rows, members, length):
    starts = range(rows.shape[1] - length + 1)
    return np.array([seed_map(rows[:, t : t + length], members) for t in starts]).T


def assert_as_correlate(words, own=FAST):
    said, out = live(words, own)
    _, whole = correlate(words)
    maps = [path for path in whole if path.startswith("maps/window_seed")]
    assert maps and said["dropped_frames"] == 0
    for path in maps:
        if "--fisher-z" in words:
            out[path], whole[path] = np.tanh(out[path]), np.tanh(whole[path])
        assert_close(out[path], whole[path])
    for path in {"voxels", "affine", "seeds", "labels", "names"} & whole.keys():
        assert np.array_equal(out[path], whole[path])
    return said, out


def test_images_with_every_kind_of_seed():
    bold = scanner(7, 6, 5, 40).astype("f4")
    bold[0], bold[1, 1], bold[2, 2, :, 10:30] = 0, 500, 9000
    i, j, k = np.indices(bold.shape[:3])
    save("bold.nii.gz", bold, LIKE, tr=0.8)
    save("mask.nii", ((i + j + k) % 4 > 0).astype("u1"), LIKE)
    save("seed.nii", ((i > 4) & (k < 2)).astype("u1"), LIKE)
    save("atlas.nii", (j // 2 + 1).astype("i2"), LIKE)
    seeds = "--seed-mask seed.nii --seed-voxel 3,3,3 --seed-mm 8,4,6,4"
    for mode in "graph", "persistent":
        _, out = assert_as_correlate(f"bold.nii.gz --window 12 {seeds}", f"{FAST} --mode {mode}")
        rows, members = bold[1:].reshape(-1, 40), ((i > 4) & (k < 2))[1:].ravel()
        assert_close(out["maps/window_seed_0"], seed_maps(rows, members, 12))
    assert_as_correlate(
        "bold.nii.gz --mask mask.nii --atlas atlas.nii --seed-label 2 --window 40 --fisher-z"
    )


def test_datasets_and_tables():
    rows = scanner(37, 25)
    write("rows.h5", bold=rows)
    write("short.h5", bold=scanner(4, 5, 3, 25).astype(">i2"))
    np.savetxt("rows.csv", rows[:3].T, delimiter=",", header="left,right,both", comments="")
    assert_as_correlate("rows.h5 --regions --seed-label 5 --window 6")
    assert_as_correlate("short.h5 --seed-voxel 1,2,0 --window 6")
    assert_as_correlate("rows.csv --seed-label right --window 6", f"{FAST} --report page.html")
    assert "seed-label right, at frame 24" in read_page()


def test_faults_count_only_within_their_windows():
    bold = scanner(4, 4, 4, 90).astype("f4")
    bold[0, 0, 0, 20], bold[3, 3, 3, 25], bold[0, 1, 0, 45] = 1e30, -1e12, np.nan
    bold[2, 2, 2, 30], bold[..., 70] = np.inf, np.nan
    members = np.indices(bold.shape[:3])[0] == 0
    write("bold.h5", bold=bold, seed=members.astype("u1"))
    maps = live("bold.h5 --seed-mask bold.h5:/seed --window 10", FAST)[1]["maps/window_seed"]
    assert_close(maps, seed_maps(bold.reshape(-1, 90), members.ravel(), 10))
    for start in 26, 40:
        write("part.h5", bold=bold[..., start : start + 10])
        alone = correlate("part.h5 --seed-mask bold.h5:/seed")[1]["maps/seed"]
        assert_close(maps[:, start], alone)


def test_correlate_gives_up_a_faulty_voxel_for_the_whole_run():
    bold = scanner(3, 3, 3, 20)
    members = np.indices(bold.shape[:3])[0] == 0
    bold[0, 0, 0, 19] = np.nan
    write("bold.h5", bold=bold, seed=members.astype("u1"))
    words = "bold.h5 --seed-mask bold.h5:/seed --window 5"
    rows = bold.reshape(-1, 20)
    assert_close(live(words, FAST)[1]["maps/window_seed"], seed_maps(rows, members.ravel(), 5))
    rows[0] = np.nan
    assert_close(correlate(words)[1]["maps/window_seed"], seed_maps(rows, members.ravel(), 5))


def test_windows_without_a_seed_are_counted():
    bold = scanner(3, 3, 3, 40)
    bold[1, 1, 1, :12], bold[..., 30] = 5, np.nan
    write("bold.h5", bold=bold)
    words = "bold.h5 --seed-voxel 1,1,1 --seed-voxel 2,2,2 --window 6 --report page.html"
    said, _ = live(words, FAST)
    assert [seed["constant_windows"] for seed in said["seeds"]] == [7 + 6, 6]
    assert "seed-voxel 1,1,1 is constant or not finite in 13 of them" in read_page()


def test_the_rate_the_statistics_and_the_export():
    save("bold.nii", scanner(5, 4, 3, 30).astype("f4"), LIKE, tr=0.125)
    words = "bold.nii --seed-voxel 1,1,1 --window 4"
    save("brief.nii", scanner(5, 4, 3, 4).astype("f4"), LIKE, tr=0.125)
    said, _ = live(words.replace("bold", "brief"))
    assert said["rate"] == 8 and said["deadline"] == 0.125 and said["lane"]["when_full"] == "wait"

    said, out = live(words, "--rate 2000 --deadline 1e-9 --report page.html")
    latency = out["frames/latency"]
    assert said["frames"] == said["missed_deadlines"] == len(latency) == 30
    assert (latency > 0).all() and not out["frames/dropped"].any()
    assert said["latency"]["maximum"] == latency.max()
    assert np.isclose(said["latency"]["mean"], latency.mean())
    assert np.isclose(said["latency"]["median"], np.sort(latency)[14], rtol=0.01, atol=0)
    page = read_page()
    assert all(part in page for part in ("Distribution of lat", "at frame 3", "at frame 29"))

    subprocess.run("sluice export out.h5 -o maps.nii".split(), check=True, capture_output=True)
    image = nibabel.load("maps.nii")
    assert np.array_equal(image.get_fdata().reshape(-1, 27), out["maps/window_seed"])
    assert np.array_equal(image.affine, LIKE.affine) and image.header.get_zooms()[3] == 0.125


def test_an_overrun_lane():
    """Which frames are dropped depends on timing; what follows from that does not."""
    rows = scanner(300, 400).astype("f4")
    write("rows.h5", bold=rows)
    words = "rows.h5 --regions --seed-label 1 --window 3 --rate 1e8"
    said, out = live(words, "--depth 1")
    assert said["dropped_frames"] == 0
    assert np.array_equal(out["maps/window_seed"], live(words)[1]["maps/window_seed"])
    for policy in "drop-newest", "drop-oldest":
        said, out = live(words, "--depth 4 --report page.html --when-full", policy)
        dropped, maps = out["frames/dropped"] > 0, out["maps/window_seed"]
        assert said["dropped_frames"] == dropped.sum() <= said["missed_deadlines"]
        assert np.array_equal(dropped, np.isinf(out["frames/latency"]))
        mapped = np.flatnonzero(~dropped)[2:] - 2
        assert_close(maps[:, mapped], seed_maps(rows[:, ~dropped], [0], 3))
        assert said["windows"] == len(mapped) and np.isnan(np.delete(maps, mapped, axis=1)).all()


def test_a_series_beyond_the_budget():
    rows = scanner(2000, 1500).astype("f4")
    write("rows.h5", bold=rows)
    said, out = live("rows.h5 --regions --seed-label 8 --window 20 --host-memory 8M", FAST)
    assert said["peak_host_bytes"] <= 8 << 20
    for start in range(0, 1481, 37):
        assert_close(out["maps/window_seed"][:, start], seed_map(rows[:, start : start + 20], [7]))
