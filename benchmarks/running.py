"""What the benchmarks share: timing a process, and printing a table."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping


def command(*words: object) -> tuple[float, float]:
    """Seconds and peak gigabytes of a whole process."""
    found = costs(*words)
    return found["Wall, s"], found["GB"]


def bakehouse_costs(*words: object) -> dict[str, float]:
    """Of a whole `bakehouse` command, as columns."""
    return costs(sys.executable, "-m", "bakehouse", *words)


def costs(*words: object) -> dict[str, float]:
    """Of a whole process and its children, as columns."""
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), process.args)
    return {
        "CPU, s": usage.ru_utime + usage.ru_stime,
        "Wall, s": time.perf_counter() - start,
        "GB": usage.ru_maxrss / 1e6,
    }


def print_table(title: str, rows: Mapping[str, Mapping[str, float]]) -> None:
    columns = list(next(iter(rows.values())))
    print(f"\n| {title} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(f'{value:.4g}' for value in row.values())} |", flush=True)
