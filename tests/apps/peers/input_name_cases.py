"""Names of files, regions and columns stay text in whatever a command writes."""

import csv
import glob
import json
import os
import shutil
from xml.etree import ElementTree

import h5py
from input_rig import call_on, make_inputs

NAME = "=1+1,\"'<zz>&\\ é"


def check_outputs(result):
    assert result.returncode == 0, result
    json.loads(result.stdout)
    with open("trace.json") as trace:
        json.load(trace)
    with open("report.html") as page:
        assert "<zz" not in page.read(), result.args
    for path in glob.glob("**/*.xdmf", recursive=True):
        assert ElementTree.parse(path).find(".//zz") is None
    if os.path.exists("out.csv"):
        with open("out.csv", newline="") as table:
            rows = list(csv.reader(table))
        os.remove("out.csv")
        assert len({len(row) for row in rows}) == 1
        names = [cell for row in rows for cell in row if "<zz>" in cell]
        assert all(name.startswith("'" + NAME) for name in names), names
        return len(names)
    return 0


def test_every_command():
    readers, names_in_tables = make_inputs(), 0
    for source in "regions.h5", "other.h5", "third.h5", "fourth.h5", "states.h5":
        with h5py.File(source, "r+") as file:
            names = {"names": [f"{NAME}{label}" for label in file["labels"]]}
            if source == "states.h5":
                names["states/subjects"] = [NAME + "a", NAME + "b"]
            for path, values in names.items():
                file.pop(path, None)
                file[path] = values
    for source, command in readers:
        shutil.copy(source, NAME + ".h5")
        more = ["--json", "--report", "report.html", "--trace", "trace.json"]
        if command.startswith(("heal", "flow", "poisson")):
            command += " -o {}.out.h5"
        if command.startswith(("heal", "flow")):
            more += ["--snapshot-every", "1"]
        names_in_tables += check_outputs(call_on(NAME + ".h5", command, *more))
        for path in glob.glob(glob.escape(NAME) + ".h5.out*"):
            (shutil.rmtree if os.path.isdir(path) else os.remove)(path)
    assert names_in_tables > 0
