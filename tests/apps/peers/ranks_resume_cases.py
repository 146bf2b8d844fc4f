"""Any number of ranks go on from the record that any other number has left."""

import os
from pathlib import Path

import numpy as np
import resume_rig as rig
from flow_rig import write
from killing import kill_at_random
from resume_rig import finish, stop


def test_gemm():
    line, expected = rig.gemm()
    for ranks in 2, None, 3:
        stop(line, ranks)
    assert finish(line, expected, ranks=2)[0]["resumed"] > 0.2


def test_gemm_in_fortran_order_starts_afresh_with_a_changed_input():
    a = np.random.default_rng(2).integers(-4, 5, (300, 200)) * 1.0
    write("in.h5", a=-a, b=a[:150].T)
    line = "gemm in.h5:/b in.h5:/a --order fortran --tile 32 --record-every 0.000001s"
    stop(line, 2)
    write("in.h5", a=a, b=a[:150].T)
    os.utime("in.h5", (1, 1))
    said, messages = finish(line, {"C": a @ a[:150].T}, ranks=3)
    assert said["resumed"] == 0 and messages.count("afresh") == 1


def test_track_and_its_streamlines():
    line, expected = rig.track("--tck all.tck --force", shape="32,24,8", samples=70)
    streamlines = Path("all.tck").read_bytes()
    os.remove("all.tck")
    for ranks in 3, None:
        stop(line, ranks)
    assert finish(line, expected, ranks=2)[0]["resumed"] > 0
    assert Path("all.tck").read_bytes() == streamlines


def test_track_by_region():
    line, expected = rig.track_regions()
    stop(line, 2)
    assert finish(line, expected, ranks=3)[0]["resumed"] > 0


def test_gemm_is_killed():
    kill_at_random(*rig.gemm(), ranks=2)


def test_track_is_killed():
    kill_at_random(*rig.track(), ranks=2)
