"""`sluice fft` on several ranks, against numpy.fft."""

import os

import h5py
import numpy as np
from rig import attempt, run


def save(shape, dtype, fortran=False, **layout):
    parts = np.random.default_rng(1).uniform(-1, 1, (2, *shape))
    x = (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)
    with h5py.File("x.h5", "w") as file:
        file.create_dataset("x", data=x.T if fortran else x, **layout)
    return x.astype(np.result_type(x, np.float64))


def check(expected, options, ranks):
    said, parts = run("fft", "x.h5", options, ranks=ranks)
    found = parts["X"].T if "fortran" in options else parts["X"]
    assert found.shape == expected.shape and found.dtype.kind == expected.dtype.kind
    assert abs(found - expected).max() < 30 * np.finfo(found.dtype).eps * abs(expected).max()
    assert said["ranks"] == ranks
    return said


def test_each_form():
    check(np.fft.fftn(save((7, 10, 9), "f8")), "", 1)
    check(np.fft.ifftn(save((2, 13, 3), "c8")), "--inverse", 5)
    check(np.fft.rfftn(save((31, 17), "f4")), "--real", 3)
    check(np.fft.irfft(save((500,), "c16"), 999), "--real --inverse --odd", 2)


def test_fortran_order():
    check(np.fft.rfftn(save((11, 6, 8), "f8", True)), "--real --order fortran", 2)
    check(np.fft.irfftn(save((13, 8), "c16", True)), "--real --inverse --order fortran", 3)


def test_compressed_planes_beyond_the_budgets_with_a_report():
    x = save((60, 90, 101), "f8", chunks=(1, 90, 101), compression="gzip")
    check(np.fft.fftn(x), "--host-memory 2M --device-memory 4M --report r.html", 3)
    with open("r.html") as page:
        assert "log10 |/X[0, :, :]|" in page.read()


def test_a_prime_line_is_left_to_one_rank():
    x = save((997,), "c16")
    done = attempt("fft x.h5 -o out.h5", ranks=2)
    assert done.returncode == 0 and done.stderr.count("single line") == 1, done.stderr
    with h5py.File("out.h5") as file:
        np.testing.assert_allclose(file["X"][:], np.fft.fft(x), atol=1e-11)


def test_a_chunk_that_one_rank_cannot_read_ends_the_job():
    save((6, 40, 64), "f8", chunks=(1, 40, 64), compression="gzip")
    with h5py.File("x.h5", "r+") as file:
        file["x"].id.write_direct_chunk((5, 0, 0), b"not deflated")
    done = attempt("fft x.h5 -o out.h5", ranks=3)
    assert done.returncode == 2 and done.stderr.count("x.h5") == 1, done.stderr
    assert done.stderr.count("(rank 2 of 3, on ") == done.stderr.count("(rank ") == 1, done.stderr
    assert os.listdir() == ["x.h5"]
