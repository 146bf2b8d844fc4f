"""`sluice track` against its own streamlines, against tckgen, and on fibres from bedpostx."""

import shutil
import sys

import h5py
import nibabel
import numpy as np
from fibre_cases import BTEST, SAMPLES, call
from rig import run
from scipy.spatial import distance
from scipy.spatial.transform import Rotation

SAMPLE_COUNT = 4
TRACK = f"f.h5 --samples {SAMPLE_COUNT}"


def oblique_phantom():
    """Fits it on a turned and mirrored grid of uneven voxels. Returns the affine and the atlas."""
    call("sluice generate dwi --shape 30,20,8 -o p.h5")
    turn = Rotation.from_rotvec([0.3, -0.2, 0.4]).as_matrix()
    affine = nibabel.affines.from_matvec(turn * [-2, 2, 2.5], [10, -20, 5])
    with h5py.File("p.h5") as file:
        atlas = 3 * file["atlas"][:]
        volumes = {"d": file["dwi"][:] * file["mask"][:][..., None], "atlas": atlas}
    for name, values in volumes.items():
        nibabel.Nifti1Image(values, affine).to_filename(f"{name}.nii")
    call("sluice fibres d.nii --bvals p.bvals --bvecs p.bvecs -o f.h5")
    return affine, atlas


def paths_in(tck, affine):
    """Each streamline's voxels, as an index."""
    inverse = np.linalg.inv(affine)
    lines = nibabel.streamlines.load(tck).streamlines
    return [tuple(np.rint(nibabel.affines.apply_affine(inverse, p)).astype(int).T) for p in lines]


def assert_same_counts(found, expected):
    """A point on the face of a voxel may be rounded to either side."""
    assert found.shape == expected.shape
    assert abs(found - expected).sum() <= 1e-3 * expected.sum() and expected.any()


def test_streamlines_are_what_the_matrix_counts():
    affine, atlas = oblique_phantom()
    said, parts = run("track", TRACK, "--tck t.tck")
    places = np.full(atlas.shape, -1)
    places[tuple(parts["voxels"].T)] = range(len(parts["voxels"]))
    assert (parts["voxels"] == np.argwhere(places >= 0)).all()
    counts = np.zeros(parts["matrix"].shape, int)
    for number, path in enumerate(paths_in("t.tck", affine)):
        counts[number // SAMPLE_COUNT, np.unique(places[path])] += 1
    assert_same_counts(parts["matrix"].toarray(), counts)
    assert (parts["visits"][places >= 0] == parts["matrix"].sum(axis=0)).all()

    lines = nibabel.streamlines.load("t.tck").streamlines
    lengths = [np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in lines]
    assert len(lines) == said["accepted_streamlines"] == said["tck_streamlines"]
    assert np.isclose(np.mean(lengths), said["mean_length"], rtol=1e-3)
    run("track", TRACK, "--tck first.tck --tck-samples 1")
    first = nibabel.streamlines.load("first.tck").streamlines
    assert np.array_equal(first.get_data(), lines[::SAMPLE_COUNT].get_data())


def nearest_labels(atlas, affine, reach):
    """The lowest of those that are as near."""
    points = nibabel.affines.apply_affine(affine, np.argwhere(np.ones_like(atlas)))
    apart = distance.cdist(points, points[atlas.ravel() > 0])
    least = apart.min(axis=1)
    labels = np.where(apart < least[:, None] + 1e-4, atlas[atlas > 0], atlas.max()).min(axis=1)
    return np.where(least < reach + 1e-4, labels, 0).reshape(atlas.shape)


def test_regions_count_the_same_streamlines():
    affine, atlas = oblique_phantom()
    labels, sizes = np.unique(atlas[atlas > 0], return_counts=True)
    for options, reach in ("", 4), ("--reach 0", 0), ("--by passage", 0):
        said, parts = run("track", TRACK, "--atlas atlas.nii --tck t.tck", options)
        regions = nearest_labels(atlas, affine, reach)
        counts = np.zeros((atlas.max() + 1,) * 2, int)
        for path in paths_in("t.tck", affine):
            met = regions[path]
            if "passage" in options:
                counts[np.ix_(np.unique(met), np.unique(met))] += 1
            else:
                counts[met[[0, -1]], met[[-1, 0]]] += 1
        assert (parts["labels"] == labels).all()
        assert_same_counts(parts["matrix"], counts[np.ix_(labels, labels)])
    started, size = said["streamlines"], (sizes[:, None] + sizes) / 2
    for name, divisor in ("seeds", started), ("size", size), ("both", started * size):
        _, scaled = run("track", TRACK, "--atlas atlas.nii --by passage --normalise", name)
        assert np.allclose(scaled["matrix"], parts["matrix"] / divisor, rtol=1e-12, atol=0)


def test_density_is_that_of_tckgen():
    if not shutil.which("tckgen"):
        print("skipped: there is no MRtrix3")
        sys.exit(77)
    mask = f"{BTEST}/nodif_brain_mask.nii.gz"
    inside = nibabel.load(mask).get_fdata() > 0
    scan = f"-fslgrad {BTEST}/bvecs {BTEST}/bvals -mask {mask} -quiet"
    call(f"dwi2response fa {BTEST}/data.nii.gz response.txt -number 100 {scan}")
    call(f"dwi2fod csd {BTEST}/data.nii.gz response.txt fod.mif {scan}")
    theirs = []
    for name in "iFOD1", "iFOD2":
        seeds = f"-mask {mask} -seed_random_per_voxel {mask} 10 -select 0"
        call(f"tckgen fod.mif {name}.tck -algorithm {name} {seeds} -quiet")
        call(f"tckmap {name}.tck {name}.nii -template {mask} -quiet")
        theirs.append(nibabel.load(f"{name}.nii").get_fdata()[inside])
    tables = f"--bvals {BTEST}/bvals --bvecs {BTEST}/bvecs"
    call(f"sluice fibres {BTEST}/data.nii.gz {tables} --mask {mask} -o f.h5")
    between = np.corrcoef(theirs)[0, 1]
    # tckgen rejects what is shorter than five voxels, and iFOD2 takes steps of half a voxel.
    for options, gap in ("--min-length 20", 0.06), ("--min-length 20 --step 2", 0.05):
        ours = run("track", "f.h5 --samples 10", options)[1]["visits"][inside]
        found = np.corrcoef([ours, *theirs])[0, 1:]
        print(f"  {options}: {found.round(3)} with iFOD1 and iFOD2, which have {between:.3f}")
        assert found.mean() > between - gap


def test_bedpostx_joins_frontal_regions_to_their_twins():
    """The masks are left and right of the midline, at the back and then at the front."""
    folder = f"{SAMPLES}/fsl_gpu_test/ptest"
    call(f"sluice import {folder}/bedpost.bedpostX -o f.h5")
    masks = [nibabel.load(f"{folder}/masks/{label}.nii.gz") for label in range(1, 5)]
    atlas = sum(label * mask.get_fdata() for label, mask in enumerate(masks, 1))
    nibabel.Nifti1Image(atlas, masks[0].affine).to_filename("a.nii")
    counts = run("track", "f.h5 --seeds a.nii --atlas a.nii --by passage --samples 20")[1]["matrix"]
    assert min(counts[0, 1], counts[2, 3]) > 5 * max(counts[0, 3], counts[1, 2]) > 0
