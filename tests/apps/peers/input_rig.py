"""A small sound input of each kind, and every command that reads it."""

import glob
import os
import subprocess

import h5py
from flow_rig import BLOOD, succeed

# The first word is a sound file. In the command, {} stands for it or for a changed copy.
READERS = """
a.h5 gemm {} a.h5
a.h5 solve {} a.h5
a.h5 fft {}
f.h5 poisson {} --bc dd,dd,dd
f.h5 heal --wound {} --ticks 1
bold.h5 correlate {} --atlas {}:/atlas
bold.h5 correlate {} --mask {}:/mask --top-k 2
bold.h5 live {} --window 8 --seed-voxel 3,3,3 --rate 1000
bold.h5 export {}:/bold -o out.nii
dwi.h5 fibres {} --bvals dwi.bvals --bvecs dwi.bvecs --mask {}:/mask
fibres.h5 track {} --samples 1
graph.h5 parcellate {} --parcels 2
graph.h5 export {} -o out.csv
graph.h5 export {}:/maps/degree -o out.nii
tracks.h5 export {} -o out.dot
regions.h5 states {} other.h5 --states 2
regions.h5 export {} -o out.csv
regions.h5 compare --design {}.csv --contrast age --permutations 10
states.h5 export {}:/states/dwell -o out.csv
heal.h5 heal --resume {} --ticks 2
heal.h5 heal --world {} --ticks 1
flow.h5 flow --resume {} --steps 2
"""

MAKERS = f"""
generate matrix --shape 6,6 -o a.h5
generate field --shape 8,8,8 --kind coefficient --contrast 1 -o f.h5
generate bold --shape 8,8,8,30 --networks 4 --regions 4 -o bold.h5
generate dwi --shape 30,20,10 --directions 12 -o dwi.h5
fibres dwi.h5 --bvals dwi.bvals --bvecs dwi.bvecs --mask dwi.h5:/mask -o fibres.h5
track fibres.h5 --samples 1 -o tracks.h5
correlate bold.h5 --density 0.2 --degree --keep-matrix -o graph.h5
correlate bold.h5 --atlas bold.h5:/atlas --window 10 -o regions.h5
correlate bold.h5 --atlas bold.h5:/atlas --window 10 --detrend -o other.h5
correlate bold.h5 --atlas bold.h5:/atlas --detrend=2 -o third.h5
correlate bold.h5 --atlas bold.h5:/atlas --detrend=3 -o fourth.h5
states regions.h5 other.h5 --states 2 -o states.h5
heal --size 8,8,8 --ticks 1 --dose il10,0,1 -o heal.h5
flow {BLOOD} --steps 1 -o flow.h5
"""


def make_inputs():
    for line in MAKERS.strip().splitlines():
        succeed(line)
    return [line.split(" ", 1) for line in READERS.strip().splitlines()]


def call_on(name, command, *more):
    """With 1.5 GB of addresses. The limits on time only end a run that would not."""
    if "--design {}.csv" in command:
        with open(f"{name}.csv", "w") as table:
            quoted = name.replace('"', '""')
            table.write(f'file,age\n"{quoted}",1.5\nother.h5,2\nthird.h5,7\nfourth.h5,3\n')
    words = [word.replace("{}", name) for word in command.split()]
    words += [] if "-o" in words else ["-o", "out.h5"]
    words += ["--force", "--threads", "1", "--host-memory", "256M", *more]
    capped = 'ulimit -v 1500000 -t 10; OPENBLAS_NUM_THREADS=1 exec timeout 100 sluice "$@"'
    return subprocess.run(["bash", "-c", capped, "-", *words], capture_output=True, text=True)


def objects_in(name):
    with h5py.File(name) as file:
        found = [("/", False)]
        file.visititems(lambda path, part: found.append((path, isinstance(part, h5py.Dataset))))
    return found


def take_outputs():
    """Removes the files named out.*, and returns their bytes, or the numbers in an HDF5 file."""
    found = {}
    for name in glob.glob("out.*"):
        if name.endswith(".h5"):
            with h5py.File(name) as file:
                for path, is_dataset in objects_in(name):
                    if is_dataset and file[path].dtype.kind in "iuf":
                        found[path] = file[path][()].tobytes()
        elif os.path.isfile(name):
            with open(name, "rb") as file:
                found[name] = file.read()
        else:
            continue
        os.remove(name)
    return found
