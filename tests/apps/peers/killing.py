"""Kills a command at random moments. SLUICE_TEST_KILLS says how often."""

import contextlib
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import resume_rig as rig
from rig import attempt, per_task

KILLS = int(os.environ.get("SLUICE_TEST_KILLS", "2"))
TIMED_OUT = 124


def kill_alone(line, seconds, number):
    """Says whether the signal came in time."""
    process = rig.start(line)
    time.sleep(seconds)
    process.send_signal(number)
    said = process.communicate()[1]
    assert process.returncode in (0, -number), said
    return process.returncode != 0


def is_running(process):
    with contextlib.suppress(OSError), open(f"/proc/{process}/stat") as status:
        return status.read().rpartition(")")[2].split()[0] != "Z"
    return False


def noting_processes(ranks, command):
    """The words that run a command on ranks whose numbers take_process() can give."""
    return per_task(ranks, f"echo $$ > new$R; mv new$R process$R; exec {command}")


def take_process(launcher, rank):
    """From a file, since a launcher may mingle what its tasks print."""
    note = Path(f"process{rank}")
    while not note.exists():
        assert launcher.poll() is None or note.exists()
        time.sleep(0.002)
    process = int(note.read_text())
    note.unlink()
    return process


def kill_a_rank(line, seconds, number, ranks, rank):
    """Likewise. The other ranks must end too, but Open MPI 4's launcher may deadlock after them."""
    call = noting_processes(ranks, f"sluice {rig.next_call(line)}")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(call, **quiet) as launcher:
        processes = [take_process(launcher, each) for each in range(ranks)]
        time.sleep(seconds)
        with contextlib.suppress(ProcessLookupError):
            os.kill(processes[rank], number)
        while any(map(is_running, processes)):
            assert launcher.poll() != TIMED_OUT
            time.sleep(0.02)
        try:
            assert launcher.wait(5) != TIMED_OUT
        except subprocess.TimeoutExpired:
            print("  the launcher has outlived its ranks")
            os.killpg(launcher.pid, signal.SIGKILL)
    return launcher.returncode != 0


def kill_at_random(line, expected, ranks=None):
    chance = random.Random(line)
    began = time.monotonic()
    attempt(rig.next_call(line), ranks=ranks).check_returncode()
    seconds = time.monotonic() - began
    os.remove("out.h5")
    kills = whole = littered = kept = 0
    while kills < KILLS:
        number = chance.choice([signal.SIGKILL] * 4 + [signal.SIGTERM])
        blow = line, chance.uniform(0, seconds), number
        is_hit = kill_a_rank(*blow, ranks, chance.randrange(ranks)) if ranks else kill_alone(*blow)
        seconds *= 1.01 if is_hit else 0.9  # so that few come too late
        if is_hit:
            kills += 1
            whole += os.path.exists("out.h5")
            littered += bool(rig.remains())
            kept += bool({rig.RECORD, rig.CHECKPOINT} & set(rig.remains()))
        if os.path.exists("out.h5"):
            rig.assert_output(expected)
        elif kills < KILLS and chance.random() < 0.3:
            continue  # the run that goes on is killed too
        rig.finish(line, expected, ranks)
    print(f"  {kills} kills: {whole} left the output, {littered} other files, {kept} progress")
