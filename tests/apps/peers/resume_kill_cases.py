"""Each long command is killed at random moments."""

import numpy as np
import resume_rig as rig
from flow_rig import succeed, write
from killing import kill_at_random


def kill_reproducible(line, *preparations):
    for preparation in preparations:
        succeed(preparation)
    line += " --reproducible"
    kill_at_random(line, rig.unbroken(line))


BOLD = "generate bold --shape 12,12,8 --frames 120 -o bold.h5"
FIELD = "generate field --shape 64,48,32 -o f.h5"


def test_gemm():
    kill_at_random(*rig.gemm())


def test_track():
    kill_at_random(*rig.track(samples=60))


def test_heal():
    kill_at_random(*rig.heal())


def test_flow():
    kill_at_random(*rig.flow())


def test_ensemble():
    kill_reproducible("heal --size 8,16,16 --ticks 12 --seeds 3")


def test_solve():
    values = np.random.default_rng(4).normal(size=(400, 403))
    write("in.h5", a=values[:, :400], b=values[:, 400:])
    kill_reproducible("solve in.h5:/a in.h5:/b --tile 128")


def test_fft():
    kill_reproducible("fft f.h5", FIELD)


def test_poisson():
    kill_reproducible("poisson f.h5 --bc pp,dn,nn", FIELD)


def test_correlate():
    kill_reproducible("correlate bold.h5 --density 0.3", BOLD)


def test_states():
    windows = "correlate bold.h5 --atlas bold.h5:/atlas --window 40 -o windows.h5"
    kill_reproducible("states windows.h5 --states 3", BOLD, windows)


def test_parcellate():
    matrix = "correlate bold.h5 --density 0.05 -o matrix.h5"
    kill_reproducible("parcellate matrix.h5 --parcels 8", BOLD, matrix)


def test_live():
    kill_reproducible("live bold.h5 --window 40 --seed-voxel 6,4,4 --rate 2000", BOLD)


def test_fibres():
    kill_reproducible("fibres d.h5 --grad d.b", "generate dwi --shape 16,12,4 -o d.h5")


def test_compare():
    chance = np.random.default_rng(5)
    with open("design.csv", "w") as table:
        print("file,group", file=table)
        for subject in range(12):
            values = chance.normal(size=(40, 40))
            write(f"{subject}.h5", matrix=values + values.T)
            print(f"{subject}.h5,{'ab'[subject % 2]}", file=table)
    kill_reproducible("compare --design design.csv --contrast group")
