"""Timing, memory and tables, for every benchmark."""

import gc
import time
import tracemalloc
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any


def cpu_seconds(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """Return the least CPU time of several runs, and the last run's result."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def peak_megabytes(work: Callable[[], Any]) -> float:
    """Return the most memory that Python and NumPy held for the work. Tracing is slow, so time it apart."""
    gc.collect()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def growth(seconds: Sequence[float], megabytes: Sequence[float]) -> dict[str, str]:
    """Return a table's cells for the time and memory on a small input and a large one."""
    return {
        "seconds": "{:.2f} → {:.2f}".format(*seconds),
        "time": f"{seconds[1] / seconds[0]:.1f}×",
        "peak MB": "{:.0f} → {:.0f}".format(*megabytes),
        "memory": f"{megabytes[1] / megabytes[0]:.1f}×",
    }


def print_table(rows: Iterable[Mapping[str, Any]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    for number, row in enumerate(rows):
        if number == 0:
            print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(map(str, row.values()))} |", flush=True)
    print()
