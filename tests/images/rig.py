"""What the checks of import and export share. The exit status 77 is a skip."""

import importlib.util
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

if not all(map(importlib.util.find_spec, ("h5py", "nibabel", "scipy"))):
    sys.exit(77)

SLUICE = os.path.abspath(sys.argv.pop(1))
SAMPLES = Path(os.environ.get("SLUICE_SAMPLE_DATA", "missing")).resolve()
needs_samples = unittest.skipUnless((SAMPLES / "cifti2").is_dir(), "no sample data")


def run_sluice(*words, status=0):
    """Returns the summary, or the message if it is to fail."""
    done = subprocess.run([SLUICE, *words], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    assert not list(Path().glob("*.partial-*"))
    return done.stderr if status else done.stdout


def sluice(command, source, output, *options, status=0):
    said = run_sluice(command, str(source), "-o", output, "--force", *options, status=status)
    return said if status else output


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)


def main():
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 * (len(result.skipped) == result.testsRun))
