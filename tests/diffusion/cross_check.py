"""Checks the diffusion files of `sluice` against nibabel, SciPy, MRtrix3 and Workbench.

Usage: cross_check.py SLUICE [CLASS]. It needs ../images on the PYTHONPATH.
"""

import csv
import gzip
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from rig import SAMPLES, InFolder, main, needs_samples, run_sluice, sluice  # isort: skip

import h5py
import nibabel as nib
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.transform import Rotation

SHAPE = (9, 10, 11)
TURN = Rotation.from_euler("xyz", (10, -20, 35), degrees=True).as_matrix()
LEFT_HANDED = nib.affines.from_matvec(TURN @ np.diag([-2, 2.5, 3]), (30, -40, -5))
MIRROR = nib.affines.from_matvec(np.diag([-1, 1, 1]), (SHAPE[0] - 1, 0, 0))
DOT = "fdt_matrix2.dot"
SEEDS, TARGETS = "coords_for_fdt_matrix2", "tract_space_coords_for_fdt_matrix2"
LOOKUP = "lookup_tractspace_fdt_matrix2.nii.gz"


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"no {program}")


def call(*words):
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def save(name, values, affine=LEFT_HANDED):
    nib.save(nib.Nifti1Image(np.asarray(values, "f4"), affine), name)


def load(name, *paths):
    with h5py.File(name) as file:
        return [file[path][()] for path in paths]


class Bedpostx(InFolder):
    def write_folder(self, folder, fibres, mirrored=False, ending=".nii.gz"):
        """Returns what an import should hold, if the image is not mirrored."""
        random = np.random.default_rng(3)
        mask = random.random(SHAPE) < 0.6
        dyads = random.normal(size=(*SHAPE, fibres, 3))
        dyads /= np.linalg.norm(dyads, axis=-1, keepdims=True)
        fractions, dispersions = random.random((2, *SHAPE, fibres)) / 3
        images = {"nodif_brain_mask": mask}
        for n in range(fibres):
            images[f"dyads{n + 1}"] = dyads[..., n, :]
            images[f"mean_f{n + 1}samples"] = fractions[..., n]
            images[f"dyads{n + 1}_dispersion"] = dispersions[..., n]
        Path(folder).mkdir()
        for name, values in images.items():
            affine = LEFT_HANDED @ MIRROR if mirrored else LEFT_HANDED
            save(f"{folder}/{name}{ending}", values[::-1] if mirrored else values, affine)
        parts = np.concatenate(
            [dyads * (-1, 1, 1) @ TURN.T, fractions[..., None], dispersions[..., None]], -1
        )
        expected = np.zeros((*SHAPE, 3, 5))
        expected[..., :fibres, :] = np.take_along_axis(parts, np.argsort(-fractions)[..., None], 3)
        return expected * mask[..., None, None]

    def imported(self, folder):
        parts = load(sluice("import", folder, "f.h5"), "directions", "fractions", "dispersions")
        return np.concatenate([part.reshape(*part.shape[:4], -1) for part in parts], -1)

    def test_either_determinant_gives_the_same_world(self):
        for fibres in 1, 2, 3:
            expected = self.write_folder(f"a{fibres}.bedpostX", fibres)
            assert_allclose(self.imported(f"a{fibres}.bedpostX/"), expected, atol=1e-6)
            self.write_folder(f"b[{fibres}]", fibres, mirrored=True, ending=".nii")
            assert_allclose(self.imported(f"b[{fibres}]")[::-1], expected, atol=1e-6)
        exported = nib.load(sluice("export", "f.h5:/fractions", "f.nii.gz"))
        assert_allclose(exported.get_fdata()[::-1], expected[..., 3], atol=1e-6)
        assert_allclose(exported.affine, LEFT_HANDED @ MIRROR, atol=1e-4)

    def test_a_failed_voxel_is_left_out(self):
        expected = self.write_folder("a", 1)
        voxel = tuple(np.argwhere(expected[..., 0, 3])[0])
        dyads = nib.load("a/dyads1.nii.gz").get_fdata()
        dyads[voxel], expected[voxel] = np.nan, 0
        save("a/dyads1.nii.gz", dyads)
        assert_allclose(self.imported("a"), expected, atol=1e-6)
        self.assertIn('"left_out": 1', run_sluice("import", "a", "-o", "g.h5", "--json"))

    def test_refusals(self):
        def refusal(output="f.h5"):
            return sluice("import", "a", output, status=2)

        self.assertIn("no dyads1", sluice("import", ".", "f.h5", status=2))
        self.write_folder("a", 2)
        self.assertIn("never changed", refusal("a/mean_f2samples.nii.gz"))
        save("a/mean_f2samples.nii.gz", np.full(SHAPE, 40))
        self.assertIn("mean_f2samples.nii.gz has 40 at voxel", refusal())
        save("a/mean_f2samples.nii.gz", np.zeros(SHAPE), LEFT_HANDED @ MIRROR)
        self.assertIn("not on the grid", refusal())
        save("a/dyads2.nii.gz", np.zeros(SHAPE))
        self.assertIn("3 volumes", refusal())
        Path("a/dyads2.nii.gz").unlink()
        self.assertIn("no dyads2.nii.gz", refusal())
        save("a/dyads1.nii", np.zeros(SHAPE))
        self.assertIn("both", refusal())
        self.assertFalse(Path("f.h5").exists())

    @needs_samples
    def test_the_advised_budget_is_enough(self):
        words = "import", SAMPLES / "fsl_gpu_test/ptest", "f.h5"
        advice = sluice(*words, "--host-memory", "5M", status=2)
        sluice(*words, *re.search(r"(--host-memory) (\d+M) or more", advice).groups())

    @needs_samples
    def test_real_directions_run_along_their_neighbours(self):
        parts = self.imported(SAMPLES / "fsl_gpu_test/ptest")
        folder = SAMPLES / "fsl_gpu_test/ptest/bedpost.bedpostX"
        mask, first, second = (
            nib.load(folder / f"{name}.nii.gz").get_fdata()
            for name in ("nodif_brain_mask", "mean_f1samples", "mean_f2samples")
        )
        assert_allclose(parts[..., 0, 3], np.maximum(first, second) * (mask > 0))
        voxels = np.argwhere(parts[..., 0, 3] > 0.4)
        to_voxels = np.linalg.inv(load("f.h5", "affine")[0][:3, :3])

        def coherence(signs):
            here = parts[(*voxels.T, 0)][:, :3]
            ahead = np.rint(voxels + 5 * (here * signs) @ to_voxels.T).astype(int)
            ahead = ahead.clip(0, np.array(mask.shape) - 1)
            return np.abs(np.sum(here * parts[(*ahead.T, 0)][:, :3], 1)).mean()

        for flipped in 1 - 2 * np.eye(3):
            self.assertGreater(coherence(1), coherence(flipped))


def read_matrix(name):
    data, indices, indptr = load(name, "matrix/data", "matrix/indices", "matrix/indptr")
    with h5py.File(name) as file:
        matrix = sparse.csr_matrix((data, indices, indptr), file["matrix"].attrs["shape"])
    assert matrix.has_canonical_format
    return matrix


class Dot(InFolder):
    def write_results(self, density=0.1, target_shape=SHAPE, scale=1):
        """As probtrackx2 does for a positive determinant. Returns them in Sluice's order."""
        random = np.random.default_rng(4)
        voxels, orders = [], []
        for name, shape, more in (SEEDS, SHAPE, "  0  1"), (TARGETS, target_shape, ""):
            voxels.append(np.argwhere(random.random(shape) < 0.7))
            orders.append(np.lexsort((-voxels[-1][:, 0], *voxels[-1].T[1:])))
            np.savetxt(name, voxels[-1][orders[-1]], "%d  %d  %d" + more + "  ")
        size = tuple(map(len, voxels))
        matrix = random.integers(1, 5000, size) * (random.random(size) < density) * scale
        matrix[:2] = matrix[-1] = 0
        stored = sparse.csc_matrix(matrix[np.ix_(*orders)]).tocoo()
        lines = zip(stored.row + 1, stored.col + 1, stored.data.tolist(), strict=True)
        Path(DOT).write_text("".join(f"{r}  {c}  {v}\n" for r, c, v in [*lines, (*size, 0)]))
        save("seeds.nii", np.ones(SHAPE), LEFT_HANDED @ MIRROR)
        return *voxels, matrix

    def assert_imports(self, name, expected, *options):
        sluice("import", name, "m.h5", "--reference", "seeds.nii", *options)
        *found, affine = load("m.h5", "voxels", "target_voxels", "affine")
        for part, wanted in zip([*found, read_matrix("m.h5").toarray()], expected, strict=True):
            assert_array_equal(part, wanted)
        assert_allclose(affine, LEFT_HANDED @ MIRROR, atol=1e-4)

    def test_columns_are_sorted_into_rows_in_any_budget(self):
        expected = self.write_results(density=0.5)
        self.assert_imports(DOT, expected)
        self.assertEqual(read_matrix("m.h5").dtype, "i4")
        self.assert_imports(DOT, expected, "--host-memory", "1M")
        for budget in "1M", "1G":
            sluice("export", "m.h5", "a.dot", "--host-memory", budget)
            lines = np.loadtxt("a.dot", int)
            assert_array_equal(lines[-1], (*expected[2].shape, 0))
            written = sparse.coo_matrix((lines[:, 2], (lines[:, 0] - 1, lines[:, 1] - 1)))
            assert_array_equal(written.toarray(), expected[2])
        assert_array_equal(np.loadtxt("coords_for_a")[:, :3], expected[0])
        assert_array_equal(np.loadtxt("tract_space_coords_for_a"), expected[1])
        self.assert_imports("a.dot", expected)

    def test_fractions_and_a_coarser_grid_of_targets_go_round(self):
        *voxels, matrix = self.write_results(target_shape=(5, 4, 12), scale=-1 / 7)
        coarse = np.diag([4.0, 5, 3, 1])
        save(LOOKUP, np.zeros((5, 4, 12)), coarse)
        expected = *voxels, matrix.astype("f4")
        self.assert_imports(DOT, expected)
        self.assert_imports(sluice("export", "m.h5", "a.dot"), expected)
        lookup = nib.load("lookup_tractspace_a.nii.gz")
        assert_array_equal(lookup.affine, coarse)
        assert_array_equal(lookup.get_fdata()[tuple(voxels[1].T)], np.arange(len(voxels[1])) + 1)
        with open(sluice("export", "m.h5", "a.csv"), newline="", encoding="utf-8") as file:
            edge = list(csv.DictReader(file))[-1]
        place = [int(edge[f"target_{axis}"]) for axis in "ijk"]
        assert_array_equal(place, voxels[1][int(edge["target"])])
        self.assertIn(".dot", sluice("export", "m.h5", "a.dconn.nii", status=2))

    def test_text_as_it_is_saved(self):
        expected = self.write_results(density=0.01)
        text, lines = Path(DOT).read_text(), np.loadtxt(DOT)
        Path(DOT).write_bytes(("\ufeff# a\n\n" + text).replace("\n", " \r\n").rstrip().encode())
        self.assert_imports(DOT, expected)
        np.savetxt(DOT, lines[::-1], delimiter="\t")
        self.assert_imports(DOT, expected)
        Path(DOT + ".gz").write_bytes(gzip.compress(text.encode()))
        self.assert_imports(DOT + ".gz", expected)
        Path(DOT).write_text(text.splitlines()[-1])
        self.assert_imports(DOT, (*expected[:2], 0 * expected[2]))
        shutil.copy("seeds.nii", "fdt_paths.nii")
        sluice("export", sluice("import", DOT, "m.h5"), "a.dot")
        self.assertEqual(Path("a.dot").read_text(), text.splitlines(keepends=True)[-1])

    def test_refusals(self):
        def refusal(output="m.h5"):
            return sluice("import", DOT, output, "--reference", "seeds.nii", status=2)

        self.write_results(density=0.01)
        lines = Path(DOT).read_text().splitlines(keepends=True)
        self.assertIn("--reference", sluice("import", DOT, "m.h5", status=2))
        for name in DOT, SEEDS, TARGETS, "seeds.nii":
            self.assertIn("never changed", refusal(name))
        for wrong in "0  1  5", "1  9999  5", "1.5  1  5", "1  1", "1  1  nan", "1  1  1,5":
            Path(DOT).write_text("".join([*lines[:3000], wrong + "\n", *lines[3000:]]))
            self.assertIn(f'line 3001: "{wrong}"', refusal())
        Path(DOT).write_text("".join(lines[:-1]))
        self.assertIn("cut short", refusal())
        Path(DOT).write_text("".join([lines[70], *lines]))
        self.assertIn("row {}, column {} twice".format(*lines[70].split()), refusal())
        Path(TARGETS).write_text("1 2 3\n1 2 3\n")
        self.assertIn("(1, 2, 3) on line 1 and on line 2", refusal())
        Path(TARGETS).write_text("1 2 3\n9 2 3\n")
        self.assertIn("line 2: (9, 2, 3) is no voxel", refusal())
        Path(TARGETS).unlink()
        self.assertIn(TARGETS + " is missing", refusal())
        self.assertFalse(Path("m.h5").exists())

    def test_an_export_spares_other_files(self):
        self.write_results(density=0.01)
        sluice("import", DOT, "coords_for_a", "--reference", "seeds.nii")
        self.assertIn("never changed", sluice("export", "coords_for_a", "a.dot", status=2))
        Path(DOT).unlink()
        before = Path(SEEDS).read_text()
        self.assertIn("--force", run_sluice("export", "coords_for_a", "-o", DOT, status=2))
        self.assertEqual(Path(SEEDS).read_text(), before)
        self.assertFalse(Path(DOT).exists() or Path("a.dot").exists())
        self.assertIn("sparse", sluice("export", "coords_for_a:/voxels", "b.dot", status=2))

    @needs("wb_command")
    def test_workbench_reads_an_export(self):
        *_, matrix = self.write_results()
        sluice("export", sluice("import", DOT, "m.h5", "--reference", "seeds.nii"), "a.dot")
        np.savetxt("seeds.txt", np.loadtxt("coords_for_a")[:, :3], "%d")
        Path("labels.txt").write_text("OTHER\n1 0 0 0 255\n")
        for name, table in ("rows.nii", "tract_space_coords_for_a"), ("columns.nii", "seeds.txt"):
            mask = np.zeros(SHAPE)
            mask[tuple(np.loadtxt(table, int).T)] = 1
            save(name, mask, LEFT_HANDED @ MIRROR)
            call("wb_command", "-volume-label-import", name, "labels.txt", name)
        call(
            *"wb_command -probtrackx-dot-convert a.dot a.dconn.nii -transpose".split(),
            *"-row-voxels tract_space_coords_for_a rows.nii".split(),
            *"-col-voxels seeds.txt columns.nii".split(),
        )
        image = nib.load("a.dconn.nii")
        orders = [np.lexsort(image.header.get_axis(axis).voxel.T[::-1]) for axis in (0, 1)]
        assert_array_equal(image.get_fdata()[np.ix_(*orders)].T, matrix)


class Phantom(InFolder):
    SMALL = "--shape", "24,16,6", "--directions", "30"

    def generate(self, *options, name="p.h5"):
        sluice("generate", "dwi", name, *self.SMALL, *options)
        return load(name, "dwi", "truth/directions", "truth/bundles", "atlas")

    def test_values_depend_on_the_seed_alone(self):
        first = self.generate("--shells", "1000,3000", "--seed", "7")
        options = "--host-memory", "256K", "--order", "fortran", "--devices", "sim"
        again = self.generate("--shells", "1000,3000", "--seed", "7", *options)
        for one, other in zip(first, again, strict=True):
            assert_array_equal(one, other.T)
        assert_array_equal(np.loadtxt("p.bvals"), [0] + 30 * [1000] + 30 * [3000])
        assert_allclose(np.loadtxt("p.bvecs").T * (-1, 1, 1), np.loadtxt("p.b")[:, :3], atol=1e-15)
        self.assertGreater(np.mean(self.generate("--shells", "1000,3000")[0] != first[0]), 0.99)

    def test_a_cohort_is_its_subjects(self):
        options = *self.SMALL, "--subjects", "10", "--thin", "curved=0.5", "--seed", "2"
        with open(sluice("generate", "cohort", "c.csv", *options), encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual([row["group"] for row in rows], ["control", "patient"] * 5)
        self.assertEqual(rows[9]["file"], "c-10-matrix.h5")
        for row, change in (rows[0], ()), (rows[9], ("--thin", "curved=0.5")):
            alone = self.generate("--seed", row["seed"], *change)[0]
            assert_array_equal(load(row["dwi"], "dwi")[0], alone)
        self.assertEqual(Path("c.bvecs").read_text(), Path("p.bvecs").read_text())

    def test_refusals(self):
        Path("p.bvecs").write_text("mine")
        Path("c-02.h5").write_text("mine")
        for words, options in {
            "p.bvecs": "dwi -o p.h5",
            "c-02.h5": "cohort -o c.csv",
            ".csv or .tsv": "cohort -o c.h5",
            "same file": "dwi -o q.h5 --report q.bvals",
            "name one of straight, curved": "dwi -o q.h5 --thin bent",
            "up to 1": "dwi -o q.h5 --weaken curved=40",
            "from 20 to 90": "dwi -o q.h5 --angles 60,120",
            "s/mm^2": "dwi -o q.h5 --shells 1,2",
            "3 axes": "dwi -o q.h5 --shape 9,9",
        }.items():
            self.assertIn(words, run_sluice("generate", *options.split(), status=2))
        self.assertEqual([path.read_text() for path in Path().iterdir()], ["mine"] * 2)

    @needs("dwi2tensor")
    def test_mrtrix_finds_the_true_directions(self):
        _, directions, bundles, _ = self.generate("--snr", "0", "--shells", "1000")
        sluice("export", "p.h5:/dwi", "p.nii")
        alone = (load("p.h5", "mask")[0] > 0) & (bundles[..., 1] == 0)
        for table in "-fslgrad p.bvecs p.bvals", "-grad p.b":
            call(*f"dwi2tensor p.nii t.nii {table} -force".split())
            call(*"tensor2metric t.nii -vector v.nii -modulate none -force".split())
            cosines = np.sum(nib.load("v.nii").get_fdata() * directions[..., 0, :], -1)
            self.assertGreater(np.abs(cosines[alone]).min(), np.cos(np.radians(1)))

    def test_tracks_leave_in_every_format(self):
        self.generate()
        sluice("fibres", "p.h5", "f.h5", *"--bvals p.bvals --bvecs p.bvecs".split())
        sluice("track", "f.h5", "m.h5", *"--seeds p.h5:/mask --samples 3 --tck a.tck".split())
        for name, path in ("f.h5", "fa"), ("m.h5", "visits"):
            image = nib.load(sluice("export", f"{name}:/{path}", f"{path}.nii.gz"))
            assert_array_equal(image.get_fdata(), load(name, path)[0])
            assert_array_equal(image.affine, load("p.h5", "affine")[0])
        sluice("import", sluice("export", "m.h5", DOT), "n.h5", "--reference", "p.h5:/mask")
        self.assertEqual((read_matrix("m.h5") != read_matrix("n.h5")).nnz, 0)
        assert_array_equal(*(load(name, "voxels")[0] for name in ("m.h5", "n.h5")))
        Path("f.tck").hardlink_to("f.h5")
        self.assertIn("never changed", sluice("track", "f.h5", "o.h5", "--tck", "f.tck", status=2))
        lines = nib.streamlines.load("a.tck")
        self.assertEqual(len(lines.streamlines), int(lines.header["count"]))
        steps = np.linalg.norm(np.diff(lines.streamlines[-1], axis=0), axis=1)
        assert_allclose(steps, float(lines.header["step_size"]), 1e-3)
        if shutil.which("tckinfo"):
            counted = call("tckinfo", "a.tck", "-count")
            self.assertIn(f"actual count in file: {len(lines.streamlines)}", counted)


if __name__ == "__main__":
    main()
