"""`sluice compare` on every form of input, against SciPy and statsmodels."""

import importlib.util
import itertools
import subprocess
import warnings
from pathlib import Path

import h5py
import nibabel
import numpy as np
from rig import assert_close, run
from scipy import ndimage, sparse, stats

warnings.filterwarnings("ignore", "Precision loss")  # of a group that is all zeros

GROUPS = np.array([0, 1, 1, 0, 1, 0, 0, 1, 0])
SMALL_BUDGETS = "--host-memory 2M --device-memory 1M"


def shell(command):
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)


def write_table(files, **columns):
    rows = [["file", *columns], *zip(files, *columns.values(), strict=True)]
    Path("t.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


def compare(*words):
    return run("compare", "--design t.csv --contrast group", *words)


def save_matrices(matrices, parts, **attributes):
    for i, matrix in enumerate(matrices):
        with h5py.File(f"{i}.h5", "w") as file:
            file.update(parts)
            if sparse.issparse(matrix):
                for name in "data", "indices", "indptr":
                    file[f"matrix/{name}"] = getattr(matrix, name)
                file["matrix"].attrs["shape"] = matrix.shape
            else:
                file["matrix"] = matrix
            file["matrix"].attrs.update(attributes)
    return [f"{i}.h5" for i in range(len(matrices))]


def every_t(values):
    """For each way to deal the scans into the two groups, the true one first."""
    picks = [np.flatnonzero(GROUPS)]
    picks += [p for p in itertools.combinations(range(9), 4) if list(p) != list(picks[0])]
    chosen = [np.isin(range(9), pick) for pick in picks]
    return np.array([stats.ttest_ind(values[c], values[~c]).statistic for c in chosen])


def assert_exact(parts, pick, values, largest_extent=None):
    """`pick` takes the tests from a result. `largest_extent` measures a set of them."""
    t = every_t(values)
    bars = abs(t[0]) - 1e-9
    p = (abs(t) >= bars).mean(axis=0)
    assert_close(pick(parts["t"]), t[0], np.maximum(abs(t[0]), 1))
    effect = values[GROUPS == 1].mean(axis=0) - values[GROUPS == 0].mean(axis=0)
    assert_close(pick(parts["effect"]), effect)
    assert_close(pick(parts["p"]), p)
    fwe = (abs(t).max(axis=1)[:, None] >= bars).mean(axis=0)
    assert_close(pick(parts["p_fwe"]), fwe)
    assert_close(pick(parts["t_fwe"]), pick(parts["t"]) * (fwe <= 0.05))
    if hasattr(stats, "false_discovery_control"):
        assert_close(pick(parts["p_fdr"]), stats.false_discovery_control(p))
    if largest_extent:
        null = [max(largest_extent(row > 3.1), largest_extent(row < -3.1)) for row in t]
        assert sorted(parts["null/extent"]) == sorted(null)
        assert (pick(parts["component"]) == 1).sum() == null[0] > 1


def among_edges(rows, columns):
    def largest_extent(on):
        size = max(rows.max(), columns.max()) + 1
        graph = sparse.coo_array((np.ones(on.sum()), (rows[on], columns[on])), (size, size))
        labels = sparse.csgraph.connected_components(graph, directed=False)[1]
        return np.bincount(labels[rows[on]], minlength=1).max()

    return largest_extent


def correlations(count, regions, seed):
    random = np.random.default_rng(seed)
    return np.array([np.corrcoef(random.normal(size=(regions, 30))) for _ in range(count)])


def test_correlations_by_region():
    matrices, upper = correlations(9, 60, 1), np.triu_indices(60, 1)
    parts = {"labels": np.arange(60) + 5}
    for fisher_z, stored in enumerate([matrices, np.arctanh(matrices * (1 - np.eye(60)))]):
        files = save_matrices(stored, parts, measure="pearson", fisher_z=fisher_z)
        write_table(files, group=np.array(["control", "patient"])[GROUPS])
        said, found = compare(SMALL_BUDGETS if fisher_z else "")
        assert said["exhaustive"] and said["levels"] == ["patient", "control"]
        values = np.arctanh(matrices[:, *upper])
        assert_exact(found, lambda part: part[upper], values, among_edges(*upper))
        assert (found["t"] == found["t"].T).all() and (found["p"].diagonal() == 1).all()
        assert (found["labels"] == parts["labels"]).all()
    assert_close(compare("--levels control,patient")[1]["t"], -found["t"])


def test_a_region_without_signal_is_left_out():
    matrices = correlations(9, 6, 2)
    matrices[4, 2, :] = matrices[4, :, 2] = 0
    write_table(save_matrices(matrices, {}, measure="pearson"), group=GROUPS)
    said, found = compare()
    assert (said["tests"], said["missing"]) == (10, 5)
    assert not found["t"][2].any() and (found["p_fwe"][2] == 1).all()


def test_counts_that_are_not_symmetric():
    counts = np.random.default_rng(3).poisson(20, (9, 25, 25))
    off = np.nonzero(1 - np.eye(25))
    write_table(save_matrices(counts, {}, measure="streamlines"), group=GROUPS)
    found = compare("--transform log")[1]
    assert_exact(found, lambda part: part[off], np.log1p(counts[:, *off]), among_edges(*off))


def test_sparse_matrices_over_their_union():
    random = np.random.default_rng(4)
    voxels = np.argwhere(np.ones((6, 5, 5))).astype("i4")
    for triangle, targets in ("upper", 150), ("full", 150), ("full", 100):
        dense = random.random((9, 150, targets)) * (random.random((9, 150, targets)) < 0.1)
        dense[GROUPS == 1, 3, 10:20] += random.normal(5, 1, (4, 10))
        dense = (np.triu(dense, 1) if triangle == "upper" else dense).astype("f4")
        parts = {"voxels": voxels} | ({"target_voxels": voxels[:100]} if targets < 150 else {})
        files = save_matrices([sparse.csr_array(d) for d in dense], parts, triangle=triangle)
        write_table(files, group=GROUPS)
        found = compare(SMALL_BUDGETS)[1]
        at = np.nonzero(dense.any(axis=0) & ~(np.eye(150, targets, dtype=bool) & (targets == 150)))
        assert found["t"].nnz == len(at[0]) and (found["p"].indices == at[1]).all()
        extent = among_edges(at[0], at[1] + (150 if targets < 150 else 0))
        assert_exact(found, lambda part: part.data, dense[:, *at].astype(float), extent)
        assert all((found[name] == part).all() for name, part in parts.items())


def test_maps_in_nifti_files():
    random = np.random.default_rng(5)
    maps = ndimage.gaussian_filter(random.normal(size=(9, 14, 11, 9)), (0, 1, 1, 1)).astype("f4")
    maps[:, :2] = 0
    mask = random.random(maps.shape[1:]) < 0.8
    affine = np.diag([-2, 2, 2.5, 1])
    for name, image in [*enumerate(maps), ("mask", mask.astype("u1"))]:
        nibabel.Nifti1Image(image, affine).to_filename(f"{name}.nii.gz")
    write_table([f"{i}.nii.gz" for i in range(9)], group=GROUPS)
    found = compare("--mask mask.nii.gz")[1]
    mask[:2] = False

    def largest_cluster(on):
        volume = np.zeros(mask.shape, bool)
        volume[mask] = on
        labels = ndimage.label(volume, np.ones((3, 3, 3)))[0]
        return np.bincount(labels[volume], minlength=1).max()

    assert_exact(found, lambda part: part[mask], maps[:, mask].astype(float), largest_cluster)
    assert not found["t"][~mask].any() and (found["p"][~mask] == 1).all()
    shell("sluice export out.h5:/t -o t.nii.gz")
    exported = nibabel.load("t.nii.gz")
    assert (exported.get_fdata() == found["t"]).all() and (exported.affine == affine).all()


def test_states_and_maps_of_a_phantom_cohort():
    for i in range(9):
        shell(
            f"sluice generate bold --shape 8,8,6,150 --dwell 40 --seed {i} -o b{i}.h5 && "
            f"sluice correlate b{i}.h5 --atlas b{i}.h5:/atlas --window 20 --step 5 -o w{i}.h5 && "
            f"sluice correlate b{i}.h5 --threshold 0.3 --degree -o v{i}.h5"
        )
    shell("sluice states w[5-8].h5 w[0-4].h5 --states 3 -o states.h5")
    write_table([f"w{i}.h5" for i in range(9)], group=GROUPS)
    for name in "dwell", "occupancy":
        values = np.roll(h5py.File("states.h5")["states"][name], 5, axis=0)
        assert_exact(compare(f"--states states.h5:/states/{name}")[1], lambda part: part, values)
    write_table([f"v{i}.h5" for i in range(9)], group=GROUPS)
    values = np.array([h5py.File(f"v{i}.h5")["maps/strength"] for i in range(9)], float)
    found = compare("--dataset /maps/strength")[1]
    assert_exact(found, lambda part: part, values)
    assert (found["voxels"] == h5py.File("v0.h5")["voxels"]).all()


def test_targets_on_a_grid_of_their_own():
    voxels = np.argwhere(np.ones((3, 2, 2))).astype("i4")
    parts = {"voxels": voxels, "affine": np.eye(4), "target_voxels": voxels[:5] + 7}
    matrices = np.random.default_rng(8).random((9, 12, 5))
    files = save_matrices(matrices, parts)
    write_table(files, group=GROUPS)
    assert (compare()[1]["target_voxels"] == parts["target_voxels"]).all()
    parts["target_affine"] = np.diag([3.0, 3, 3, 1])
    save_matrices(matrices, parts)
    assert (compare()[1]["target_affine"] == parts["target_affine"]).all()
    parcellate = "parcellate 0.h5 1.h5 --parcels 2"
    shell(f"sluice {parcellate} -o parcels.h5")
    save_matrices(matrices[:1], parts | {"target_affine": np.diag([2.0, 2, 2, 1])})
    for call in parcellate, "compare --design t.csv --contrast group":
        done = subprocess.run(f"sluice {call} -o no.h5", shell=True, capture_output=True, text=True)
        assert done.returncode == 2 and "the columns" in done.stderr and "one grid" in done.stderr


def test_covariates_and_visits_against_statsmodels():
    if not importlib.util.find_spec("statsmodels"):
        print("skipped: there is no statsmodels")
        return
    from statsmodels.formula.api import ols

    random = np.random.default_rng(6)
    scans = np.arange(60)
    columns = {
        "group": np.array(["a", "b", "c"])[scans % 3],
        "age": random.normal(40, 9, 60) + 5 * (scans % 3),
        "site": random.integers(1, 4, 60),
        "person": scans // 3 * 7 % 20,
    }
    matrices = correlations(60, 5, 7)
    write_table(save_matrices(matrices, {}, measure="pearson"), **columns)
    # Within subjects, each keeps its own variance, where the t distribution pools them.
    for words, formula, slack in [
        ("--covariates age,site --factors site --subject none", "age + C(site)", 0.02),
        ("--covariates age --subject person", "age + C(person)", 0.1),
    ]:
        said, found = compare("--levels c,a --permutations 20000", words)
        for edge in zip(*np.triu_indices(5, 1), strict=True):
            data = columns | {"y": np.arctanh(matrices[:, *edge])}
            fit = ols(f"y ~ group + {formula}", data).fit()
            assert said["degrees_of_freedom"] == fit.df_resid
            assert abs(found["effect"][edge] - fit.params["group[T.c]"]) < 1e-9
            assert abs(found["t"][edge] - fit.tvalues["group[T.c]"]) < 1e-9
            assert abs(found["p"][edge] - fit.pvalues["group[T.c]"]) < slack
