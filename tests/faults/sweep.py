"""Fails allocations, copies, launches, reads and writes in a small run of each command."""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
from calls import COMPUTING, OTHERS, PREPARATIONS, TEXTS
from runs import DEVICE_CALLS, Fault, Rig, flaw

SAMPLE = 3  # paths of each family, in each run
FAMILIES = "host", "file", "device", "loss"
DEVICE_TURNS = 12
COLUMNS = "points", "run", "right", "refused", "missed", "flawed"
SETTINGS = {
    "SLUICE_DEVICES": "sim",
    "SLUICE_REPRODUCIBLE": "1",
    "SLUICE_THREADS": "1",
    "SLUICE_MOVERS": "1",
    "SLUICE_STREAMS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_WAIT_POLICY": "passive",
}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda text: Path(text).resolve(), help="the build's folder")
    parser.add_argument("runs", nargs="*", help="names in calls.py; by default all")
    parser.add_argument(
        "--extent",
        choices=["sample", "paths", "all"],
        default="sample",
        help="a few faults a run; one for each path to a call; or every turn of every path",
    )
    parser.add_argument("--calls", default="", help="a pattern for their kinds, such as copy|read")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--libraries", default="sluice,jansson", help="whose allocations fail")
    return parser.parse_intermixed_args()


def prepare(rig):
    inputs = rig.top / "in"
    inputs.mkdir()
    for name, text in TEXTS.items():
        (inputs / name).write_text(text)
    for line in PREPARATIONS:
        call = [rig.build / "bin/sluice", *line.split()]
        subprocess.run(call, cwd=inputs, check=True, capture_output=True)
    with h5py.File(inputs / "a.h5") as plain, h5py.File(inputs / "packed.h5", "w") as file:
        file.create_dataset("A", data=plain["A"], chunks=(24, 48), compression="gzip")


def family(call):
    if call == "loss":
        return call
    if call in DEVICE_CALLS:
        return "device"
    return "host" if call in ("allocate", "thread") else "file"


def choose(paths, extent, chance, seen):
    """`paths` has each one's name, call and count of turns. Those in `seen` have been failed."""
    if extent == "sample":
        paths = [path for path in paths if path[1] != "growth"]  # whose effect depends on timing
        chance.shuffle(paths)
        groups = ([p for p in paths if family(p[1]) == kind] for kind in FAMILIES)
        paths = [path for group in groups for path in group[:SAMPLE]]
    for path, call, count in paths:
        if extent == "all":
            yield from (Fault(call, path, turn) for turn in range(count))
        elif call in DEVICE_CALLS and extent == "paths":  # one path stands for all of these
            turns = chance.sample(range(count), min(count, DEVICE_TURNS))
            yield from (Fault(call, path, turn) for turn in turns)
        elif call in DEVICE_CALLS or path not in seen:
            seen.add(path)
            yield Fault(call, path, chance.randrange(count))


def callers(rig, log):
    """The functions of Sluice that led to the fault, from the innermost."""
    frames = re.findall(r"^(\S*sluice[\w.]*)\((\w*)\+(0x\w+)\)", log, re.M)[:5]
    for file, name, offset in frames:
        call = ["addr2line", "-fe", rig.build / "bin" / file, offset]
        yield name or subprocess.check_output(call, text=True).split()[0]


def sweep(rig, name, line, options, seen):
    """Prints each flaw, and returns the counts of points, and of how their runs ended."""
    clean = rig.run(line)
    if clean.status != 0:
        sys.exit(f"{name} fails with no fault: {clean.message}")
    if sum(clean.left().values()) > 1:  # the runtime keeps one reserve
        sys.exit(f"{name} leaks with no fault: {clean.left()}")
    paths = sorted((path, call, int(count)) for path, call, count in clean.entries("path"))
    paths = [path for path in paths if re.match(options.calls, path[1])]
    faults = list(choose(paths, options.extent, random.Random(options.seed + name), seen))
    counts = Counter(points=sum(count for _, _, count in paths), run=len(faults))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for fault, found in pool.map(lambda fault: (fault, rig.run(line, fault)), faults):
            wrong = flaw(found, clean, fault)
            missed = fault.call not in DEVICE_CALLS and not found.entries("struck")
            ending = "missed" if missed else "refused" if found.status else "right"
            counts["flawed" if wrong else ending] += 1
            if wrong:
                place = " < ".join(callers(rig, found.log))
                print(f"{name}: {wrong}: {fault.call} {fault.path} {fault.turn} in {place}")
                print("   ", found.message.strip()[-300:], flush=True)
    return counts


def print_row(name, cells):
    print(f"{name:14}", *(f"{cells[column]:>8}" for column in COLUMNS), flush=True)


def main():
    options = parse_arguments()
    os.environ.update(SETTINGS)
    lines, seen, total = COMPUTING | OTHERS, set(), Counter()
    with tempfile.TemporaryDirectory() as top:
        rig = Rig(options.build, Path(top).resolve(), options.libraries)
        prepare(rig)
        print_row("", {column: column for column in COLUMNS})
        for name in options.runs or lines:
            counts = sweep(rig, name, lines[name], options, seen)
            print_row(name, counts)
            total += counts
    print_row("in all", total)
    sys.exit(total["flawed"] > 0 or total["refused"] == 0)


if __name__ == "__main__":
    main()
