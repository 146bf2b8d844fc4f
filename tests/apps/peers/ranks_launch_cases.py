"""Which of a launcher's tasks join in one job, and what a job says."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
from rig import attempt, in_each_task, launcher, messages, run

GEMM = "gemm a.h5 a.h5"


def write_matrix(name="a.h5", seed=0):
    values = np.random.default_rng(seed).random((300, 300))
    with h5py.File(name, "w") as file:
        file["A"] = values
    return values


def assert_square_of(values, name):
    with h5py.File(name) as file:
        assert np.allclose(file["C"][:], values @ values)


def summaries(text):
    return [json.loads(part + "}") for part in text.split("\n}")[:-1]]


def in_tasks_apart(ranks, script):
    """Each task's output comes whole, through a file: a launcher may cut what it forwards."""
    done = in_each_task(ranks, f"exec > said$R; {script}")
    done.stdout = "".join(Path(f"said{rank}").read_text() for rank in range(ranks))
    return done


def writes_so_far():
    """Those of this process, and of its children that have ended."""
    return int(re.search(r"syscw: (\d+)", Path("/proc/self/io").read_text())[1])


def count_writes(words, stdout):
    before = writes_so_far()
    subprocess.run(["sluice", *words.split()], stdout=stdout, check=True)
    return writes_so_far() - before


def test_a_terminal_gets_the_summary_in_as_few_writes_as_a_pipe():
    _, terminal = os.openpty()
    for words in "info --devices cpu", "info --devices cpu --json":
        assert count_writes(words, terminal) == count_writes(words, subprocess.PIPE)


def test_summary_report_and_trace_come_once():
    values = write_matrix()
    alone = run("gemm", "a.h5 a.h5")[0]
    said, parts = run("gemm", "a.h5 a.h5 --report r.html --trace t.json", ranks=3)
    assert np.allclose(parts["C"], values @ values)
    assert (alone["ranks"], alone["bytes_between_ranks"], said["ranks"]) == (1, 0, 3)
    assert said.keys() >= alone.keys() and said["bytes_between_ranks"] > 0
    assert said["bytes_written"] == values.nbytes and sum(said["tasks"].values()) >= 3
    assert sorted(os.listdir()) == ["a.h5", "out.h5", "r.html", "t.json"]
    with open("r.html") as page, open("t.json") as trace:
        assert "the timeline is that of rank 0" in page.read() and json.load(trace)


def test_help_and_wrong_calls_come_once():
    helped = attempt("gemm --help", ranks=3)
    assert helped.returncode == 0 and helped.stdout == attempt("gemm --help").stdout
    for call in "gemm --nonsense", f"{GEMM} -o c.h5":
        refused = attempt(call, ranks=3)
        (said,) = messages(refused)
        assert refused.returncode == 2 and said.startswith(messages(attempt(call))[0])


def test_other_commands_run_once():
    done = attempt("generate matrix --shape 9,9 -o a.h5 --json", ranks=3)
    assert done.returncode == 0 and json.loads(done.stdout)["ranks"] == 1
    assert len(messages(done)) == 1 and "on the first alone" in done.stderr
    assert os.listdir() == ["a.h5"]


def test_info_gives_every_share():
    said = json.loads(attempt("info --json", ranks=2).stdout)
    assert said["ranks"] == 2 and [share["host"] for share in said["shares"]] == [os.uname()[1]] * 2
    assert said["shares"][0]["devices"] == said["devices"]


def test_wrappers_and_budgets_do_not_part_ranks():
    values = write_matrix()
    done = in_each_task(2, f"exec timeout 99 sluice {GEMM} -o c.h5 --json --host-memory 2${{R}}0M")
    assert done.returncode == 0 and json.loads(done.stdout)["ranks"] == 2
    assert_square_of(values, "c.h5")


def test_a_script_may_call_it_at_will():
    values = write_matrix()
    call = f"sluice {GEMM} --json -o"
    done = in_tasks_apart(2, f"{call} c$R.h5; test $R = 0 || {call} d.h5; exit")
    assert done.returncode == 0 and not done.stderr
    assert [said["ranks"] for said in summaries(done.stdout)] == [1, 1, 1]
    for name in "c0.h5", "c1.h5", "d.h5":
        assert_square_of(values, name)
    script = "test $OMPI_COMM_WORLD_RANK = 1 || sluice info --json"
    assert json.loads(subprocess.check_output([*launcher(2), "bash", "-c", script]))["ranks"] == 1


def test_forked_tasks_that_collide_are_told_the_cure():
    values = write_matrix()
    done = in_each_task(2, f"sluice {GEMM} -o c.h5; true")
    assert "SLUICE_MPI=1" in done.stderr and sorted(os.listdir()) == ["a.h5", "c.h5"]
    assert_square_of(values, "c.h5")
    done = in_each_task(2, f"SLUICE_MPI=1 sluice {GEMM} -o d.h5 --json; exit")
    assert done.returncode == 0 and json.loads(done.stdout)["ranks"] == 2
    done = in_tasks_apart(2, "SLUICE_MPI=0 exec sluice info --json")
    assert done.returncode == 0 and not messages(done)
    assert [said["ranks"] for said in summaries(done.stdout)] == [1, 1]


def test_mpi_is_loaded_only_where_there_is_company():
    def start(*words, **variables):
        call = [*words, "env", "LD_DEBUG=files", "sluice", "info"]
        done = subprocess.run(call, capture_output=True, text=True, env=os.environ | variables)
        assert done.returncode == 0 and "libsluice_mpi" not in done.stderr
        return messages(done)

    assert not start(*launcher(1))
    assert not start(SLURM_PROCID="0", SLURM_NTASKS="4", SLUICE_MPI="1")
    assert not start(PMIX_RANK="0", OMPI_MCA_ess="singleton")  # as after `import mpi4py.MPI`
    assert "--mpi=pmix" in start(SLURM_PROCID="0", SLURM_STEP_NUM_TASKS="4")[0]


def test_unlike_ranks_are_separate_jobs():
    values = [write_matrix(f"a{seed}.h5", seed) for seed in (0, 1)]
    done = in_tasks_apart(3, "J=$((R % 2)); exec sluice gemm a$J.h5 a$J.h5 -o c$J.h5 --json")
    assert done.returncode == 0 and not messages(done)
    assert sorted(said["ranks"] for said in summaries(done.stdout)) == [1, 2]
    for seed in 0, 1:
        assert_square_of(values[seed], f"c{seed}.h5")


def test_separate_jobs_cannot_share_an_output():
    write_matrix()
    for script in (
        f"exec sluice {GEMM} --alpha 1$R --force -o $(test $R = 0 || echo ./)c.h5",
        f"SLUICE_TILE=$((64 << R)) exec sluice {GEMM} -o c.h5",
    ):
        done = in_each_task(3, script)
        assert done.returncode == 2 and os.listdir() == ["a.h5"]
        assert len(messages(done)) == 1 and "separate jobs" in done.stderr


def in_own_folders(words):
    """own/ stands for a node's local disk."""
    os.symlink("/proc/self/fd/9", "own")
    done = in_each_task(2, f"exec sluice {words} 9< disk$R")
    os.remove("own")
    return done


def test_local_disks():
    for rank in 0, 1:
        os.mkdir(f"disk{rank}")
        write_matrix(f"disk{rank}/a.h5", rank)
    done = in_own_folders("gemm own/a.h5 own/a.h5 -o c.h5")
    assert done.returncode == 2 and not os.path.exists("c.h5")
    assert len(messages(done)) == 1 and "different files as own/a.h5" in done.stderr

    values = write_matrix()
    for rank in 0, 1:
        shutil.copy("a.h5", f"disk{rank}")
    assert in_own_folders("gemm own/a.h5 own/a.h5 -o c.h5").returncode == 0
    assert_square_of(values, "c.h5")

    done = in_own_folders(f"{GEMM} -o own/c.h5")
    assert done.returncode == 2 and len(messages(done)) == 1 and "file system" in done.stderr
    assert os.listdir("disk0") == os.listdir("disk1") == ["a.h5"]
