"""What `sluice flow` reads and writes, and how it resumes."""

import os
from xml.etree import ElementTree

import h5py
import numpy as np
from flow_rig import BLOOD, assert_same, call, flow, succeed, write
from numpy.testing import assert_allclose

CAVITY = "--reproducible --case cavity --size 12 --set sample_interval=0.1"


def test_later_end_time_gives_the_unbroken_run():
    _, whole = flow(CAVITY, "--end-time 3")
    succeed("flow", CAVITY, "--end-time 2 -o part.h5")
    said, resumed = flow("--reproducible --resume part.h5 --end-time 3 --csv all.csv")
    assert said["first_step"] == whole["series/step"][20]
    assert_same(whole, resumed)
    table = np.genfromtxt("all.csv", delimiter=",", names=True)
    assert {"series/" + name for name in table.dtype.names} == {n for n in whole if "series" in n}
    assert (table["energy"] == whole["series/energy"]).all()


def test_checkpoint_with_cells_gives_the_unbroken_run():
    blood = BLOOD + " --reproducible --steps 7"
    _, whole = flow(blood, "--checkpoint kept.h5 --checkpoint-every 4")
    assert_same(whole, flow("--reproducible --resume kept.h5")[1])
    assert_same(whole, flow(blood, "--resume kept.h5")[1])


def test_flow_rate_does_not_overshoot_after_the_start_or_a_new_gradient():
    succeed("flow", BLOOD, "--end-time 0.6 --set sample_interval=0.1 -o slow.h5")
    rates = flow("--resume slow.h5 --end-time 1.2 --set gradient=0.4")[1]["series/flow_rate"]
    plasma_alone = np.pi * 0.2 * 6**4 / (8 * 1.2)  # Poiseuille's, in pL/s
    assert ((rates[1:7] > plasma_alone / 2) & (rates[1:7] < plasma_alone)).all()
    assert ((rates[7:] > plasma_alone) & (rates[7:] < 2 * plasma_alone)).all()


def test_pulled_cell_resumes_and_can_be_let_go():
    cell = "--reproducible --case tweezers --size 8 --set cell.vertices=162"
    _, whole = flow(cell, "--steps 6")
    for steps in 0, 3:
        succeed("flow", cell, "--steps", steps, "-o part.h5 --force")
        _, resumed = flow("--reproducible --resume part.h5 --steps 6")
        assert_allclose(
            resumed["state/cells/positions"], whole["state/cells/positions"], rtol=1e-13
        )
    _, freed = flow("--resume part.h5 --steps 6 --set force=0")
    assert list(freed["changes/parameter"]) == ["force"]
    assert freed["series/axial_diameter"][-1] < whole["series/axial_diameter"][-1]


def test_unstable_run_keeps_its_last_good_checkpoint():
    vortex = "--case taylor-green --size 8 --set time_step=2 --end-time 200 --checkpoint-every 1"
    result = call("flow", vortex, "-o lost.h5")
    assert result.returncode == 1 and os.listdir() == ["lost.checkpoint.h5"]
    assert all(word in result.stderr for word in ("unstable by step", "time step is 2", "--resume"))
    succeed(
        "flow", vortex, "--resume lost.checkpoint.h5 --set time_step=0 --end-time 20 -o lost.h5"
    )
    assert sorted(os.listdir()) == ["lost.h5", "lost.xdmf"]
    with h5py.File("lost.h5") as file:
        assert np.isfinite(file["series/energy"]).all()


def test_generated_inputs_give_the_built_in_run():
    succeed("generate vessel", BLOOD.removeprefix("--case vessel"), "-o tube.h5")
    succeed("generate cells", BLOOD, "--seed 3 -o cells.h5")
    _, built_in = flow(BLOOD, "--reproducible --seed 3 --steps 3")
    given = "--reproducible --case vessel --wall tube.h5 --cells cells.h5"
    _, read = flow(given, "--steps 3")
    assert (read["state/cells/positions"] == built_in["state/cells/positions"]).all()
    succeed("flow", given, "--steps 2 -o part.h5")
    with h5py.File("tube.h5") as tube, h5py.File("cells.h5") as cells:
        assert (tube["mask"][:] == (built_in["state/wall"] > 0)).all()
        mesh = {name: part[:] for name, part in cells["state/cells/mesh"].items()}
        write("bare.h5", points=cells["state/cells/positions"][:])
    write("matlab.h5", vertices=mesh["vertices"], triangles=mesh["triangles"] + 1.0)
    assert_same(read, flow(given, "--cells bare.h5:/points --mesh matlab.h5 --steps 3")[1])
    os.remove("tube.h5")
    assert_same(read, flow("--reproducible --resume part.h5 --steps 3")[1])


def test_given_velocity_starts_the_flow():
    u = np.sin(np.arange(8) * np.pi / 4)[:, None, None] * np.ones((8, 1, 8), np.float32)
    write("start.h5", u=u.astype(np.float32))
    said, out = flow("--case taylor-green-2d --size 8 --velocity start.h5 --steps 0")
    assert_allclose(out["state/u"], u, atol=1e-7)
    assert abs(out["state/w"]).max() < 1e-15 and said["reference"] == []


def items_of(grid):
    """The datasets that an XDMF grid names, each of which must have the shape that it says."""
    found = {}
    for item in grid.iterfind(".//DataItem[@Format='HDF']"):
        name, path = item.text.split(":")
        with h5py.File(name) as file:
            found[path.removeprefix("/state/")] = values = file[path][:]
        assert values.shape == tuple(map(int, item.get("Dimensions").split()))
    return found


def test_paraview_gets_fields_and_membranes():
    _, out = flow(BLOOD, "--steps 4 --snapshot-every 2 --snapshot-step 2")
    shown = items_of(ElementTree.parse("out.xdmf"))
    assert set(shown) == {"velocity", "pressure", "wall", "surface/vertices", "surface/triangles"}
    moved = shown["surface/vertices"].reshape(3, -1, 3) - out["state/cells/positions"]
    assert_allclose(moved / 12, np.rint(moved / 12), atol=1e-12)
    assert shown["surface/triangles"].max() == 3 * 162 - 1
    frames = ElementTree.parse("out.snapshots.xdmf").findall("Domain/Grid/Grid")
    assert_allclose([float(f.find("Time").get("Value")) for f in frames], out["series/time"][::2])
    for name, values in items_of(frames[-1]).items():
        assert (values == (shown[name] if "/" in name else shown[name][::2, ::2, ::2])).all()

    flow(BLOOD, "--steps 4 --order fortran")
    turned = items_of(ElementTree.parse("out.xdmf"))
    assert_allclose(
        turned["velocity"].transpose(2, 1, 0, 3)[..., ::-1], shown["velocity"], atol=1e-9
    )
    assert_allclose(turned["surface/vertices"][:, ::-1], shown["surface/vertices"])
    assert (turned["surface/triangles"] == shown["surface/triangles"]).all()


def test_small_budgets_change_nothing():
    tube = "--case poiseuille --set geometry=tube --size 32,32,32 --set narrowing=0.3 --steps 2"
    _, roomy = flow(tube)
    _, tight = flow(tube, "--host-memory 3M --device-memory 1500K")
    for name in "velocity", "pressure", "wall":
        assert_allclose(tight["state/" + name], roomy["state/" + name], atol=1e-9)
