"""`sluice fibres` against MRtrix3's tensors on real scans, and against the phantom's truth."""

import os
import shutil
import subprocess
import sys

import h5py
import nibabel
import numpy as np
from rig import run
from scipy.spatial.transform import Rotation

SAMPLES = os.environ["SLUICE_SAMPLE_DATA"]
BTEST = f"{SAMPLES}/fsl_gpu_test/btest/bedpost"


def call(line):
    subprocess.run(line.split(), check=True, stdout=subprocess.DEVNULL)


def degrees(first, second):
    """Between axes; 90 if either is absent."""
    sine, cosine = np.linalg.norm(np.cross(first, second), axis=-1), (first * second).sum(axis=-1)
    return np.where(cosine == 0, 90, np.degrees(np.arctan2(sine, abs(cosine))))


def phantom(options):
    call(f"sluice generate dwi {options} -o p.h5 --force")
    with h5py.File("p.h5") as file:
        names = "dwi", "mask", "truth/directions", "truth/fractions"
        return [file[name][:] for name in names]


def test_phantom_crossings():
    for b, least in (1000, 0.75), (2000, 0.94), (3000, 0.94):
        _, _, truth, fractions = phantom(f"--shells {b}")
        _, parts = run("fibres", "p.h5 --grad p.b --mask p.h5:/mask")
        counts = (parts["fractions"] > 0).sum(axis=3)
        apart = degrees(truth[..., 0, :], truth[..., 1, :]) > 59
        crossing = apart & (fractions[..., 1] >= 0.2) & (fractions[..., 2] == 0)
        found, true = parts["directions"][crossing], truth[crossing][:, :2]
        errors = degrees(true[:, :, None], found[:, None]).min(axis=2)
        resolved = np.mean((errors.max(axis=1) < 10) & (counts[crossing] == 2))
        false = np.mean(counts[(fractions[..., 0] > 0) & (fractions[..., 1] == 0)] > 1)
        print(f"  b = {b}: {resolved:.0%} resolved, {np.median(errors):.1f} deg, {false:.1%} false")
        assert resolved > least and np.median(errors) < 6 and false < 0.02


def test_either_determinant_gives_the_same_world_directions():
    dwi, mask, truth, fractions = phantom("--shape 36,24,12 --snr 0")
    table = np.loadtxt("p.b")
    turn = Rotation.from_rotvec([0.3, -0.2, 0.4]).as_matrix()
    np.savetxt("v", (table[:, :3] * [-1, 1, 1]).T)
    single = (fractions[..., 0] > 0.5) & (fractions[..., 1] == 0)
    for sign in 1, -1:
        affine = nibabel.affines.from_matvec(turn * [2 * sign, 2, 3])
        nibabel.Nifti1Image((dwi * mask[..., None])[::sign], affine).to_filename("d.nii")
        _, parts = run("fibres", "d.nii --bvals p.bvals --bvecs v")
        for found in parts["principal"], parts["directions"][..., 0, :]:
            assert degrees(found[::sign][single], truth[single][:, 0] @ turn.T).max() < 1


def test_a_mask_with_its_axes_in_another_order():
    mask = phantom("--shape 24,16,8 --directions 6")[1]
    with h5py.File("p.h5") as file:
        image = nibabel.Nifti1Image(mask, file["affine"][:])
    image.as_reoriented([[2, 1], [0, -1], [1, 1]]).to_filename("m.nii")
    _, parts = run("fibres", "p.h5 --grad p.b --mask m.nii --resample")
    assert np.array_equal(parts["s0"] > 0, mask > 0)


def compare_with_mrtrix(dwi, bvals, bvecs, options=""):
    said, parts = run("fibres", dwi, "--bvals", bvals, "--bvecs", bvecs, options)
    b, vectors = np.loadtxt(bvals), np.nan_to_num(np.loadtxt(bvecs))
    taken = b <= said["tensor_b"] + 0.01
    image = nibabel.load(dwi)
    values = image.get_fdata()[..., taken]
    nibabel.Nifti1Image(values, image.affine).to_filename("d.nii")
    np.savetxt("b", np.where(b > 50, b, 0)[None, taken])
    np.savetxt("v", (vectors if len(vectors) == 3 else vectors.T)[:, taken])
    settings = "-quiet -force -nthreads 1"
    call(f"dwi2tensor {settings} d.nii -fslgrad v b t.nii")
    call(f"tensor2metric {settings} t.nii -fa fa.nii -adc md.nii -vector axis.nii -modulate none")

    def load(name):
        """In the order of the scan, however MRtrix3 stored it."""
        made = nibabel.load(f"{name}.nii")
        ways = (nibabel.io_orientation(one.affine) for one in (made, image))
        return made.as_reoriented(nibabel.orientations.ornt_transform(*ways)).get_fdata()

    # The two mend zeros and negative eigenvalues differently.
    fitted = parts["fractions"][..., 0] > 0
    tensors = np.nan_to_num(load("t"))[..., [[0, 3, 4], [3, 1, 5], [4, 5, 2]]]
    plain = fitted & (values > 0).all(axis=3) & (np.linalg.eigvalsh(tensors)[..., 0] > 0)
    fa = abs(parts["fa"] - load("fa"))[plain]
    md = abs(parts["md"][plain] / load("md")[plain] - 1)
    angle = degrees(parts["principal"], load("axis"))[plain & (parts["fa"] > 0.2)]
    worst = [float(errors.max()) for errors in (fa, md, angle)]
    print(f"  {os.path.basename(dwi)}: {plain.sum()} of {fitted.sum()} voxels; within", worst)
    assert plain.sum() > 0.9 * fitted.sum()
    assert worst[0] < 0.01 and worst[1] < 0.01 and worst[2] < 1


def test_tensors_are_those_of_mrtrix():
    if not shutil.which("dwi2tensor"):
        print("skipped: there is no MRtrix3")
        sys.exit(77)
    for name in "small_64D.nii", "small_101D.nii.gz", "small_25.nii.gz":
        stem = f"{SAMPLES}/dipy/{name.split('.')[0]}"
        compare_with_mrtrix(f"{SAMPLES}/dipy/{name}", f"{stem}.bval", f"{stem}.bvec")
    mask = f"--mask {BTEST}/nodif_brain_mask.nii.gz"
    compare_with_mrtrix(f"{BTEST}/data.nii.gz", f"{BTEST}/bvals", f"{BTEST}/bvecs", mask)
