"""Ensembles and misfits of `sluice heal`, against single worlds, NumPy and SciPy."""

import csv
import itertools
from pathlib import Path

import h5py
import numpy as np
from rig import run
from scipy import stats

SEEN = """time (days),TNF-α (pg/mL),SD,IL-6,fibroblasts,new collagen,notes
0,1.5,0.5,,40,0,first
0.1,30,4,12,NA,,
0.1,26,,20,44,0,a second sample
0.25,,,35,50,,last
"""


def heal(*words):
    return run("heal", "--size 8,16,16 --ticks 12", *words)


def names_in(parts, group):
    return [path.removeprefix(group) for path in parts if path.startswith(group)]


def misfit(hours, series):
    """Of SEEN, by the manual's formula."""

    def rms(values):
        return np.sqrt(np.mean(np.square(values)))

    def errors(name, days, values, scales):
        return (np.interp(24 * np.array(days), hours, series(name)) - values) / scales

    parts = [
        errors("tnf", [0, 0.1, 0.1], [1.5, 30, 26], [0.5, 4, rms([1.5, 30, 26])]),
        errors("il6", [0.1, 0.1, 0.25], [12, 20, 35], rms([12, 20, 35])),
        errors("fibroblasts", [0, 0.1, 0.25], [40, 44, 50], rms([40, 44, 50])),
        errors("new_collagen", [0, 0.1], [0, 0], 1),
    ]
    return rms(np.concatenate(parts))


def test_members_are_the_single_worlds_of_their_settings():
    shared = "--dose il10,2,5 --set il6.baseline=3"
    lists = "--treatment speech,rest --vary tnf.half_life=0.1:0.5:5 --vary injury=none,surgical"
    said, parts = heal(shared, lists, "--seeds 2 --seed 7")
    members = list(
        itertools.product(
            ["speech", "rest"], [0.1, 0.2, 0.3, 0.4, 0.5], ["none", "surgical"], [7, 8]
        )
    )
    paths = "settings/treatment", "settings/tnf.half_life", "settings/injury", "seed"
    assert list(zip(*(parts["members/" + path] for path in paths), strict=True)) == members
    assert (said["members"], said["combinations"], said["seeds"]) == (40, 20, 2)
    assert (parts["members/combination"] == np.arange(40) // 2).all()
    assert (parts["combinations/settings/injury"] == parts["members/settings/injury"][::2]).all()
    for member in 0, 11, 38:
        treatment, life, injury, seed = members[member]
        settings = f"--set tnf.half_life={life} --set injury={injury}"
        _, alone = heal(shared, settings, "--treatment", treatment, "--seed", seed)
        for name in names_in(alone, "series/"):
            is_time = name in ("tick", "hours")
            found = parts["series/" + name] if is_time else parts["members/series/" + name][member]
            assert found.dtype == alone["series/" + name].dtype
            assert (found == alone["series/" + name]).all(), (member, name)


def test_intervals_are_students():
    for seeds in 2, 3, 6, 41:
        _, parts = heal("--treatment rest,speech --seeds", seeds)
        assert (parts["combinations/high/tnf"] > parts["combinations/low/tnf"]).any()
        for name in names_in(parts, "members/series/"):
            values = parts["members/series/" + name].reshape(2, seeds, -1)
            mean = values.mean(axis=1)
            half = stats.t.ppf(0.975, seeds - 1) * values.std(axis=1, ddof=1) / np.sqrt(seeds)
            for part, expected in ("mean", mean), ("low", mean - half), ("high", mean + half):
                error = abs(parts[f"combinations/{part}/{name}"] - expected)
                assert (error <= 1e-9 * (abs(mean) + half)).all(), (seeds, part, name)


def test_one_seed_has_no_interval():
    _, parts = heal("--vary tnf.half_life=1,inf")
    assert (parts["combinations/mean/tnf"] == parts["members/series/tnf"]).all()
    assert not names_in(parts, "combinations/low/")


def test_misfits_follow_the_formula():
    Path("seen.csv").write_text(SEEN, encoding="utf-8")
    said, alone = heal("--observations seen.csv")
    hours = alone["series/hours"]
    assert np.isclose(said["misfit"], misfit(hours, lambda name: alone["series/" + name]), 1e-12)
    said, parts = heal("--observations seen.csv --seeds 3 --vary il6.baseline=0,20,200")
    expected = np.array(
        [misfit(hours, lambda name, i=i: parts["members/series/" + name][i]) for i in range(9)]
    )
    means = expected.reshape(3, 3).mean(axis=1)
    assert np.allclose(parts["members/misfit"], expected, 1e-12)
    assert np.allclose(parts["combinations/misfit"], means, 1e-12)
    assert said["best_member"]["member"] == expected.argmin()
    assert said["best_combination"]["settings"] == {"il6.baseline": [0, 20, 200][means.argmin()]}


def test_the_member_that_made_the_observations_is_found():
    heal("--seed 2 --set tnf.half_life=2 --csv truth.csv")
    said, _ = heal("--observations truth.csv --seeds 4 --vary tnf.half_life=1:3:3")
    expected = {"member": 6, "combination": 1, "seed": 2, "misfit": 0}
    assert said["best_member"] == expected | {"settings": {"tnf.half_life": 2}}


def test_tables_repeat_the_output():
    Path("seen.csv").write_text(SEEN, encoding="utf-8")
    lists = "--seeds 2 --treatment rest,speech --vary il6.baseline=0.1,7"
    _, parts = heal(lists, "--observations seen.csv --csv runs.csv")

    def columns(path):
        with open(path, newline="") as file:
            return {
                column[0]: np.array(column[1:]) for column in zip(*csv.reader(file), strict=True)
            }

    courses, members = columns("runs.csv"), columns("runs-members.csv")
    for name in names_in(parts, "members/series/"):
        for part in "mean", "low", "high":
            expected = parts[f"combinations/{part}/{name}"].ravel()
            assert (courses[f"{name}_{part}"].astype(float) == expected).all()
    assert (courses["hours"].astype(float) == np.tile(parts["series/hours"], 4)).all()
    assert (courses["treatment"] == parts["combinations/settings/treatment"].repeat(13)).all()
    assert list(members["il6.baseline"]) == ["0.1", "0.1", "7", "7"] * 2
    for name in "seed", "combination", "misfit":
        assert (members[name].astype(float) == parts["members/" + name]).all()


def test_a_stored_run_may_lack_a_parameter():
    """As one from an earlier version does."""
    heal("--set il6.half_life=0.77 --set il8.half_life=0.77")
    with h5py.File("out.h5", "r+") as file:
        group = file["parameters"]
        names = [name for name in group["names"].asstr() if name != "il6.half_life"]
        del group["names"], group.attrs["il6.half_life"]
        group["names"] = names
    Path("out.h5").rename("earlier.h5")

    def half_lives():
        with h5py.File("out.h5") as file:
            return [file["parameters"].attrs[name + ".half_life"] for name in ("il6", "il8")]

    heal()
    usual = half_lives()
    run("heal", "--resume earlier.h5 --ticks 13")
    assert half_lives() == [usual[0], 0.77]
