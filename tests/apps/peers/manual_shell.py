"""Runs blocks of commands from the manual, and prints what became of each line."""

import collections
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rig import launcher

# The manual's sizes are those of real work. Each pattern is replaced in every line, in this order.
SMALLER = [
    (r"\b(20000|4000)\b", "200"),
    (r"--shape \d+,\d{3},128", "--shape 48,32,32"),
    (r"generate (dwi|cohort)(?!.*--shape)", r"\g<0> --shape 30,20,10"),
    (r"generate bold(?!.*--(shape|voxels))", r"\g<0> --shape 12,12,8"),
    (r"sluice track(?!.*--samples)", r"\g<0> --samples 5"),
    (r"sluice live(?!.*--rate)", r"\g<0> --rate 1000"),
    (r"sluice heal(?!.*--(size|world|resume|default|list))", r"\g<0> --size 8,16,16"),
    (r"sluice heal(?!.*--(ticks|resume|default|list))", r"\g<0> --ticks 24"),
    (r"--ticks \d{3}", "--ticks 30"),
    (r"--seeds \d\d+", "--seeds 2"),
    (r"(sluice flow.*--resume.*)--end-time \S+", r"\1--steps 6"),
    (r"sluice flow(?!.*--(steps|resume|default|list))", r"\g<0> --steps 3"),
    # These stand for runs that were interrupted.
    (r"sluice \w+(?=.*--snapshot-every.* -o (\w+))", r"\g<0> --checkpoint \1.checkpoint.h5"),
]
LAUNCH = re.compile(r"(mpirun -n \d+|srun( --\S+)*) +")
SHELL = re.compile(r"(for|done|printf|cat|mkdir|export)\b|\w+=(\S*|\".*\")$")
OUTPUT = r"(?:-o|--report|--csv|--tck|--plot) +([\w./-]+)(?=\s)"
WHY_NOT = [
    (r"\./run|cmake|ctest|cd build|build/", "it builds or tests the project"),
    (r"(mpi)?cc |\$FC|.*LD_PRELOAD", "it needs the reader's own program"),
    (r"flirt|fnirt|invwarp|applywarp|ants", "it needs FSL or ANTs"),
    (r".*(nvidia-|CUDA_|taskset|cuda:|preload\.py)", "it needs a card, or its host"),
    (r"", "it is another program"),
]


def lines_of(block):
    """Continued lines are joined, and comments dropped."""
    joined = re.sub(r"\s*\\\n\s*", " ", block)
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in joined.splitlines())
    return [line for line in lines if line]


class Shell:
    def __init__(self):
        self.counts = collections.Counter()
        self.failures = []
        self.source = self.folder = None

    def enter(self, source):
        self.source, self.folder = source, Path(tempfile.mkdtemp(dir=".")).resolve()
        return self.folder

    def tell(self, fate, line):
        self.counts[fate] += 1
        print(f"{self.source}: {fate}: {line}", flush=True)

    def skip(self, line, reason):
        self.tell(f"skipped, since {reason}", line)
        return ":"

    def execute(self, program, script):
        variables = os.environ | {"SCRATCH": "."}
        done = subprocess.run(
            [*program, "-c", script], cwd=self.folder, env=variables, capture_output=True, text=True
        )
        if done.returncode:
            self.failures.append(f"{self.source}:\n{script}\n{done.stderr[-2000:]}")

    @staticmethod
    def remove_output(path):
        """With what is written beside it when a run ends."""
        for ending in path.suffix, ".snapshots.xdmf", "-members.csv":
            path.with_name(path.stem + ending).unlink(missing_ok=True)

    def run_lines(self, lines):
        """An output may have the name of a stand-in, or of an earlier block's, unless it is read
        first."""
        script = "\n".join(lines) + "\n"
        outputs = list(re.finditer(OUTPUT, script))
        for found in outputs:
            if not re.search(rf"\s{re.escape(found[1])}[\s:]", script[: found.start()] + " "):
                self.remove_output(self.folder / found[1])
        written = [found[1] for found in outputs if "--usage" not in script]
        self.execute(["bash", "-e"], script + "".join(f"test -s {name}\n" for name in written))

    def run_python(self, text):
        self.tell("run as written", "a block of Python")
        self.execute([sys.executable], text)

    def as_written(self, line):
        if line.startswith("mpirun") and os.environ.get("HAS_SCALAPACK") != "1":
            return self.skip(line, "this build has no MPI or no ScaLAPACK")
        self.tell("run as written", line)
        return re.sub(r"^mpirun -n (\d+)", lambda ranks: " ".join(launcher(ranks[1])), line)

    def smaller(self, line):
        call = LAUNCH.sub("", line)
        if call.startswith("sluice-bench ") and "--grid" in call:
            return self.skip(line, "its grid needs that many ranks")
        if call.startswith("sluice-bench "):
            self.tell("only parsed, since it is a benchmark at full size", line)
            return call + " --usage"  # which ends the program once it has read the other options
        if SHELL.match(call):
            return call
        if not call.startswith("sluice ") or "cuda:" in call:
            return self.skip(line, next(why for start, why in WHY_NOT if re.match(start, call)))
        small = call
        for pattern, replacement in SMALLER:
            small = re.sub(pattern, replacement, small)
        fate = "run as written" if small == line else "run smaller"
        self.tell(fate if call == line else "run with no launcher", small)
        return small

    def run_as_written(self, block):
        self.run_lines([self.as_written(line) for line in lines_of(block)])

    def run_smaller(self, block):
        self.run_lines([self.smaller(line) for line in lines_of(block)])

    def conclude(self):
        for fate, count in self.counts.most_common():
            print(count, fate)
        assert self.counts["run as written"] and not self.failures, "\n".join(self.failures)
