"""`sluice poisson` on ranks, against a solution that was drawn first and against one machine."""

import glob
import pathlib

import h5py
import numpy as np
from pages import read_page
from rig import attempt, run

random = np.random.default_rng(5)


def save(name, values, **layout):
    with h5py.File(name, "w") as file:
        file.create_dataset("values", data=values, **layout)


def laplacian(u, letters, faces=None):
    """With a spacing of 1. `faces` has the values, by axis and side."""
    f = np.zeros_like(u)
    for axis, pair in enumerate(letters.split(",")):
        ghosts = []
        for side, letter in enumerate(pair):
            inner, g = u.take(-side, axis), (faces or {}).get((axis, side), 0)
            ghost = {"p": u.take(side - 1, axis), "d": 2 * g - inner, "n": inner + g}[letter]
            ghosts.append(np.expand_dims(ghost, axis))
        f += np.diff(u, 2, axis, prepend=ghosts[0], append=ghosts[1])
    return f


def test_each_count_gives_the_result_of_one_machine():
    u = random.normal(size=(23, 10, 12))
    faces = {
        (0, 0): random.normal(size=(10, 12)),
        (0, 1): 2.5,
        (2, 1): random.normal(size=(23, 10)),
    }
    save("f.h5", laplacian(u, "dn,pp,nd", faces) - 0.25 * u, chunks=(4, 5, 12), compression="gzip")
    save("floor.h5", faces[0, 0])
    save("wall.h5", faces[2, 1])
    words = "f.h5 --bc dn,pp,nd --shift 0.25 --tile 3 --report page.html"
    words += " --boundary 0:low=floor.h5 --boundary 0:high=2.5 --boundary 2:high=wall.h5"
    alone, parts_alone = run("poisson", words)
    described, pictures = pathlib.Path(alone["xdmf"]).read_text(), read_page().count("<figure")
    for ranks in 1, 2, 3, 5:
        said, parts = run("poisson", words, ranks=ranks)
        assert said["ranks"] == ranks and said["axes"] == alone["axes"]
        assert 0 < said["residual"] < 1e-14 and said["bytes_written"] == u.nbytes
        assert (
            abs(parts["u"] - u).max() < 1e-12 and abs(parts["u"] - parts_alone["u"]).max() < 1e-13
        )
        assert pathlib.Path(said["xdmf"]).read_text() == described
        assert read_page().count("<figure") == pictures > 0


def test_fortran_order_in_f32_with_fewer_planes_than_ranks():
    u, wall = random.normal(size=(9, 3)), random.normal(size=3)
    save("f.h5", laplacian(u, "dn,pp", {(0, 0): wall}).T.astype(">f4"))
    save("wall.h5", wall)
    words = "f.h5 --bc dn,pp --boundary 0:low=wall.h5 --order fortran"
    found = run("poisson", words, ranks=5)[1]["u"]
    assert found.dtype == np.float32 and abs(found.T - u).max() < 1e-4


def test_a_stretched_singular_problem_has_one_mean():
    f, widths = random.normal(1, 1, (14, 6, 7)), random.uniform(0.5, 2, 14)
    save("f.h5", f)
    save("w.h5", widths)
    mean = np.average(f.mean(axis=(1, 2)), weights=widths)
    words = "f.h5 --bc pp,nn,pp --widths w.h5"
    ended = attempt("poisson", words, "-o u.h5", ranks=2)
    assert ended.returncode == 2 and ended.stderr.count(f"{mean:.6g}; --remove-mean") == 1
    said, parts = run("poisson", words, "--remove-mean", ranks=3)
    assert abs(said["removed_mean"] - mean) < 1e-14 and said["singular_parts"] == 1
    assert abs(parts["u"] - run("poisson", words, "--remove-mean")[1]["u"]).max() < 1e-12


def test_a_fault_in_one_slab_is_named_once_and_leaves_no_output():
    f = np.ones((9, 4, 5))
    f[7, 1, 2] = np.inf
    save("f.h5", f)
    ended = attempt("poisson f.h5 --bc dd,dd,dd -o u.h5", ranks=3)
    assert ended.returncode == 2, ended.stderr
    assert ended.stderr.count("f (f.h5:/values) is inf at (7, 1, 2)") == 1, ended.stderr
    assert not glob.glob("u.*")


def test_multigrid_runs_on_the_first_rank_and_says_so():
    u = random.normal(size=(12, 9))
    save("f.h5", laplacian(u, "dd,nn"))
    ended = attempt("poisson f.h5 --bc dd,nn --method multigrid -o u.h5", ranks=2)
    assert ended.returncode == 0, ended.stderr
    assert ended.stderr.count("multigrid does not spread over ranks") == 1
    with h5py.File("u.h5") as file:
        assert abs(file["u"][:] - u).max() < 1e-7
