"""The page of `sluice flow --report` against the run's own output, and that against a peer."""

import os
import pathlib
import re
import sys

import h5py
import numpy as np
import pages
from pages import BROWSER, assert_close, drawn_by, film_of, lines_of, panel_of, rings_of, unpack
from rig import run

BENCH = pathlib.Path(__file__).resolve().parents[3] / "bench"
BLOOD = "--case vessel --size 16 --set cell.vertices=162 --steps 3"


def flow(*words):
    _, output = run("flow", *words, "--report page.html")
    return pages.read_page(), output


def slices_of(film, frame):
    """For each view, the speed, the vorticity, and the arrows as (row, column, 2)."""
    levels = unpack(frame["codes"], np.int8) / film["topLevel"]
    for view in film["views"]:
        sides = view["up"], view["across"]
        shape = [side["count"] for side in sides]
        arrows = [
            len(range(side["firstArrow"], side["count"], view["arrowStep"])) for side in sides
        ]
        ends = np.cumsum([np.prod(shape), np.prod(shape), 2 * np.prod(arrows)])
        speed, vorticity, tips, levels = np.split(levels, ends)
        fastest, strongest = frame["tops"]
        yield (
            fastest * speed.reshape(shape),
            strongest * vorticity.reshape(shape),
            fastest * tips.reshape(*arrows, 2),
        )
    assert levels.size == 0


def places_of(film, text):
    return film["placeUnit"] * unpack(text, np.int16)


def assert_on_line(panel, count):
    """The rings lie on the line, wherever it reaches."""
    ((places, values),), (at, wanted) = lines_of(panel), rings_of(panel)
    within = (at >= places[0]) & (at <= places[-1])
    assert within.sum() >= count
    assert_close(np.interp(at[within], places, values), wanted[within], np.ptp(values))


def test_fields_are_those_of_the_plain_peer():
    sys.path.append(str(BENCH))
    from flow_peer import Vortex

    _, output = run(
        "flow",
        "--case taylor-green --size 12 --steps 30",
        "--set time_step=0.05 --set scheme=explicit --set viscosity=0.01",
    )
    peer = Vortex("numpy", [12] * 3, 2 * np.pi / 12, 0.01, 0.05)
    peer.advance(30)
    for name, wanted in zip("wvu", peer.velocity, strict=True):
        assert abs(wanted).max() > 0.1 and abs(output[f"state/{name}"] - wanted).max() < 1e-12


def test_vortex_is_drawn_as_it_decays():
    page, output = flow("--case taylor-green-2d --size 200 --steps 4 --set viscosity=5")
    film = film_of(page)
    (view,), frame = film["views"], film["frames"][-1]
    assert "one grid cell in 2 each way" in page and frame["time"] > 0
    z, x = np.ix_(
        *[view[side]["first"] + view["step"] * np.arange(100) for side in ("up", "across")]
    )
    left = np.exp(-10 * frame["time"])
    u, w = left * np.sin(x) * np.cos(z), -left * np.cos(x) * np.sin(z)
    ((speed, vorticity, arrows),) = slices_of(film, frame)
    assert_close(speed, np.hypot(u, w), left / 2)
    assert_close(vorticity[1:-1, 1:-1], (2 * left * np.sin(x) * np.sin(z))[1:-1, 1:-1], left)
    picked = np.s_[view["up"]["firstArrow"] :: view["arrowStep"]]
    assert_close(arrows, np.dstack([u, w])[picked, picked], left / 2)
    ((times, energies),) = lines_of(panel_of(page, "Kinetic energy"))
    assert_close(times, output["series/time"], times.max() / 2)
    assert_close(energies, output["series/energy"], np.ptp(energies))
    assert_on_line(panel_of(page, "Kinetic energy"), 9)


def test_profiles_meet_their_references():
    rows, upward = "--set sample_interval", "Velocity along x, up the centre line"
    page, _ = flow(f"--case cavity --size 24 --end-time 12 {rows}=6")
    assert "Ghia" in page and "Flow rate" not in page
    assert_on_line(panel_of(page, upward), 5)
    assert_on_line(panel_of(page, "Velocity along z, across the centre line"), 2)
    for geometry in "channel", "tube":
        page, _ = flow(f"--case poiseuille --size 16 --set geometry={geometry} {rows}=0.05")
        (at, wanted), ((places, values),) = (
            f(panel_of(page, upward)) for f in (rings_of, lines_of)
        )
        assert_close(np.interp(at[1:-1], places, values), wanted[1:-1], values.max())
    page, _ = flow("--case cavity --size 8 --steps 1 --set viscosity=0.5")
    assert "Against the reference" not in page and "<th>viscosity</th>" in page


def test_lone_cells_are_dots_among_their_references():
    page, output = flow("--case tweezers --steps 2 --set force=109 --set cell.vertices=162")
    panel = panel_of(page, "Axial diameter")
    ((force, diameter),), (forces, middles) = lines_of(panel), rings_of(panel)
    assert_close([*force, *forces], [109, 31, 68, 109, 193], 100)
    assert_close(
        [*diameter, *middles], [output["series/axial_diameter"][-1], 10.5, 12.9, 14.35, 16.25], 4
    )
    page, output = flow("--case capsule-shear --size 24 --steps 2 --set cell.vertices=162")
    panel = panel_of(page, "Taylor deformation")
    assert_close(np.ravel(lines_of(panel)), [0.1, output["series/deformation"][-1]], 0.2)
    assert_close(rings_of(panel)[1], [0.150, 0.261, 0.384, 0.501], 0.2)

    # A loop round the sphere, whose pieces all turn one way.
    film = film_of(page)
    x0, z0, x1, z1 = places_of(film, film["frames"][0]["outlines"][0]).reshape(-1, 4).T
    assert sorted(zip(x0, z0, strict=True)) == sorted(zip(x1, z1, strict=True))
    assert_close(abs(np.sum(x0 * z1 - x1 * z0)) / 2 / (np.pi * (16 - (2 / 3) ** 2)), 0.98, 1.5)


def test_cells_are_where_the_output_has_them_and_the_report_changes_nothing():
    page, output = flow(BLOOD)
    film = film_of(page)
    wanted = output["state/cells/positions"][..., ::-1]
    shown = places_of(film, film["frames"][-1]["vertices"]).reshape(wanted.shape)
    periods = (shown - wanted) / [1, 1, film["views"][0]["across"]["side"]]
    assert abs(periods - np.round(periods[:, :1]) * [0, 0, 1]).max() < 1e-3
    assert "Pries" in page and "Cell-free layer" in page
    os.rename("out.h5", "early.h5")
    assert np.array_equal(run("flow", BLOOD)[1]["state/u"], output["state/u"])
    page, output = flow("--resume early.h5 --steps 5")
    times = [frame["time"] for frame in film_of(page)["frames"]]
    assert np.allclose(times, output["series/time"][3:], rtol=1e-5)


def test_slices_find_a_vessel_off_the_middle():
    mask = np.zeros((10, 32, 6), np.uint8)
    mask[2:7, 22:27] = 1
    with h5py.File("mask.h5", "w") as file:
        file["mask"] = mask
    page, _ = flow("--case poiseuille --mask mask.h5 --set spacing=1 --steps 2")
    along, across = film_of(page)["views"]
    assert np.array_equal(unpack(along["wall"], np.int8).reshape(10, 6) > 0, mask[:, 24])
    assert np.array_equal(unpack(across["wall"], np.int8).reshape(10, 32) > 0, mask[..., 0])


def test_crowd_is_only_outlined():
    page, _ = flow("--case vessel --size 32 --set diameter=30 --set cell.vertices=2562 --steps 0")
    (frame,) = film_of(page)["frames"]
    assert "vertices" not in frame and unpack(frame["outlines"][1], np.int16).size > 1000
    assert "Whole cells" not in page and not re.search(r"\bnan\b", page.split("id='film'")[0])


def test_browser_draws_the_wall_the_fluid_and_the_cell():
    if not BROWSER:
        return print("there is no chromium")
    page, _ = flow(BLOOD, "--set haematocrit=0 --set cell.count=1 --set cell.axis=y")
    steer = """<script>(async () => {
        const [canvas] = canvases, seen = [];
        for (whole.checked of [true, false]) {
            await show();
            seen.push([0.02, 0.2, 0.35].map((down) => [...canvas.getContext("2d")
                .getImageData(canvas.width / 2, canvas.height * down, 1, 1).data]));
        }
        console.log(`drawn ${JSON.stringify(seen)} drawn`);
    })()</script>"""
    shaded, outlined = np.array(drawn_by(page, steer))
    for wall, fluid, _ in shaded, outlined:
        assert list(wall) == [0x8A, 0x91, 0x9C, 255] and fluid[2] > fluid[0]
    assert shaded[2, 0] > 3 * shaded[2, 2] and outlined[2, 0] > outlined[1, 0] + 40
    assert not np.array_equal(shaded[2], outlined[2])
