"""Checks `sluice import` and `sluice export` against nibabel, h5py and wb_command.

Usage: cross_check.py SLUICE [CLASS]. The exit status 77 is a skip.
"""

import csv
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from rig import SAMPLES, InFolder, main, needs_samples, sluice  # isort: skip

import h5py
import nibabel as nib
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

CIFTI = [
    "cifti2/Conte69.MyelinAndCorrThickness.32k_fs_LR.dtseries.nii",
    "cifti2/Conte69.MyelinAndCorrThickness.32k_fs_LR.ptseries.nii",
    "cifti2/ones.dscalar.nii",
    "nibabel/row_major.dconn.nii",
]
DLABEL = "cifti2/Conte69.parcellations_VGD11b.32k_fs_LR.dlabel.nii"
AFFINE = np.array([[-2.0, 0, 0, 30], [0, 2.5, 0, -40], [0, 0, 3, -5], [0, 0, 0, 1]])


def read_table(name):
    with open(name, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t" if name.endswith(".tsv") else ","))


def write_result(triangle="upper"):
    """A result by voxel as another program might write it. Returns its voxels, map and matrix."""
    random = np.random.default_rng(1)
    voxels = np.argwhere(random.random((9, 10, 11)) < 0.4)
    degree = random.integers(1, 50, len(voxels))
    dense = sparse.random(len(voxels), len(voxels), 0.05, dtype="f4", random_state=2).toarray()
    stored = sparse.csr_matrix(np.triu(dense, 1) if triangle == "upper" else dense)
    with h5py.File("result.h5", "w") as file:
        file["voxels"], file["affine"], file["maps/degree"] = voxels, AFFINE, degree
        file.create_group("space").attrs["shape"] = (9, 10, 12)
        group = file.create_group("matrix")
        group["data"], group["indices"] = stored.data, stored.indices
        group["indptr"] = stored.indptr.astype("i8")
        group.attrs.update(shape=stored.shape, triangle=triangle)
    return voxels, degree, (stored + stored.T if triangle == "upper" else stored).toarray()


class Imports(InFolder):
    def check_round_trip(self, path, *options):
        image = nib.load(path)
        with h5py.File(sluice("import", path, "a.h5", *options)) as file:
            values = file["image"][()]
            assert_allclose(values.T if options else values, image.get_fdata(), rtol=1e-15)
            assert_allclose(
                file["affine"][()], image.affine.T if options else image.affine, 0, 1e-5
            )
        for name in "b.nii", "b.nii.gz":
            again = nib.load(sluice("export", "a.h5", name))
            assert_allclose(again.get_fdata(), image.get_fdata(), rtol=1e-15)
            for form in "get_sform", "get_qform":
                got, wanted = (getattr(each, form)(coded=True) for each in (again, image))
                self.assertEqual(got[1], wanted[1])
                if wanted[1]:
                    assert_allclose(got[0], wanted[0], atol=1e-3 if form == "get_qform" else 1e-5)
            self.assertEqual(again.header.get_xyzt_units()[0], image.header.get_xyzt_units()[0])
        return again

    @needs_samples
    def test_real_volumes(self):
        paths = [p for p in SAMPLES.glob("*/*.nii*") if not str(p).endswith(tuple(CIFTI))]
        paths = [p for p in paths if "dlabel" not in p.name]
        self.assertGreaterEqual(len(paths), 9)
        for path in paths:
            with self.subTest(path.name):
                self.check_round_trip(path)
        again = self.check_round_trip(SAMPLES / "nitime/fmri1.nii.gz", "--order", "fortran")
        self.assertAlmostEqual(again.header.get_zooms()[3], 1.35, 6)

    def test_what_nibabel_writes(self):
        values = np.random.default_rng(3).normal(1e4, 1, (4, 5, 6, 7))
        kinds = [
            (nib.Nifti1Image, "a.nii.gz", ">i2"),
            (nib.Nifti1Pair, "a.img", "<u1"),
            (nib.Nifti2Image, "a.nii", ">f8"),
            (nib.Nifti2Pair, "c.hdr.gz", "<i4"),
        ]
        for kind, name, stored in kinds:
            header = kind.header_class(endianness=stored[0])
            header.set_data_dtype(stored)
            kind(values, AFFINE, header).to_filename(name)
            self.check_round_trip(name)
        nib.Nifti2Image(np.arange(80000, dtype="f4").reshape(2, 1, 1, -1), AFFINE).to_filename(
            "l.nii"
        )
        self.assertIsInstance(self.check_round_trip("l.nii"), nib.Nifti2Image)
        large = np.random.default_rng(6).random((11, 37, 29, 50), "f4")
        nib.Nifti1Image(large, AFFINE).to_filename("large.nii.gz")
        sluice("import", "large.nii.gz", "a.h5", "--host-memory", "1M")
        again = nib.load(sluice("export", "a.h5", "b.nii", "--host-memory", "1M"))
        with h5py.File("a.h5") as file:
            assert_array_equal([file["image"], again.get_fdata()], [large, large])
        self.assertIn("never", sluice("import", "a.hdr", "a.img", status=2))

    @needs_samples
    def test_real_cifti(self):
        for name in CIFTI:
            image = nib.load(SAMPLES / name)
            with h5py.File(sluice("import", SAMPLES / name, "a.h5")) as file:
                (dataset,) = {"series", "matrix", "image"} & set(file)
                assert_array_equal(file[dataset][()].T, image.get_fdata())
            again = nib.load(sluice("export", "a.h5", "b" + "".join(Path(name).suffixes[-2:])))
            assert_array_equal(again.get_fdata(), image.get_fdata())
            self.assertEqual(again.nifti_header.get_intent(), image.nifti_header.get_intent())
            self.assertEqual(again.header.get_axis(1), image.header.get_axis(1))
            assert_array_equal(*(len(each.header.get_axis(0)) for each in (again, image)))

    @needs_samples
    def test_real_dlabel(self):
        path = SAMPLES / DLABEL
        maps = nib.load(path).header.get_axis(0)
        with h5py.File(sluice("import", path, "a.h5")) as file:
            table = zip(file["space/label_keys"], file["space/label_names"].asstr(), strict=True)
            self.assertEqual(dict(table), {key: entry[0] for key, entry in maps.label[0].items()})
        again = nib.load(sluice("export", "a.h5", "b.dscalar.nii"))
        assert_array_equal(again.header.get_axis(0).name, maps.name)

    def check_same_result(self, source, *options):
        """Imports the input and each option that is a path."""
        imported = [
            sluice("import", word, f"{n}.h5") if isinstance(word, Path) else word
            for n, word in enumerate((source, *options))
        ]
        with (
            h5py.File(sluice("correlate", source, "first.h5", *options)) as first,
            h5py.File(sluice("correlate", imported[0], "second.h5", *imported[1:])) as second,
        ):
            names = []
            first.visititems(
                lambda name, part: names.append(name) if hasattr(part, "dtype") else None
            )
            for name in set(names) - {"matrix", "series"}:
                assert_array_equal(first[name], second[name])
            assert_allclose(first["matrix"], second["matrix"], atol=1e-6)
            return first["matrix"][()]

    @needs_samples
    def test_correlate_sees_no_difference(self):
        self.check_same_result(SAMPLES / "nitime/fmri1.nii.gz", "--dense", "--high-pass", "0.05")
        self.check_same_result(SAMPLES / "nibabel/functional.nii", "--dense")
        self.check_same_result(SAMPLES / "nitime/fmri_timeseries.csv")
        random = np.random.default_rng(5)
        for name in CIFTI[1], CIFTI[0]:
            places = nib.load(SAMPLES / name).header.get_axis(1)
            values = random.normal(size=(12, len(places))).astype("f4")
            path = Path(Path(name).name)
            nib.Cifti2Image(values, (nib.cifti2.SeriesAxis(0, 0.72, 12), places)).to_filename(path)
            if name == CIFTI[1]:
                assert_allclose(self.check_same_result(path), np.corrcoef(values.T), atol=1e-5)
                parcels = nib.load(sluice("export", "first.h5", "a.pconn.nii")).header.get_axis(0)
                self.assertEqual(parcels, places)
        matrix = self.check_same_result(path, "--atlas", SAMPLES / DLABEL)
        labels = nib.load(SAMPLES / DLABEL).get_fdata()[0]
        own = labels[places.vertex + 32492 * np.char.endswith(places.name, "RIGHT")]
        means = [values[:, own == label].mean(1) for label in np.unique(labels[labels != 0])]
        assert_allclose(matrix, np.corrcoef(means), atol=1e-5)

    def test_table(self):
        Path("a.csv").write_text('V1,"=M1, left"\n1.5,2\n3,4.25\n5,1e-3\n', encoding="utf-8")
        with h5py.File(sluice("import", "a.csv", "a.h5")) as file:
            assert_array_equal(file["series"], [[1.5, 3, 5], [2, 4.25, 1e-3]])
            self.assertEqual(list(file["names"].asstr()), ["V1", "=M1, left"])
        lines = read_table(sluice("export", "a.h5", "b.tsv"))
        self.assertEqual(lines[0], ["V1", "'=M1, left"])
        assert_array_equal(np.array(lines[1:], float), [[1.5, 2], [3, 4.25], [5, 1e-3]])

    def test_regions_named_by_numbers_read_back(self):
        Path("a.csv").write_text("1.1,17\n1.5,2\n3,4.25\n", encoding="utf-8")
        again = sluice("export", sluice("import", "a.csv", "a.h5", "--header", "yes"), "b.csv")
        with h5py.File(sluice("import", again, "b.h5")) as file:
            assert_array_equal(file["series"], [[1.5, 3], [2, 4.25]])
            self.assertEqual(list(file["names"].asstr()), ["region_1.1", "region_17"])


class Exports(InFolder):
    def test_map(self):
        voxels, degree, _ = write_result()
        wanted = np.zeros((9, 10, 12))
        wanted[tuple(voxels.T)] = degree
        image = nib.load(sluice("export", "result.h5", "degree.nii.gz"))
        assert_array_equal(image.get_fdata(), wanted)
        assert_array_equal(image.affine, AFFINE)
        scalars = nib.load(sluice("export", "result.h5", "degree.dscalar.nii"))
        assert_array_equal(scalars.get_fdata(), [degree])
        assert_array_equal(scalars.header.get_axis(1).voxel, voxels)
        lines = read_table(sluice("export", "result.h5:/maps/degree", "degree.csv"))
        self.assertEqual(lines[0], ["row", "i", "j", "k", "x", "y", "z", "degree"])
        millimetres = nib.affines.apply_affine(AFFINE, voxels)
        assert_array_equal(np.array(lines[1:], float)[:, 1:], np.c_[voxels, millimetres, degree])

    def test_sparse_matrix(self):
        for triangle in "upper", "full":
            voxels, _, matrix = write_result(triangle)
            for budget in "256K", "100M":
                name = sluice("export", "result.h5", "a.dconn.nii", "--host-memory", budget)
                assert_array_equal(nib.load(name).get_fdata().T, matrix)
            edges = np.array(read_table(sluice("export", "result.h5", "a.csv"))[1:], float)
            rows, columns = np.nonzero(np.triu(matrix) if triangle == "upper" else matrix)
            assert_array_equal(edges[:, :2], np.c_[rows, columns])
            assert_array_equal(edges[:, 2].astype("f4"), matrix[rows, columns])
            assert_array_equal(edges[:, 3:], np.c_[voxels[rows], voxels[columns]])

    def test_dense_matrix_beyond_the_budget(self):
        _, _, matrix = write_result("full")
        with h5py.File("result.h5", "a") as file:
            del file["matrix"]
            file["matrix"] = matrix
        name = sluice("export", "result.h5", "a.dconn.nii", "--host-memory", "256K")
        assert_array_equal(nib.load(name).get_fdata().T, matrix)

    def test_regions(self):
        matrices = np.random.default_rng(4).random((4, 3, 3))
        with h5py.File("regions.h5", "w") as file:
            file["labels"], file["matrix"] = [4, 17, 20], matrices[0]
            file["windows/matrix"], file["series"] = matrices, matrices[1]
        lines = read_table(sluice("export", "regions.h5", "a.csv"))
        self.assertEqual(lines[0], ["region", "4", "17", "20"])
        assert_array_equal(np.array(lines[1:], float), np.c_[[4, 17, 20], matrices[0]])
        lines = read_table(sluice("export", "regions.h5:/windows/matrix", "a.csv"))
        assert_array_equal(np.array(lines[1:], float)[:, 2:], matrices.reshape(-1, 3))
        with h5py.File(
            sluice("import", sluice("export", "regions.h5:/series", "a.csv"), "a.h5")
        ) as file:
            assert_array_equal(file["series"], matrices[1])
        self.assertIn("by region", sluice("export", "regions.h5", "a.dconn.nii", status=2))
        self.assertIn("3 regions", sluice("export", "regions.h5:/matrix", "a.nii", status=2))

    def test_results_of_correlate(self):
        random = np.random.default_rng(7)
        nib.Nifti1Image(random.normal(size=(4, 5, 6, 40)), AFFINE).to_filename("bold.nii")
        atlas = random.integers(0, 5, (4, 5, 6), "i2")
        nib.Nifti1Image(atlas, AFFINE).to_filename("atlas.nii")
        seeds = "--atlas", "atlas.nii", "--seed-label", "3", "--seed-voxel", "1,2,3"
        with h5py.File(sluice("correlate", "bold.nii", "a.h5", *seeds)) as file:
            names, maps = list(file["seeds"].asstr()), file["maps/seed"][()]
        volumes = nib.load(sluice("export", "a.h5", "a.nii")).get_fdata()
        assert_array_equal(volumes.reshape(maps.shape), maps)
        scalars = nib.load(sluice("export", "a.h5", "a.dscalar.nii"))
        assert_array_equal(scalars.header.get_axis(0).name, names)
        self.assertEqual(read_table(sluice("export", "a.h5:/maps/seed", "a.csv"))[0][-2:], names)

        # As many windows as regions.
        sluice("correlate", "bold.nii", "a.h5", *seeds[:2], "--window", "10", "--step", "10")
        lines = read_table(sluice("export", "a.h5:/windows/start", "a.csv"))
        self.assertEqual(lines, [["row", "start"], *([f"{n}", f"{10 * n}"] for n in range(4))])

    def test_refusals(self):
        _, degree, _ = write_result()
        with h5py.File("result.h5", "a") as file:
            file["maps/strength"] = degree / 2
        for source, output, words in [
            ("result.h5", "a.nii", "/maps/strength"),
            ("result.h5", "a.png", ".dconn.nii"),
            ("result.h5", "a.dconn.nii.gz", "names no format"),
            ("result.h5:/maps/degree", "a.pdconn.nii", "names no format"),
            ("result.h5:/matrix", "a.nii", "sparse"),
            ("result.h5:/maps/degree", "a.dconn.nii", "square"),
            ("result.h5:/maps/degree", "a.dtseries.nii", "--tr"),
            ("result.h5:/maps/none", "a.nii", "no dataset"),
        ]:
            self.assertIn(words, sluice("export", source, output, status=2))
            self.assertFalse(Path(output).exists())
        os.link("result.h5", "same.csv")
        self.assertIn("never", sluice("export", "result.h5", "same.csv", status=2))


@unittest.skipUnless(shutil.which("wb_command"), "no wb_command")
class Workbench(InFolder):
    def workbench(self, *words):
        done = subprocess.run(["wb_command", *words], capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def values_of(self, name):
        self.workbench("-cifti-convert", "-to-text", name, "values.txt")
        return np.loadtxt("values.txt", ndmin=2)

    def test_results(self):
        _, degree, matrix = write_result("full")
        assert_allclose(self.values_of(sluice("export", "result.h5", "a.dconn.nii")), matrix, 1e-5)
        assert_array_equal(
            self.values_of(sluice("export", "result.h5", "a.dscalar.nii")).T, [degree]
        )
        name = sluice("export", "result.h5", "a.nii.gz")
        self.assertEqual(
            float(self.workbench("-volume-stats", name, "-reduce", "SUM")), sum(degree)
        )

    @needs_samples
    def test_real_cifti(self):
        for name in CIFTI:
            sluice("import", SAMPLES / name, "a.h5")
            again = sluice("export", "a.h5", "b" + "".join(Path(name).suffixes[-2:]))
            assert_allclose(self.values_of(again), nib.load(SAMPLES / name).get_fdata().T, 1e-5)


if __name__ == "__main__":
    main()
