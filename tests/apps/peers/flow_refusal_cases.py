"""Calls and inputs that `sluice flow` refuses by name."""

import h5py
import numpy as np
from flow_rig import BLOOD, refused, succeed, write


def test_wrong_calls():
    refused("", "--case")
    refused("--case cavty", "cavty", "cavity")
    refused("--case cavity --set viscocity=1", "viscocity", "viscosity")
    refused("--case cavity --set viscosity=-1", "viscosity", "-1")
    refused("--case cavity --set viscosity=1 --set reynolds=5", "reynolds", "viscosity")
    refused("--case cavity --size 8,8", "--size", "8,8")
    refused("--case cavity --steps 3 --end-time 1", "--steps", "--end-time")
    refused("--case cavity --set sample_interval=1e-9", "sample_interval")
    refused("--case cavity --set gradient=1", "gradient", "walls")
    refused("--case cavity --snapshot-every 1 --snapshot-fields presure", "pressure")
    refused("--case taylor-green --size 65536", "65536", "resolution")
    refused("--case taylor-green --set top_speed=1", "top_speed", "geometry")
    refused("--case poiseuille --set reynolds=5", "reynolds", "plain")
    refused("--case poiseuille --set haematocrit=0.2", "cell.shape")
    refused("--case vessel --set haematocrit=40", "haematocrit", "0 to 1")
    refused("--case vessel --set haematocrit=0.9", "haematocrit", "impossible")
    refused("--case vessel --set cell.vertices=100", "cell.vertices", "100")
    refused(BLOOD + " --set force=10", "force", "3")
    with open("a.ini", "w") as file:
        file.write("case = vessel\n[cell]\nradios = 4\n")
    refused("a.ini", "a.ini", "3", "cell.radius")
    with open("a.ini", "w") as file:
        file.write("viscosity = 0.1\n")
    refused("a.ini", "a.ini", "no case")


def test_idle_parameter_is_a_warning():
    said = succeed("flow --case poiseuille --set diameter=4 --steps 3 -o a.h5").stderr
    assert "diameter does nothing" in said and "the time step is" in said and "3 steps" in said


def test_gradient_with_no_wall_is_a_warning():
    line = "flow --case poiseuille --set geometry=periodic --steps 1 -o free.h5"
    assert "no wall holds the fluid" in succeed(line).stderr


def test_wrong_grids():
    mask = np.zeros((12, 12, 8), np.uint8)
    mask[2:10, 2:10, :6] = 1
    write("blind.h5", mask=mask)
    plasma = "--case poiseuille --set spacing=1 --mask blind.h5"
    refused(plasma, "blind.h5", "path")
    refused(plasma + " --size 12,12,9", "12 x 12 x 8")
    refused(plasma + " --wall blind.h5", "mask", "wall")
    write("start.h5", u=np.full((8, 1, 8), np.nan))
    refused("--case cavity --velocity start.h5", "start.h5:/u", "8 x 1 x 8", "--size")
    refused("--case cavity --size 8 --velocity start.h5", "start.h5", "finite")
    refused("--case cavity --velocity blind.h5", "blind.h5", "u, v or w")


def test_wrong_cells():
    refused("--case vessel --set cell.radius=4e-6", "8e-06 wide", "in um")
    succeed("generate cells", BLOOD, "-o good.h5")
    with h5py.File("good.h5") as file:
        cells = file["state/cells"]
        vertices, triangles = cells["mesh/vertices"][:], cells["mesh/triangles"][:]
        positions = cells["positions"][:]
    for name, points, corners, words in [
        ("open.h5", vertices, triangles[1:], ["edge"]),
        ("half.h5", vertices, triangles + 0.5, ["corner"]),
        ("flat.h5", vertices.T, triangles, ["3 x 162", "--order"]),
    ]:
        write(name, vertices=points, triangles=corners)
        refused(f"{BLOOD} --mesh {name}", name, *words)
    write("twins.h5", positions=np.stack([positions[0], positions[0] + [0.3, 0, 0]]))
    refused(BLOOD + " --cells twins.h5", "twins.h5", "overlap")
    refused("--case vessel --cells twins.h5", "twins.h5", "162", "--mesh")


def test_wrong_resumes():
    succeed("flow --case cavity --size 8 --end-time 0.1 --snapshot-every 500 -o a.h5")
    succeed("flow --case cavity --size 8 --steps 1 --no-state -o bare.h5")
    succeed("heal --size 4,4,4 --ticks 1 -o heal.h5")
    refused("--resume heal.h5", "heal.h5", "sluice flow")
    refused("--resume bare.h5", "bare.h5", "--no-state")
    refused("--resume a.snapshots/tick-0000000.h5", "snapshot")
    refused("--resume a.h5 --case vessel", "vessel", "cavity")
    refused("--resume a.h5 --size 9", "resolution", "9", "8")
    refused("--resume a.h5 --end-time 0.05", "0.05", "0.1")
    refused("--resume a.h5 --steps 2", "steps", "already")
    refused("--resume a.h5 --velocity a.h5", "--velocity")
