#!/usr/bin/env python3
"""Times NumPy's `a @ b` under the drop-in library, beside NVBLAS and the host BLAS."""

import argparse
import ctypes.util
import itertools
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

Figures = dict[str, Any]

PARTS = ("sluice", "nvblas", "host", "ladder")
LADDER = "8,12,16,24,32,48,64,96,128,192,256,384,512,768,1024,1536,2048,4096"
ALLOWED_SHARE, ALLOWED_SECONDS = 0.05, 0.2e-6
PROBE_ORDER, STARTING_ORDER = 2048, 8192


class Failure(Exception):
    """One measurement could not be made."""


class Worker:
    """A preload_worker.py."""

    def __init__(self, variables: Mapping[str, str], errors: IO[str]) -> None:
        inherited = {k: v for k, v in os.environ.items() if k not in ("LD_PRELOAD", "SLUICE_LOG")}
        self.errors = errors
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("preload_worker.py")],
            env={**inherited, **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        )

    def ask(self, *request: object) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        for line in self.process.stdout:  # a library may print there too
            if line.startswith("answer "):
                return json.loads(line.removeprefix("answer "))
        status = self.process.wait()
        raise Failure(f"it ended with status {status}: {' '.join(self.messages().split())[-300:]}")

    def messages(self) -> str:
        self.errors.seek(0)
        return self.errors.read()


@contextmanager
def worker(**variables: str) -> Iterator[Worker]:
    with tempfile.TemporaryFile("a+") as errors:
        started = Worker(variables, errors)
        try:
            yield started
        finally:
            started.process.communicate()


def say(line: str) -> None:
    print(line, file=sys.stderr if "--json" in sys.argv else sys.stdout, flush=True)


def product_row(label: str, order: int, times: list[float], note: str = "") -> Figures:
    seconds = min(times)
    rate = 2e-12 * order**3 / seconds
    say(f"  {label:<36} {seconds:8.3f} s {rate:8.3g} TFLOP/s  {note}")
    return {"label": label, "seconds": seconds, "tflops": rate, "calls": times, "note": note}


def measure_sluice(options: argparse.Namespace) -> Figures:
    with worker(LD_PRELOAD=str(options.library), SLUICE_LOG="1") as preloaded:
        times = preloaded.ask("time_products", options.size, options.repeat, None)
        edges = " x ".join([str(options.size)] * 3)
        places = re.findall(rf"gemm\S* {edges} in .* s: (.*)", preloaded.messages())
    if not places:
        raise Failure(f"NumPy's calls did not reach {options.library}")
    return product_row("preloaded", options.size, times, f"the last call ran on: {places[-1]}")


def measure_host(options: argparse.Namespace) -> Figures:
    with worker() as plain:
        return product_row(
            "host BLAS", options.size, plain.ask("time_products", options.size, 1, None)
        )


def run_nvblas(
    options: argparse.Namespace, settings: str, order: int, repeat: int, by_ctypes: bool
) -> list[float] | None:
    """The times, or None unless NVBLAS's own log shows that each call ran on a card."""
    with tempfile.TemporaryDirectory() as folder:
        log, configuration = Path(folder, "log"), Path(folder, "nvblas.conf")
        log.touch()
        configuration.write_text(
            f"NVBLAS_LOGFILE {log}\nNVBLAS_TRACE_LOG_ENABLED\nNVBLAS_GPU_LIST ALL\n"
            f"NVBLAS_CPU_BLAS_LIB {ctypes.util.find_library('openblas')}\n{settings}\n"
        )
        library = str(options.nvblas)
        with worker(LD_PRELOAD=library, NVBLAS_CONFIG_FILE=str(configuration)) as peer:
            times: list[float] = peer.ask(
                "time_products", order, repeat, library if by_ctypes else None
            )
        logged = log.read_text()
    on_card = len(re.findall(rf"dgemm\[gpu\].* m={order},", logged))
    return times if on_card >= repeat and "failed with error" not in logged else None


def measure_nvblas(options: argparse.Namespace) -> Figures:
    by_ctypes = run_nvblas(options, "", min(options.size, PROBE_ORDER), 1, False) is None
    route = "dgemm_ by ctypes, since NumPy's a @ b does not reach it" if by_ctypes else "a @ b"
    trials = []
    for pins, tile in itertools.product(options.pinning, options.tiles):
        label = f"NVBLAS, tile {tile}, auto-pinning {pins}"
        settings = f"NVBLAS_TILE_DIM {tile}\n" + "NVBLAS_AUTOPIN_MEM_ENABLED" * (pins == "on")
        try:
            times = run_nvblas(options, settings, options.size, options.repeat, by_ctypes)
            if times is None:
                raise Failure("its log does not show the calls on a card")
            trials.append(product_row(label, options.size, times, route))
        except Failure as failure:
            say(f"  {label:<36} failed: {failure}")
    if not trials:
        raise Failure("no setting ran on a card")
    best: Figures = min(trials, key=lambda trial: float(trial["seconds"]))
    return {**best, "by_ctypes": by_ctypes, "trials": trials}


def measure_rung(preloaded: Worker, order: int, options: argparse.Namespace) -> Figures:
    rounds = preloaded.ask("time_rounds", order, str(options.library), options.rung_seconds)
    host = statistics.median(times[0] for times in rounds)
    noise, extra = (
        statistics.median(times[other] - times[0] for times in rounds) for other in (1, 2)
    )
    slower = extra > max(ALLOWED_SHARE * host, ALLOWED_SECONDS)
    say(
        f"  {order:>5} {1e6 * host:12.2f} {1e6 * extra:+12.2f} {extra / host:+8.1%}"
        f" {1e6 * noise:+12.2f} {len(rounds):7}  {'slower' if slower else ''}"
    )
    return {
        "n": order,
        "host_seconds": host,
        "extra_seconds": extra,
        "control_extra_seconds": noise,
        "slower": slower,
    }


def measure_ladder(options: argparse.Namespace) -> Figures:
    """In one process: two differ by more than the allowance, through their pages and cores."""
    with worker(LD_PRELOAD=str(options.library)) as preloaded:
        preloaded.ask("time_products", min(options.size, STARTING_ORDER), 1, None)
        started = preloaded.ask("has_started_cuda")
        say(f"\nmicroseconds a call, {'with CUDA started' if started else 'without CUDA'}")
        say(f"  {'n':>5} {'plain':>12} {'preloaded':>12} {'':>8} {'control':>12} {'rounds':>7}")
        rungs = [measure_rung(preloaded, order, options) for order in options.ladder]
    return {"cuda_started": started, "rungs": rungs}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def sizes(text: str) -> list[int]:
    return [positive(word) for word in text.split(",")]


def some_of(*names: str) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if not set(text.split(",")) <= set(names):
            raise argparse.ArgumentTypeError(f"give some of {','.join(names)}")
        return text.split(",")

    return parse


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    cuda = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    add = parser.add_argument
    add("library", type=lambda path: Path(path).resolve(), help="libsluice_blas.so")
    add("--parts", type=some_of(*PARTS), default=PARTS, help=f"some of {','.join(PARTS)}")
    add("--size", type=positive, default=16384, help="of the large product (%(default)s)")
    add("--repeat", type=positive, default=3, help="its calls; the best counts (%(default)s)")
    add("--nvblas", type=Path, default=f"{cuda}/lib64/libnvblas.so", help="(%(default)s)")
    add("--tiles", type=sizes, help="NVBLAS's tile sizes (a quarter, half and all of the size)")
    add("--pinning", type=some_of("on", "off"), default="on,off", help="NVBLAS's (%(default)s)")
    add("--ladder", type=sizes, default=LADDER, help="its sizes (8 to 4096)")
    add("--rung-seconds", type=float, default=0.5, help="spent on each of them (%(default)s)")
    add("--json", action="store_true", help="print one object, and the table on standard error")
    options = parser.parse_args()
    if not options.library.is_file():
        parser.error(f"there is no file {options.library}")
    if "nvblas" in options.parts and not options.nvblas.is_file():
        parser.error(f"there is no file {options.nvblas}; give --nvblas, or leave that part out")
    options.tiles = options.tiles or [math.ceil(options.size / share) for share in (4, 2, 1)]
    return options


def add_ratios(results: Figures) -> None:
    for other in ("nvblas", "host"):
        if all("seconds" in results.get(part, {}) for part in ("sluice", other)):
            ratio = results[other]["seconds"] / results["sluice"]["seconds"]
            results["sluice"][f"{other}_ratio"] = ratio
            say(f"preloaded is {ratio:.2f} times as fast as {results[other]['label']}")


def main() -> int:
    options = parse_options()
    measures = (measure_sluice, measure_nvblas, measure_host, measure_ladder)
    results: Figures = {}
    say(f"a @ b, {options.size} x {options.size}, f64")
    for part, measure in zip(PARTS, measures, strict=True):
        try:
            if part in options.parts:
                results[part] = measure(options)
        except (Failure, BrokenPipeError) as failure:
            results[part] = {"failure": str(failure)}
            say(f"  {part} failed: {failure}")
    add_ratios(results)
    if options.json:
        print(json.dumps({"size": options.size, **results}, indent=1))
    return int(any("failure" in figures for figures in results.values()))


if __name__ == "__main__":
    sys.exit(main())
