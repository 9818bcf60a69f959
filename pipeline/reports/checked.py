"""One bake's check, as every report takes it. Importing this loads neither numpy nor Blender."""

import re
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...core.errors import BakehouseError
from ...core.findings import Finding
from ...core.progress import Progress
from .. import staging
from ..job import RECORD_NAME, Job
from ..opening import open_source
from ..record import read_bake

UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Picture:
    caption: str
    jpeg: bytes
    is_texture: bool = False


@dataclass(frozen=True)
class Checked:
    folder: Path
    name: str
    kind: str = ""
    target: str = ""
    findings: tuple[Finding, ...] = ()
    error: str = ""
    """Why it could not be checked at all."""
    seconds: float = 0.0
    pictures: tuple[Picture, ...] = ()
    icon: bytes = b""

    @classmethod
    def of(cls, folder: Path, job: Job | None) -> "Checked":
        return cls(folder, job.name, job.kind, job.common.target.value) if job else cls(folder, folder.resolve().name)

    @property
    def failures(self) -> list[Finding]:
        return [each for each in self.findings if not each.passed]

    @property
    def passed(self) -> bool:
        return not (self.error or self.failures)

    def stopped_by(self, error: Exception) -> "Checked":
        is_bug = not isinstance(error, BakehouseError)
        return replace(self, error=("The check crashed, which is a bug. " * is_bug + str(error)).strip())


def check_folder(folder: Path, declared: Job | None, with_pictures: bool, progress: Progress) -> Checked:
    """A pool's task. `declared` is the job that the folder should hold, where a recipe or a .blend says so."""
    started = time.perf_counter()
    progress.step(0.0, 1.0, "Checking")
    if declared:
        staging.finish_move(folder)
        if not (folder / RECORD_NAME).exists():
            missing = Finding("job", False, f"it has no {RECORD_NAME}, so its bake is missing. Bake it")
            return replace(Checked.of(folder, declared), findings=(missing,))
    bake, shown = read_bake(folder), dict[str, Any]()
    from ..check import check_bake
    from .pictures import icon_and_pictures

    def view(stored: Any, source: Any) -> None:
        shown["icon"], shown["pictures"] = icon_and_pictures(bake.job.kind, stored, source)

    report = check_bake(bake, lambda: open_source(bake.job), declared, view if with_pictures else None)
    seconds = time.perf_counter() - started
    return replace(Checked.of(folder, declared or bake.job), findings=report.findings, seconds=seconds, **shown)


def failures_first(results: Iterable[Checked]) -> list[Checked]:
    return sorted(results, key=lambda each: (each.passed, each.folder))


def printable(text: object) -> str:
    """A path may hold characters that neither XML nor UTF-8 can. They are spelled out, as in Python."""
    return UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))
