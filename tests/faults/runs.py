"""Runs `sluice` with one fault, and holds what it did to a run with none."""

import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

HANG_SECONDS = 60
AT_TIME_LIMIT = 75
DEVICE_CALLS = "copy", "launch", "growth", "pinning", "loss"
ENDING_WITH_CARD = "heal", "flow", "live"
CAUSES = {
    "allocate": "memory",
    "thread": "thread|memory",
    "copy": "injected fault in a copy",
    "launch": "injected fault in a launch",
    "growth": "memory|not free",
    "pinning": "memory",
    "loss": "injected loss",
}
FILE_CAUSE = "Input/output error"


@dataclass(frozen=True)
class Fault:
    call: str
    path: str  # or the name of a fault of `sim`
    turn: int


@dataclass
class Outcome:
    status: int | None  # None for a hang
    summary: object
    message: str
    files: dict
    log: str
    command: str = ""
    had_record: bool = False  # of an earlier run's progress

    def entries(self, kind):
        return [line.split()[1:] for line in self.log.splitlines() if line.startswith(kind)]

    def left(self):
        return Counter(place.split("[")[0] for (place,) in self.entries("left"))


def datasets_of(path):
    found = {}

    def read(name, part):
        values = {f"@{key}": part.attrs[key] for key in part.attrs}
        if isinstance(part, h5py.Dataset):
            values[""] = part[()]
        for key, value in values.items():
            value = np.asarray(value)
            if re.search("seconds|latenc", name + key):
                value = np.asarray(value.shape)
            if value.dtype.kind in "OU":  # text, which may name the run's own folder
                value = np.asarray(re.sub(r"/\S*/run-\w+/", "", repr(value.tolist())))
            found[name + key] = value

    with h5py.File(path) as file:
        read("/", file)
        file.visititems(read)
    return found


def outline(value):
    """JSON without its numbers, many of which are times."""
    if isinstance(value, dict):
        return {key: outline(part) for key, part in value.items()}
    return [outline(part) for part in value] if isinstance(value, list) else type(value)


def content_of(path):
    """All of a file that does not depend on time."""
    try:
        if path.suffix == ".h5":
            return datasets_of(path)
        if path.suffix == ".json":
            return sorted(json.loads(path.read_text()))
        if path.suffix == ".html":
            page = path.read_text()
            results = re.search("<main.*(?=<h2>Summary)", page, re.S)
            timed = not results or "sluice live" in page
            labels = re.findall("<th>.*?</th>|<h2>.*?</h2>|</html>", page)
            return labels, timed or results[0]
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        return f"unreadable: {error}"
    return path.read_bytes()


def agree(found, clean, to_rounding):
    if isinstance(found, dict) and isinstance(clean, dict):
        return found.keys() == clean.keys() and all(
            agree(found[key], clean[key], to_rounding) for key in found
        )
    if not isinstance(found, np.ndarray):
        return found == clean
    if (found.shape, found.dtype) != (clean.shape, clean.dtype):
        return False
    if not to_rounding or found.dtype.kind not in "fc":
        return found.tobytes() == clean.tobytes()
    largest = np.abs(clean[np.isfinite(clean)]).max(initial=1)
    bound = 1000 * np.finfo(clean.dtype).eps * largest
    return np.allclose(found, clean, rtol=0, atol=bound, equal_nan=True)


def summary_of(text):
    try:
        return outline(json.loads(text))
    except ValueError:
        return [line.split("  ")[0] for line in text.splitlines()]


@dataclass
class Rig:
    build: Path
    top: Path  # holds `in`, and a folder for each run
    libraries: str

    def run(self, line, fault=None):
        with (
            tempfile.TemporaryDirectory(prefix="run-", dir=self.top) as name,
            tempfile.NamedTemporaryFile("r") as log,
        ):
            folder = Path(name)
            (folder / "in").symlink_to(self.top / "in")
            settings = dict(os.environ)
            if fault and fault.call == "loss":
                settings["SLUICE_DEVICES"] = "sim,cpu"
            *earlier, line = line.split(";")
            for words in map(str.split, earlier):
                call = [self.build / "bin/sluice", *words]
                stopped = subprocess.run(call, cwd=folder, env=settings, capture_output=True)
                assert stopped.returncode == AT_TIME_LIMIT, stopped.stderr
            variables = settings | {
                "LD_PRELOAD": str(self.build / "tests/lib/libfault_injector.so"),
                "FAULT": f"{fault.path} {fault.turn}" if fault else "0 0",
                "FAULT_LOG": log.name,
                "FAULT_FOLDER": str(self.top),
                "FAULT_LIBRARIES": self.libraries,
                "TMPDIR": name,
            }
            words = line.split()
            try:
                done = subprocess.run(
                    [self.build / "bin/sluice", *words],
                    cwd=folder,
                    env=variables,
                    capture_output=True,
                    errors="replace",
                    timeout=HANG_SECONDS,
                )
            except subprocess.TimeoutExpired:
                return Outcome(None, None, "", {}, log.read())
            paths = [Path(parent, file) for parent, _, files in os.walk(folder) for file in files]
            files = {str(path.relative_to(folder)): content_of(path) for path in paths}
            summary = summary_of(done.stdout)
            return Outcome(
                done.returncode, summary, done.stderr, files, log.read(), words[0], bool(earlier)
            )


def flaw(found, clean, fault):
    """What is wrong with a run, or None. After an error, any file that it leaves is whole."""
    if found.status not in (0, 1, 2):
        return "a hang" if found.status is None else f"a crash ({found.status})"
    has_cause = re.search(CAUSES.get(fault.call, FILE_CAUSE), found.message)
    warned = has_cause and found.status == 0  # of a checkpoint, say, which the summary then lacks
    moved = fault.call == "loss"
    retiled = moved or fault.call == "growth"  # less room on the card means other tiles
    if moved and found.status and found.command not in ENDING_WITH_CARD:
        return "the CPU did not take over"
    for name, content in found.files.items():
        if (warned or retiled) and name.endswith(".html") and "</html>" in content[0]:
            continue
        is_checkpoint = "checkpoint" in name and isinstance(content, dict)
        if found.status and (is_checkpoint or re.search("partial-(record|kept-.)$", name)):
            continue  # kept, to resume from
        if name not in clean.files:
            return f"{name} is left"
        if not agree(content, clean.files[name], retiled):
            return f"{name} is wrong"
    if found.status == 0 and found.files.keys() != clean.files.keys():
        return "a file is missing"
    if found.status == 0 and not (warned or moved) and found.summary != clean.summary:
        return "the summary is wrong"
    if found.had_record and not {"out.h5", "out.h5.partial-record"} & found.files.keys():
        return "the earlier progress is lost"
    if "starting afresh" in found.message:
        return "the earlier progress is not used"
    if found.status == 2:
        return "the user is blamed"
    if found.status and not has_cause:
        return "the message lacks the cause"
    leaked = found.left() - clean.left()
    if "(H5Dcreate2+" in found.log:  # HDF5 then counts an object as open, and keeps its file
        del leaked["descriptor"]
    return f"a leak ({', '.join(map(os.path.basename, leaked))})" if leaked else None
