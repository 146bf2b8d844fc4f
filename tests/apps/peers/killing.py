"""Kills a command at random moments. SLUICE_TEST_KILLS says how often."""

import contextlib
import functools
import os
import random
import signal
import subprocess
import time

import resume_rig as rig
from rig import attempt, per_task

KILLS = int(os.environ.get("SLUICE_TEST_KILLS", "2"))


def start_alone(line):
    process = rig.start(line)
    return process, process.send_signal


def start_ranks(line, ranks, chance):
    """Returns the launcher, and what signals one of the ranks."""
    script = f"echo process $R $$; exec sluice {rig.next_call(line)}"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen(per_task(ranks, script), **pipes)
    wanted = f"process {chance.randrange(ranks)} "
    number = next(int(text.split()[2]) for text in process.stdout if text.startswith(wanted))
    return process, functools.partial(os.kill, number)


def kill_at_random(line, expected, ranks=None):
    chance = random.Random(line)
    began = time.monotonic()
    attempt(rig.next_call(line), ranks=ranks).check_returncode()
    seconds = time.monotonic() - began
    os.remove("out.h5")
    kills = whole = littered = kept = 0
    while kills < KILLS:
        number = chance.choice([signal.SIGKILL] * 4 + [signal.SIGTERM])
        process, target = start_ranks(line, ranks, chance) if ranks else start_alone(line)
        time.sleep(chance.uniform(0, seconds))
        with contextlib.suppress(ProcessLookupError):
            target(number)
        said = process.communicate()[1]
        assert process.returncode in (0, -number) or (ranks and process.returncode != 124), said
        seconds *= 0.9 if process.returncode == 0 else 1.01  # so that few come too late
        if process.returncode:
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
