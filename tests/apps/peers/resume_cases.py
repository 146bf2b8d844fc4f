"""Runs that stop at their time limit, and go on. A limit that is past allows one part a run."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import h5py
import numpy as np
import resume_rig as rig
from flow_rig import call, succeed, write
from resume_rig import finish, stop


def test_gemm_goes_on_block_by_block():
    line, expected = rig.gemm()
    for _ in range(6):  # a band has four blocks
        stop(line)
    said, _ = finish(line, expected)
    assert said["resumed"] == 128 * (500 + 2 * 128) / (700 * 500)


def test_gemm_goes_on_in_fortran_order_with_other_tiles():
    a = np.random.default_rng(2).integers(-4, 5, (300, 200)) * 1.0
    write("in.h5", a=a, b=a[:150].T)
    line = "gemm in.h5:/b in.h5:/a --order fortran"
    for tile in 64, 128, 64, 64:
        stop(f"{line} --tile {tile}")
    assert finish(line, {"C": a @ a[:150].T})[0]["resumed"] > 0


def test_reproducible_gemm_keeps_its_bits():
    succeed("generate matrix --shape 400,400 -o in.h5")
    line = "gemm in.h5 in.h5 --reproducible --tile 96 --record-every 0.000001s"
    expected = rig.unbroken(line)
    stop(line)
    stop(line)
    assert finish(line, expected)[0]["resumed"] > 0


def test_track_goes_on():
    for prepare in rig.track, rig.track_regions:
        line, expected = prepare()
        stop(line)
        stop(line)
        assert finish(line, expected)[0]["resumed"] > 0
        stop(line)
        succeed(rig.next_call(line), "--seed 1")
        assert not np.array_equal(rig.contents("out.h5")["visits"], expected["visits"])
        for name in os.listdir():
            os.remove(name)


def test_a_matrix_of_many_chunks_survives_signals():
    line, expected = rig.track(shape="64,48,24", samples=20)
    assert len(expected["matrix/data"]) > 4 << 16, len(expected["matrix/data"])
    stop(line)
    for number in signal.SIGTERM, signal.SIGKILL:
        process = rig.start(line)
        while process.poll() is None and recorded_bytes() < (3 + (number == signal.SIGKILL)) << 17:
            time.sleep(0.002)
        process.send_signal(number)
        said = process.communicate()[1]
        if process.returncode == -signal.SIGTERM and not os.path.exists("out.h5"):
            assert "of the work is kept" in said and rig.RECORD in rig.remains()
    finish(line, expected)


def recorded_bytes():
    with contextlib.suppress(FileNotFoundError), open(rig.RECORD, "rb") as file:
        return int.from_bytes(file.read(64)[56:], sys.byteorder)
    return 0


def test_a_live_run_outlasts_others_for_its_output():
    line, expected = rig.gemm()
    first = rig.start(f"{line} --tile 32")
    while first.poll() is None and not os.path.exists(rig.RECORD):
        time.sleep(0.001)
    first.send_signal(signal.SIGSTOP)
    try:
        for options, factor in ("--alpha 2 --beta 4", 2), ("", 1):
            succeed(rig.next_call(line), options)
            rig.assert_output({"C": factor * expected["C"]})
    finally:
        first.send_signal(signal.SIGCONT)
    said = first.communicate()[1]
    assert first.returncode == 0, said
    rig.assert_output(expected)
    assert not rig.remains()


def test_a_block_that_the_limit_has_no_room_for_is_halved():
    a = np.random.default_rng(3).integers(-4, 5, (600, 600)) * 1.0
    write("in.h5", a=a)
    line = "gemm in.h5 in.h5 --devices cpu"
    stop(line)
    assert finish(line, {"C": a @ a})[0]["resumed"] > 0


def test_track_starts_afresh_with_other_masks():
    line, expected = rig.track("--stop d.h5:/atlas")
    for other in "--stop d.h5:/mask", "--exclude d.h5:/atlas":
        stop(line.replace("--stop d.h5:/atlas", other))
        assert finish(line, expected)[0]["resumed"] == 0


def test_a_refused_call_costs_no_progress():
    line, expected = rig.track()
    write("empty.h5", mask=np.zeros((24, 16, 6)))
    stop(line)
    result = call(rig.next_call(line), "--seeds empty.h5")
    assert result.returncode == 2 and "zero or NaN" in result.stderr, result.stderr
    assert finish(line, expected)[0]["resumed"] > 0


def test_other_progress_gives_way_after_a_part():
    line, expected = rig.gemm()
    for options in "--alpha 2", "--alpha 2", "":
        stop(f"{line} {options}")
    assert rig.remains() == ["out.h5.partial-kept-0", rig.RECORD]
    assert finish(line, expected)[0]["resumed"] > 0


def test_track_starts_afresh_if_linked_fibres_change():
    line, _ = rig.track("--follow-external")
    with h5py.File("in.h5", "r+") as file:
        directions = file.pop("directions")[()]
        file["directions"] = h5py.ExternalLink("linked.h5", "directions")
    write("linked.h5", directions=directions)
    stop(line)
    write("linked.h5", directions=directions[..., ::-1])
    assert finish(line, rig.unbroken(line))[0]["resumed"] == 0


def overwrite(path, offset, text):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(text)


def test_other_remains_are_cleared_and_never_read():
    line, expected = rig.gemm()
    changes = [
        ("--alpha 2", lambda: None, "other arguments"),
        ("--verify", lambda: None, "other arguments"),
        ("", lambda: os.utime("in.h5", (1, 1)), "other inputs"),
        ("", lambda: overwrite(rig.RECORD, 16, b"0"), "another version"),
        ("", lambda: overwrite(rig.RECORD, 48, b"\1"), "damaged"),
        ("", lambda: os.truncate(rig.RECORD, 100), "damaged"),
        ("", lambda: os.truncate("out.h5.partial-kept-0", 5000), "lost its data"),
    ]
    for options, change, words in changes:
        stop(f"{line} {options}")
        change()
        said, messages = finish(line, expected)
        assert said["resumed"] == 0 and "afresh" in messages and words in messages, messages
    stop(line)
    os.link("out.h5.partial-kept-0", "out.h5")  # as a kill just after the commit leaves it
    assert finish(line, expected)[0]["resumed"] == 0
    stop(line)
    succeed("generate matrix --shape 2,2 -o out.h5")
    assert not rig.remains()


def test_simulations_stop_with_a_checkpoint():
    for prepare in rig.heal, rig.flow:
        line, expected = prepare()
        line = line.split(" --checkpoint-every")[0]
        assert f"--resume {rig.CHECKPOINT}" in stop(line)
        stop(line)
        finish(line, expected)


def test_slurm_gives_the_default():
    def until(end, ticks, timeout=None):
        words = f"sluice heal --size 16,32,32 --ticks {ticks} --no-state -o out.h5 --force".split()
        variables = os.environ | {"SLURM_JOB_END_TIME": str(end)}
        return subprocess.run(words, env=variables, capture_output=True, text=True, timeout=timeout)

    assert until(1000, 8).returncode == 0  # an end that is past
    for seconds in 2, 20:  # on a busy machine the first may be past too, before the program starts
        with contextlib.suppress(subprocess.TimeoutExpired):
            result = until(int(time.time()) + seconds, 100000, timeout=seconds + 20)
            if result.returncode:
                break
    assert result.returncode == rig.OUT_OF_TIME and "SLURM_JOB_END_TIME" in result.stderr


def test_forms_of_time():
    line = "heal --size 8,8,8 --ticks 3 -o out.h5 --force --time-limit"
    for text in "0", "5", "5:00", "1:00:00", "1-0", "1-00:30", "2-12:00:00", "900s", "1.5H", "1d":
        succeed(line, text)
    for text in "soon", "-5", "1.5", "5:", "1:2:3:4", "1-2-3", "1-1:1:1:1", "5ms", "s", "1e999s":
        result = call(f"{line}={text}")
        assert result.returncode == 2 and f"--time-limit is '{text}'" in result.stderr, text


def test_a_limit_needs_progress_to_keep():
    for options in "--no-checkpoint", "--seeds 2":
        result = call("heal --size 8,8,8 --ticks 3 -o out.h5 --time-limit 1h", options)
        assert result.returncode == 2 and "leave out --time-limit" in result.stderr, result.stderr
        assert not os.listdir()


def test_force_takes_the_old_companions_along():
    line = "heal --size 8,8,8 --ticks 4 -o out.h5 --force"
    succeed(line, "--snapshot-every 2")
    assert {"out.xdmf", "out.snapshots", "out.snapshots.xdmf"} < set(os.listdir())
    succeed(line, "--no-state")
    assert os.listdir() == ["out.h5"]

    succeed(line, "--snapshot-every 2")
    succeed("generate matrix --shape 2,2 -o out.h5 --force")
    assert os.listdir() == ["out.h5"]

    succeed(line, "--snapshot-every 2")
    succeed(line, "--snapshot-every 3")
    assert sorted(os.listdir("out.snapshots")) == ["tick-0000000.h5", "tick-0000003.h5"]

    succeed(line, "--snapshot-every 2 --checkpoint kept.h5")
    succeed(line, "--resume kept.h5 --ticks 6 --snapshot-every 0")  # they are its own
    assert len(os.listdir("out.snapshots")) == 3

    succeed(line, "--snapshot-every 2")
    succeed(line, "--world out.snapshots/tick-0000002.h5")
    assert os.listdir("out.snapshots") == ["tick-0000002.h5"]

    with open("out.xdmf", "w") as file:
        file.write("the user's own")
    succeed("generate matrix --shape 2,2 -o out.h5 --force")
    assert os.path.exists("out.xdmf")
