"""`sluice gemm` on ranks, against NumPy and against one machine."""

import os
import re

import h5py
import numpy as np
from rig import attempt, run

random = np.random.default_rng(11)


def save(name, values, **layout):
    with h5py.File(name, "w") as file:
        file.create_dataset("M", data=values, **layout)
    return values


def integers(*shape):
    """Products of these are exact."""
    return random.integers(-4, 5, shape).astype(float)


def test_each_count_gives_the_result_of_one_machine():
    a = save("a.h5", random.normal(size=(301, 140)), chunks=(2, 50), compression="gzip")
    b = save("b.h5", random.normal(size=(140, 203)))
    c = save("c.h5", random.normal(size=(301, 203)))
    words = "a.h5 b.h5 --c c.h5 --alpha -0.5 --beta 3 --tile 64"
    _, alone = run("gemm", words)
    for ranks in 1, 2, 3, 5:
        said, parts = run("gemm", words, ranks=ranks)
        assert said["ranks"] == ranks and said["bytes_written"] == c.nbytes
        assert list(parts) == ["C"] and parts["C"].dtype == np.float64
        assert abs(parts["C"] - alone["C"]).max() < 1e-12
        assert abs(parts["C"] - (3 * c - 0.5 * a @ b)).max() < 1e-12


def test_transposes_types_and_orders():
    a, b, c = integers(70, 45), integers(45, 33), integers(70, 33)
    cases = (2, True, False, "fortran", "f32"), (3, False, True, "c", "f32")
    for ranks, flip_a, flip_b, order, kind in *cases, (5, True, True, "fortran", "f64"):
        stored = np.transpose if order == "fortran" else np.asarray
        save("a.h5", stored(a.T if flip_a else a))
        save("b.h5", stored(b.T if flip_b else b).astype(">i2"))
        save("c.h5", stored(c))
        flags = "--trans-a" * flip_a, "--trans-b" * flip_b, "--order", order, "--type", kind
        found = run("gemm", "a.h5 b.h5 --c c.h5", *flags, ranks=ranks)[1]["C"]
        assert np.array_equal(stored(found), a @ b + c)
        assert found.itemsize * 8 == int(kind[1:])


def test_bands_of_several_ranks():
    a, b = save("a.h5", integers(300, 2100)), save("b.h5", integers(260, 2100))
    said, parts = run("gemm", "a.h5 b.h5 --trans-b", ranks=5)
    assert said["bands"] == 2 and np.array_equal(parts["C"], a @ b.T)
    assert said["bytes_read"] == 3 * 180 * 2100 * 8 + 2 * 120 * 2100 * 8 + 2 * b.nbytes


def test_thin_and_empty_shapes():
    for rows, columns, depth in (1, 1, 999), (2, 9000, 7), (4, 5, 0), (0, 5, 3):
        a, b = save("a.h5", integers(rows, depth)), save("b.h5", integers(depth, columns))
        assert np.array_equal(run("gemm", "a.h5 b.h5", ranks=3)[1]["C"], a @ b)


def test_the_budget_that_chunks_need_is_given_for_the_node():
    a = save("a.h5", integers(200, 200), chunks=(200, 200), compression="gzip")
    ended = attempt("gemm a.h5 a.h5 -o c.h5 --host-memory 1M", ranks=2)
    (cure,) = re.findall(r"budget that works is (\d+) bytes, not 1048576", ended.stderr)
    assert np.array_equal(run("gemm", "a.h5 a.h5 --host-memory", cure, ranks=2)[1]["C"], a @ a)


def test_damage_in_one_ranks_rows_leaves_no_output():
    save("a.h5", integers(60, 40), chunks=(10, 40), compression="gzip")
    save("b.h5", integers(40, 3))
    with h5py.File("a.h5", "r+") as file:
        file["M"].id.write_direct_chunk((50, 0), b"not deflated")
    ended = attempt("gemm a.h5 b.h5 -o c.h5", ranks=3)
    assert ended.returncode == 2 and ended.stderr.count("a.h5:/M") == 1, ended.stderr
    assert sorted(os.listdir()) == ["a.h5", "b.h5"]
