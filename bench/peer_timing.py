"""What the peers' scripts share. `sluice-bench` carries a copy of this module."""

import json
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

Reference = dict[str, Any]

ENOUGH_SECONDS, ENOUGH_CALLS = 0.5, 50


def time_calls(call: Callable[[], object], repeat: int) -> Reference:
    """The first call is a warm-up."""
    call()
    times: list[float] = []
    while len(times) < (repeat or ENOUGH_CALLS) and (repeat or sum(times) < ENOUGH_SECONDS):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
        del result
    return {"seconds": statistics.median(times), "calls": times}


def print_references(label: str, measured: Iterator[Reference]) -> None:
    """A lack of a package or of memory is an outcome, and no failure."""
    references: list[Reference] = []
    try:
        for reference in measured:
            references.append(reference)
    except ModuleNotFoundError as error:
        references.append({"label": label, "note": f"python3 has no {error.name}"})
    except (MemoryError, RuntimeError) as error:
        # CUDA and its libraries say it in their own ways.
        if not isinstance(error, MemoryError) and "alloc" not in str(error).lower():
            raise
        references.append({"label": label, "note": f"out of memory: {error}"})
    print(json.dumps(references))
