"""What the command prints. Results go to stdout, and progress and errors to stderr."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..core.findings import Report
from ..core.progress import Progress
from ..pipeline.record import RECORD_NAME, Bake

BAR_WIDTH = 24


@contextmanager
def progress_bar(name: str) -> Iterator[Progress]:
    """Drawn only on a terminal, so that logs stay clean. It erases itself."""
    stream = sys.stderr
    if not stream.isatty():
        yield Progress()
        return
    columns = shutil.get_terminal_size().columns - 1

    def draw(share: float, label: str) -> None:
        bar = ("#" * round(share * BAR_WIDTH)).ljust(BAR_WIDTH, "-")
        # Half the width for the name, whose characters may each take two columns.
        line = f"[{bar}] {share:4.0%} {label:<20} "[:columns]
        print("\r" + line + name[: (columns - len(line)) // 2], end="", file=stream, flush=True)

    try:
        yield Progress(draw)
    finally:
        print("\r" + " " * columns, end="\r", file=stream, flush=True)


def print_bake(bake: Bake, seconds: float | None) -> None:
    """With no time, the bake was up to date."""
    print(f"{bake.job.name}: {'up to date' if seconds is None else f'baked in {seconds:.1f} s'}")
    print_files([*(file.path for file in bake.files.values()), bake.folder / RECORD_NAME])


def print_files(paths: list[Path]) -> None:
    for path in paths:
        print(f"  {path}")


def print_report(report: Report) -> None:
    print(f"{report.folder}: check {'passed' if report.passed else 'FAILED'}")
    for finding in report.findings:
        print(f"  {'ok  ' if finding.passed else 'FAIL'} {finding.name}: {finding.detail}")


def print_error(error: object) -> None:
    print(f"bakehouse: {error}", file=sys.stderr)
