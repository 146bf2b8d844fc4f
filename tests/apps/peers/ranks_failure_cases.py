"""A failure on any rank ends its job, with one message and no file left behind."""

import glob
import os
import signal
import subprocess
import time

import h5py
import numpy as np
from killing import noting_processes, take_process
from rig import in_each_task, messages

ROWS, DEPTH = 1536, 1 << 25
ENDLESS = "sluice gemm a.h5 a.h5 --trans-b --host-memory 256M -o c.h5 --report r.html"
# Has Open MPI leave the tasks to end by themselves, as srun does.
PATIENT = {"OMPI_MCA_orte_abort_on_non_zero_status": "0"}


def write_endless_input():
    """Its chunks are not stored, and read as zeros."""
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("A", (ROWS, DEPTH), "f8", chunks=(128, 1024), compression="gzip")


def assert_ended(done, status, *words):
    said = messages(done)
    assert done.returncode == status, done
    assert len(said) == 1 and all(word in said[0] for word in words), done
    assert "MPI_ABORT" not in done.stderr and not glob.glob("[cr].*") and not done.stdout


def test_one_rank_cannot_start():
    write_endless_input()
    for rank, devices in (0, "nonsense"), (1, "nonsense"), (2, "cuda:31"):
        script = f"test $R = {rank} && export SLUICE_DEVICES={devices}; exec {ENDLESS}"
        done = in_each_task(3, script)
        assert done.returncode in (1, 2)
        assert_ended(done, done.returncode, f"(rank {rank} of 3, on {os.uname()[1]})")


def test_one_rank_fails_while_the_other_computes():
    write_endless_input()
    with h5py.File("b.h5", "w") as file:
        file.create_dataset("B", (DEPTH, 256), "f8", chunks=(1024, 128), compression="gzip")
    with h5py.File("a.h5", "r+") as file:
        for row in range(ROWS // 2, ROWS, 128):  # whichever block the second rank begins with
            file["A"].id.write_direct_chunk((row, 0), b"not deflated")
    # In parts, those rows would come last.
    call = "sluice gemm a.h5 b.h5 --host-memory 256M --record-every 0 -o c.h5"
    assert_ended(in_each_task(2, f"exec {call}"), 2, "a.h5", "rank 1 of 2")
    if in_each_task(1, "printenv OMPI_COMM_WORLD_RANK").returncode:
        return
    done = in_each_task(2, f"SLUICE_MPI=1 {call}; echo $? > status$R; exit 2", **PATIENT)
    assert len(messages(done)) == 1 and not glob.glob("c.*")
    assert [np.loadtxt(f"status{rank}") for rank in (0, 1)] == [2, 2]


def signal_rank(rank, number):
    call = noting_processes(3, ENDLESS)
    grace = os.environ | {"OMPI_MCA_odls_base_sigkill_timeout": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(call, env=grace, **pipes) as job:
        while not has_data(glob.glob("c.h5.partial*")) and job.poll() is None:
            time.sleep(0.02)
        os.kill(take_process(job, rank), number)
        said = job.communicate()
    return subprocess.CompletedProcess(call, job.returncode, *said)


def has_data(names):
    return names and os.path.getsize(names[0]) >= 8 * ROWS * ROWS


def test_signals():
    write_endless_input()
    for rank, number in (0, signal.SIGINT), (2, signal.SIGTERM):
        assert_ended(signal_rank(rank, number), 128 + number, number.name, f"rank {rank} of 3")
    for rank in 0, 1:
        done = signal_rank(rank, signal.SIGKILL)
        assert done.returncode % 128 == signal.SIGKILL
        assert len(messages(done)) <= 1 and not glob.glob("[cr].*")


def test_other_jobs_go_on():
    write_endless_input()
    script = f"""
        test $R = 0 && exec sluice generate matrix --shape 3000,3000 -o made.h5 > /dev/null
        test $R = 1 && export SLUICE_DEVICES=nonsense
        exec {ENDLESS}"""
    assert_ended(in_each_task(3, script), 2, "nonsense")
    assert os.path.exists("made.h5")


def test_other_jobs_go_on_when_a_rank_waits_for_the_failed_one():
    script = """
        test $R = 0 && exec sluice generate matrix --shape 9,9 -o made.h5 > /dev/null
        test $R = 1 && export SLUICE_DEVICES=nonsense
        exec sluice info"""
    assert_ended(in_each_task(3, script), 2, "nonsense")
    assert os.path.exists("made.h5")
