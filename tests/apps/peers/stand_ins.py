"""Small files under the names that the manual gives to a reader's own."""

import shutil
from pathlib import Path

import h5py
import nibabel
import numpy as np
from rig import attempt

SUBJECTS = [f"sub-{number:02}" for number in range(1, 9)]
random = np.random.default_rng(0)


def sluice(*words):
    done = attempt(*words)
    assert done.returncode == 0, done.stderr


def write_algebra():
    sluice("generate matrix --shape 40,40 -o a.h5")
    sluice("generate matrix --shape 40,40 --seed 1 -o b.h5")
    sluice("generate field --shape 16,12,10 -o f.h5")
    with h5py.File("b.mat", "w", userblock_size=512) as file:
        file["B"] = random.normal(size=(3, 40))
        file["B"].attrs["MATLAB_class"] = np.bytes_("double")
    with open("b.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def write_fmri():
    """As fMRIPrep leaves them: in MNI space, with a table of confounds for each run."""
    sluice("generate bold --shape 12,14,12 --frames 200 -o phantom.h5")
    for name in "bold", "mask", "atlas":
        sluice(f"export phantom.h5:/{name} -o {name}.nii.gz")
    for name in "run-1_bold", "run-2_bold", *SUBJECTS[:3]:
        shutil.copy("bold.nii.gz", f"{name}.nii.gz")
    motions = [f"{kind}_{axis}" for kind in ("trans", "rot") for axis in "xyz"]
    columns = [*motions, "white_matter", "csf", "framewise_displacement"]
    for name in "confounds", "run-1_confounds", "run-2_confounds":
        values = random.uniform(0, 0.51, (200, len(columns)))
        np.savetxt(f"{name}.tsv", values, "%.5f", "\t", header="\t".join(columns), comments="")
    sluice("correlate bold.nii.gz --top-k 5 -o edges.h5")


def write_diffusion():
    sluice("generate dwi --shape 30,20,10 -o scan.h5")
    for dataset, name in ("dwi", "dwi"), ("mask", "dwi_mask"), ("atlas", "dwi_atlas"):
        sluice(f"export scan.h5:/{dataset} -o {name}.nii.gz")
    for ending, usual in ("bvals", "bval"), ("bvecs", "bvec"), ("b", "b"):
        Path(f"scan.{ending}").rename(f"dwi.{usual}")
    shutil.copy("dwi_mask.nii.gz", "seeds.nii.gz")
    sluice("fibres dwi.nii.gz --grad dwi.b --mask dwi_mask.nii.gz -o fibres.h5")
    sluice("track fibres.h5 --samples 2 -o tracks.h5")


def write_bedpostx():
    folder = Path("subject.bedpostX")
    folder.mkdir()
    ones = np.ones((4, 4, 4), np.float32)
    volumes = {
        "nodif_brain_mask": ones,
        "dyads1": np.stack([ones, 0 * ones, 0 * ones], axis=-1),
        "mean_f1samples": ones / 2,
        "dyads1_dispersion": ones / 100,
    }
    for name, values in volumes.items():
        nibabel.Nifti1Image(values, np.eye(4)).to_filename(folder / f"{name}.nii.gz")


def write_cohort():
    rows = ["participant_id,file,group,age,sex"]
    for number, subject in enumerate(SUBJECTS):
        Path(subject).mkdir()
        matrix = f"{subject}/matrix.h5"
        sluice(f"track fibres.h5 --atlas dwi_atlas.nii.gz --samples 2 --seed {number} -o {matrix}")
        group, sex = ("control", "patient")[number % 2], "FM"[number // 4]
        rows.append(f"{subject},{matrix},{group},{random.integers(20, 70)},{sex}")
    Path("scans.csv").write_text("\n".join(rows) + "\n")
    shutil.copy("fibres.h5", "sub-01")


def write_stand_ins():
    write_algebra()
    write_fmri()
    write_diffusion()
    write_bedpostx()
    write_cohort()
