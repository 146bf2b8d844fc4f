"""`sluice heal` on ranks has the bits of one machine."""

import os
import re
from pathlib import Path

from ensemble_cases import SEEN
from rig import attempt, run
from same_bits import DEVICES, assert_same_bits, ranks_in_turn

FIELDS = "members combinations seeds best_member best_combination results".split()
WORLD = "--size 8,12,12 --ticks 12"


def heal(counts, *words, on_ranks=""):
    return assert_same_bits(counts, FIELDS, "heal", *words, on_ranks=on_ranks)


def test_combinations_that_ranks_cut_with_tables_and_report():
    """On 5 ranks the first combination passes through three, of which two keep nothing."""
    Path("seen.csv").write_text(SEEN, encoding="utf-8")
    counts = [1, 2, 3, 5] if DEVICES == "cpu" else [5]
    lists = "--seeds 7 --seed 3 --treatment rest,speech --dose il10,2,5 --observations seen.csv"
    said = heal(counts, WORLD, lists, "--csv runs.csv --report runs.html")
    assert said["best_member"]["misfit"] > 0


def test_one_seed_and_more_combinations_than_are_plotted():
    lists = "--vary tnf.half_life=0.1:2:7 --vary injury=none,surgical"
    heal([ranks_in_turn(1)], WORLD, lists, "--csv runs.tsv --report runs.html --order fortran")


def test_more_ranks_than_members_of_a_given_world_under_small_budgets():
    attempt("generate tissue --size 24,24,24 -o world.h5").check_returncode()
    heal(
        [5],
        "--world world.h5 --ticks 3 --seeds 3 --csv runs.csv --report runs.html",
        on_ranks=f"--host-memory 20M --device-memory {32 if 'cuda' in DEVICES else 2}M",
    )


def test_a_single_world_runs_on_the_first_rank():
    done = attempt("heal", WORLD, "--csv spread.csv -o spread.h5", ranks=3)
    assert done.returncode == 0 and done.stderr.count("a single world") == 1, done.stderr
    run("heal", WORLD, "--csv alone.csv")
    assert Path("spread.csv").read_bytes() == Path("alone.csv").read_bytes()


def test_a_budget_that_is_too_small_is_refused_with_one_that_suffices():
    call = "heal --size 4,4,4 --ticks 200 --seeds 8 --csv runs.csv --report runs.html -o out.h5"
    done = attempt(call, "--host-memory 1M", ranks=2)
    assert done.returncode == 2 and not os.listdir(), done.stderr
    (cure,) = re.findall(r"on a rank; .*(--host-memory \d+M)", done.stderr)
    attempt(call, cure, ranks=2).check_returncode()
