"""The page of `sluice heal --report`, against the run's own output."""

import os
import pathlib
import re

import h5py
import numpy as np
from pages import (
    BROWSER,
    assert_close,
    drawn_by,
    film_of,
    lines_of,
    panel_of,
    read_page,
    rings_of,
    unpack,
    values_along,
)
from rig import run

FRAGMENTS = [f"{name}_fragments" for name in ("collagen", "elastin", "hyaluronan")]


def heal(arguments):
    run("heal", arguments, "--report page.html")
    page = read_page()
    assert "no clinical tool" in page
    return page


def planes_of(page):
    """The y of the first view, and the z of the second."""
    return [int(re.search(rf"at {axis} = (\d+)", page)[1]) for axis in "yz"]


def views_of(page, frame):
    """For each view, the codes as (layer, row, column)."""
    codes = unpack(frame["codes"], np.uint8)
    for columns, rows in re.findall(r"class='cells'[^>]* width='(\d+)' height='(\d+)'", page):
        shape = (len(frame["tops"]) + 1, int(rows), int(columns))
        yield codes[: np.prod(shape)].reshape(shape)
        codes = codes[np.prod(shape) :]
    assert codes.size == 0


def test_last_frame_is_the_state():
    page = heal("--size 13,37,29 --ticks 50")
    film, (y, z) = film_of(page), planes_of(page)
    ticks = [frame["tick"] for frame in film["frames"]]
    assert ticks[0] == 0 and ticks[-1] == 50 and len(ticks) > 5 and np.all(np.diff(ticks) > 0)
    assert np.all(np.diff([frame["tops"] for frame in film["frames"]], axis=0) >= 0)
    with h5py.File("out.h5") as output:
        state = {name: field[...] for name, field in output["state"].items()}
    state["damage"] = sum(state[name] for name in FRAGMENTS) / 3
    cells = state["cell"] + 2 + ((state["cell"] == 4) & (state["active"] == 1))
    occupants = np.where(state["cell"] > 0, cells, state["ground"])
    last = film["frames"][-1]
    for codes, plane in zip(views_of(page, last), (np.s_[:, y], np.s_[z]), strict=True):
        assert np.array_equal(codes[-1], occupants[plane])
        for layer, top, shown in zip(film["layers"], last["tops"], codes, strict=False):
            wanted = film["topCode"] * state[layer["name"]][plane] / top
            assert abs(shown - wanted).max() < 0.501, layer


def test_slices_find_a_wound_in_a_corner():
    wound = np.zeros((20, 150, 24), np.float32)
    wound[14:17, 120:131, 2:9] = 1
    with h5py.File("wound.h5", "w") as file:
        file["wound"] = wound
    y, z = planes_of(heal("--wound wound.h5 --ticks 0"))
    assert wound[z, y].any()
    assert planes_of(heal("--size 20,30,8 --set injury=none --ticks 0")) == [15, 10]


def test_report_changes_no_result_and_follows_a_resume():
    heal("--size 8,16,16 --ticks 5")
    os.rename("out.h5", "early.h5")
    page = heal("--resume early.h5 --ticks 9")
    frames = film_of(page)["frames"]
    assert (frames[0]["tick"], frames[-1]["tick"]) == (5, 9)
    os.rename("out.h5", "reported.h5")
    run("heal", "--size 8,16,16 --ticks 9")
    with h5py.File("reported.h5") as reported, h5py.File("out.h5") as wanted:
        for name, field in wanted["state"].items():
            assert np.array_equal(reported["state"][name], field)


def test_courses_have_the_series_the_doses_and_the_observations():
    pathlib.Path("seen.csv").write_text("hour,il10,platelet_deaths\n6,300,1\n")
    page = heal(
        "--size 12,20,20 --ticks 24 --dose il10,3,500 --observations seen.csv"
        " --set tnf.half_life=7.25 --treatment speech"
    )
    panel = panel_of(page, "IL-10")
    ((days, levels),) = lines_of(panel)
    with h5py.File("out.h5") as output:
        assert_close(days, output["series/hours"][...] / 24, 0.5)
        assert_close(levels, output["series/il10"], levels.max())
    day, level = rings_of(panel)
    assert_close([day[0] / 0.25, level[0] / 300], 1, 1)
    day, _ = values_along(panel, re.search(r"class='event'.*? d='(.*?)'", panel)[1])
    assert_close(day, 0.125, 0.5)
    assert page.count("class='event'") == 1 and "pg/mL" in panel and ">days<" in panel
    assert "Platelet deaths" in page and "Neutrophil deaths" not in page
    changed = re.search(r"differ from the defaults.*?</table>", page, re.S)[0]
    assert dict(re.findall(r"<tr><th>([^<]*)</th><td>(.*?)<", changed)) == {
        "tnf.half_life": "7.25",
        "treatment": "speech",
    }


def test_page_of_a_noisy_world_stays_small():
    """Without diffusion or decay, random levels stay, and do not pack."""
    chemicals = "tnf il1b il6 il8 il10 tgfb1 fgf mmp8".split()
    random = np.random.default_rng(1)
    with h5py.File("noise.h5", "w") as file:
        for name in [*chemicals, "collagen", "elastin", "hyaluronan", *FRAGMENTS]:
            file[name] = random.random((3, 250, 250), np.float32)
    still = " ".join(f"--set {name}.diffusion=0 --set {name}.half_life=inf" for name in chemicals)
    page = heal(f"--world noise.h5 --ticks 40 {still}")
    frames = film_of(page)["frames"]
    assert sum(len(frame["codes"]) for frame in frames) < 4.7e6 and frames[-1]["tick"] == 40
    assert "one patch in 2 each way" in page


def test_ensemble_has_its_means_and_the_best_misfit_first():
    pathlib.Path("seen.csv").write_text("hour,il10\n1,50\n2,50\n")
    page = heal(
        "--size 8,12,12 --ticks 6 --seeds 3 --vary il10.baseline=5,50,500 --observations seen.csv"
    )
    rows = re.findall(r"il10.baseline = (\d+)</td><td class='number'>(.*?)<", page)
    assert [value for value, _ in rows] == ["50", "5", "500"]
    assert [float(misfit) for _, misfit in rows] == sorted(float(misfit) for _, misfit in rows)
    panel = panel_of(page, "IL-10")
    assert_close([levels[0] for _, levels in lines_of(panel)], [50, 5, 500], 500)
    assert panel.count("opacity") == 3 and "<script" not in page


def test_many_combinations_are_thinned():
    page = heal("--size 4,4,4 --ticks 1 --vary il10.baseline=0:110:111")
    starts = [levels[0] for _, levels in lines_of(panel_of(page, "IL-10"))]
    assert_close(starts, np.arange(0, 111, 10), 110)
    assert "Of the 111 combinations" in page and "opacity" not in panel_of(page, "IL-10")


def test_browser_draws_an_early_frame_on_the_scale_of_the_last():
    if not BROWSER:
        return print("there is no chromium")
    page = heal("--size 8,16,16 --ticks 30 --dose tnf,0.2,2000 --dose tnf,9.2,5000")
    steer = """<script>
        slider.value = 1;
        chooser.selectedIndex = 0;
        show().then(() => {
            const canvas = document.querySelector("canvas.field");
            const image = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            const places = [...new Uint32Array(image.data.buffer)].map((p) => ramp.indexOf(p));
            console.log(`drawn ${JSON.stringify([element("clock").value, places])} drawn`);
        });</script>"""
    clock, places = drawn_by(page, steer)
    _, early, *_, last = film_of(page)["frames"]
    assert clock.endswith(f"tick {early['tick']}") and early["tops"][0] < last["tops"][0]
    levels = next(views_of(page, early))[0].ravel() / 63 * early["tops"][0]
    assert_close(np.array(places) / 255, levels / last["tops"][0], 1)
