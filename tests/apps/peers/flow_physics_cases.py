"""The cases of `sluice flow`, coarsely, against formulas and measures that NumPy works out."""

import numpy as np
from flow_rig import BLOOD, centres, flow, succeed, write
from numpy.testing import assert_allclose


def test_vortex_decays_as_it_should():
    said, out = flow("--case taylor-green-2d --size 32 --set viscosity=0.2 --end-time 1")
    time, energy = out["series/time"], out["series/energy"]
    assert time[0] == 0 and time[-1] == 1 and len(time) > 100
    assert_allclose(np.diff(time), time[1])
    assert_allclose(energy, np.exp(-0.8 * time) / 4, rtol=4e-3)
    assert_allclose(-np.gradient(energy, time)[2:-1], out["series/dissipation"][2:-1], rtol=2e-3)
    assert_allclose(said["reference"][0]["expected"], np.exp(-0.8) / 4)
    z, x = np.meshgrid(*2 * [centres(32, np.pi / 16)], indexing="ij")
    exact = np.stack([np.sin(x) * np.cos(z), 0 * x, -np.cos(x) * np.sin(z)], axis=-1)
    assert_allclose(out["state/velocity"][:, 0], exact * np.exp(-0.4), atol=5e-3)
    pressure = (np.cos(2 * x) + np.cos(2 * z)) / 4 * np.exp(-0.8)
    assert_allclose(out["state/pressure"][:, 0], pressure, atol=5e-3)


def test_vortex_in_three_dimensions_has_no_divergence():
    said, out = flow("--case taylor-green --size 12 --steps 5")
    assert_allclose(out["series/energy"][0], 0.125)
    assert list(out["series/step"]) == list(range(6)) and said["reference"] == []
    faces = [out["state/" + name] for name in "wvu"]
    divergence = sum(np.roll(values, -1, axis) - values for axis, values in enumerate(faces))
    assert abs(divergence).max() < 1e-13 and out["series/divergence"].max() < 1e-13


def test_cavity_is_near_ghia():
    said, out = flow("--case cavity --size 32 --set sample_interval=1")
    u = np.interp([0.1719, 0.4531, 0.8516], out["state/profiles/z"], out["state/profiles/u"])
    w = np.interp([0.2344, 0.8047], out["state/profiles/x"], out["state/profiles/w"])
    worst = abs(np.r_[u, w] - [-0.10150, -0.21090, 0.23151, 0.17527, -0.24533]).max()
    assert worst - 1e-12 <= said["reference"][0]["distance"] < 0.01 and said["steady"]


def test_channel_and_tube_are_in_physical_units():
    """0.2 Pa/um drives 1.2 mPa s through 10 um; the formulas are in SI."""
    gradient, viscosity, height = 0.2e6, 1.2e-3, 10e-6
    said, out = flow("--case poiseuille --set sample_interval=0.005")
    z = out["state/profiles/z"] * 1e-6
    parabola = gradient / (2 * viscosity) * z * (height - z)
    assert_allclose(out["state/profiles/u"] * 1e-3, parabola, atol=2e-3 * parabola.max())
    rates = out["series/flow_rate"]
    slowest = np.exp(-(np.pi**2) * viscosity / 1025 / height**2 * 1e-5)
    assert_allclose(rates[2] / rates[-1], 1 - 96 / np.pi**4 * slowest, rtol=0.01)
    assert_allclose(out["series/wall_shear_stress"][-1], gradient * height / 2, rtol=1e-3)

    said, out = flow("--case poiseuille --set geometry=tube --size 20,20,2 --end-time 0.04")
    rate = np.pi * gradient * height**4 / (128 * viscosity) * 1e15
    assert_allclose(said["reference"][0]["expected"], rate)
    assert_allclose(out["series/flow_rate"][-1], rate, rtol=0.02)
    assert_allclose(out["series/apparent_viscosity"][-1], 1.2, rtol=0.02)


def test_slow_pulse_and_moving_walls():
    _, out = flow(
        "--case poiseuille --size 16,1,2 --end-time 40 --set pulse=0.1 --set period=20",
        "--set top_speed=3 --set bottom_speed=-1",
    )
    gradient = 0.2 + 0.1 * np.sin(2 * np.pi * out["series/time"] / 20)
    assert_allclose(out["series/flow_rate"][9:], (gradient * 1e3 / 14.4 + 10)[9:], rtol=0.01)


def test_pulse_leaves_the_apparent_viscosity_alone():
    _, out = flow("--case poiseuille --size 16,1,2 --end-time 40 --set pulse=0.1 --set period=20")
    assert_allclose(out["series/apparent_viscosity"][9:], 1.2, rtol=0.02)


def test_flow_that_speeds_up_projects_again():
    said = succeed("flow --case taylor-green --size 24 --no-state -o faster.h5").stderr
    assert "more if the flow speeds up" in said and said.count("the time step is now") == 1


def test_flow_that_settles_projects_again():
    said = succeed("flow --case poiseuille --size 8,1,2 --end-time 100 -o slower.h5").stderr
    assert "far fewer" in said and "the time step is now" in said


def test_flow_rate_across_the_plane_is_for_each_um():
    _, out = flow("--case poiseuille --set axis=y --set sample_interval=0.02")
    assert_allclose(out["series/flow_rate"][-1], 0.2e3 / 14.4, rtol=0.01)


def test_overstretched_area_is_a_warning():
    soft = "--set membrane.area_modulus=10 --set gradient=3 --end-time 1 -o soft.h5"
    assert "raise membrane.area_modulus" in succeed("flow", BLOOD, soft).stderr


def test_mask_may_run_along_any_axis():
    y, x = np.meshgrid(*2 * [centres(20, 1) - 10], indexing="ij")
    write("tube.h5", lumen=np.tile(np.hypot(y, x) < 8, (2, 1, 1)))
    said, out = flow(
        "--case poiseuille --mask tube.h5 --set spacing=0.5 --set axis=z --end-time 0.03",
        "--set sample_interval=0.01",
    )
    assert said["size"] == [2, 20, 20] and said["reference"] == []
    assert_allclose(out["series/apparent_viscosity"][-1], 1.2, rtol=0.1)
    velocity = out["state/velocity"]
    assert velocity[..., 2].max() > 0.5 and abs(velocity[..., :2]).max() < 1e-3
    assert not velocity[out["state/mask"] == 0].any()


def test_capsule_leans_into_the_shear():
    said, out = flow(
        "--case capsule-shear --size 16 --set cell.vertices=162 --set capillary=0.05",
        "--end-time 0.5 --set sample_interval=0.1",
    )
    assert said["reference"][0]["expected"] == 0.261 and not said["steady"]
    assert (np.diff(out["series/deformation"]) > 0).all()
    assert 0.6 < out["series/inclination"][-1] < np.pi / 4


def test_tweezers_stretch_the_cell_along_x():
    _, out = flow("--case tweezers --size 8 --set cell.vertices=162 --steps 30")
    axial, transverse = out["series/axial_diameter"], out["series/transverse_diameter"]
    assert axial[-1] > axial[0] + 0.2 and transverse[-1] < transverse[0]
    assert_allclose(
        np.ptp(out["state/cells/positions"][0], axis=0)[:2], [axial[-1], transverse[-1]]
    )
    pull = out["state/cells/pull"][0]
    assert_allclose([pull.sum(), abs(pull).sum()], [0, 2], atol=1e-12)


def test_cells_measures_match_their_vertices():
    said, out = flow(BLOOD, "--steps 10")
    cells, triangles = out["state/cells/positions"], out["state/cells/mesh/triangles"]

    def volume(points):
        return abs(np.linalg.det(points[triangles]).sum()) / 6

    rest = volume(out["state/cells/mesh/vertices"])
    worst = max(abs(volume(cell) / rest - 1) for cell in cells)
    assert_allclose(out["series/volume_error"][-1], worst, atol=1e-10)
    assert_allclose(said["haematocrit"], 3 * rest / (np.pi * 36 * 12), rtol=0.03)
    x, angle = np.meshgrid(centres(12, 1), centres(36, np.pi / 18))
    wall = np.stack([x, 8 + 6 * np.cos(angle), 8 + 6 * np.sin(angle)], axis=-1).reshape(-1, 1, 3)
    apart = wall - cells.reshape(-1, 3)
    apart[..., 0] -= 12 * np.rint(apart[..., 0] / 12)
    layer = np.linalg.norm(apart, axis=-1).min(axis=1).mean()
    assert_allclose(out["series/cell_free_layer"][-1], layer, rtol=0.05)


def test_free_layer_is_exact_where_all_of_the_wall_is_sampled():
    _, out = flow(
        "--case vessel --set geometry=channel --size 16 --steps 1 --set haematocrit=0.2",
        "--set cell.vertices=162",
    )
    points = centres(16, 1.25)
    wall = np.stack(np.meshgrid(points, points, [0, 20]), axis=-1).reshape(-1, 1, 3)
    apart = wall - out["state/cells/positions"].reshape(-1, 3)
    apart[..., :2] -= 20 * np.rint(apart[..., :2] / 20)
    layer = np.linalg.norm(apart, axis=-1).min(axis=1).mean()
    assert_allclose(out["series/cell_free_layer"][-1], layer, rtol=1e-12)


def test_wall_does_not_slip_under_a_pulse_among_cells():
    _, out = flow(BLOOD, "--set pulse=0.1 --set period=100 --end-time 5 --set time_step=0.05")
    u = out["state/u"]
    assert abs(u[out["state/wall"] < 0].mean()) < 0.03 * u.max()


def test_viscous_cells_leave_the_flow_rate_calm():
    rates = flow(BLOOD, "--steps 40")[1]["series/flow_rate"]
    assert (rates[1:] > 0).all()
    assert_allclose(rates[25:], rates[-1], rtol=0.1)


def test_file_goes_over_the_case_and_set_over_the_file():
    text = succeed("flow --case cavity --default-parameters").stdout
    with open("cavity.ini", "w") as file:
        file.write(text.replace("resolution = 64", "resolution = 8"))
    _, plain = flow("--case cavity --size 8 --steps 3")
    _, filed = flow("cavity.ini --steps 3")
    _, thick = flow("cavity.ini --steps 3 --set viscosity=0.1")
    _, slow = flow("cavity.ini --steps 3 --set reynolds=10")
    assert (plain["state/u"] == filed["state/u"]).all()
    assert (thick["state/u"] == slow["state/u"]).all()
    assert (thick["state/u"] != filed["state/u"]).any()
