"""cross_check.py SLUICE DEVICES [MODULE] runs that module's cases. Status 77 is a skip."""

import importlib
import importlib.util
import os
import subprocess
import sys
import tempfile

sys.dont_write_bytecode = True


def skip(reason):
    print("skipped:", reason)
    sys.exit(77)


def main(program, devices, cases="cases"):
    for module in "h5py", "nibabel", "scipy":
        if not importlib.util.find_spec(module):
            skip(f"there is no {module}")
    self_contained = "compare ensemble heal flow input live manual ranks resume table".split()
    needs_samples = cases.split("_")[0] not in self_contained
    if needs_samples and not os.path.isdir(os.environ.get("SLUICE_SAMPLE_DATA", "") + "/nitime"):
        skip("SLUICE_SAMPLE_DATA has no images")
    os.environ["PATH"] = os.path.dirname(os.path.abspath(program)) + os.pathsep + os.environ["PATH"]
    os.environ["SLUICE_DEVICES"] = devices
    if "cuda" in devices and subprocess.run(["sluice", "info"], capture_output=True).returncode:
        skip("there is no card")
    for name, case in vars(importlib.import_module(cases)).items():
        if name.startswith("test_") and os.environ.get("TEST_ONLY", name) == name:
            print(name, flush=True)
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                case()


main(*sys.argv[1:])
